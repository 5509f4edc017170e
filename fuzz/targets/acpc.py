"""Bytes as an ACPC log, with the checks of the target `reader`."""

from targets import reader


def check(data):
    reader.check(data, "acpc")
