"""Bytes as PokerStars or GGPoker text, with the checks of the target `reader`."""

from targets import reader


def check(data):
    reader.check(data, "pokerstars")
