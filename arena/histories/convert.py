"""Rewrites replayed hands in another format, for one player's eyes or without their names."""

from dataclasses import dataclass
from typing import NamedTuple

from arena.histories.acpc.parser import Stakes
from arena.histories.finished_hand import FinishedHand
from arena.histories.formats import READERS, encode
from arena.histories.hand_info import HANDS_PER_RUN, derived_number, read_table_name, run_number
from arena.histories.parsed_hand import InvalidHand, UnsupportedHand
from arena.histories.replay import replay, showing

HERO = "Hero"


class Converted(NamedTuple):
    data: bytes
    hands: int
    with_hero: int
    names: list[str]  # for a message, if the hero is in no hand


@dataclass(frozen=True)
class Conversion:
    """A task for `read_batches`."""

    format: str
    hero: str | None = None

    def __call__(self, hands: list[FinishedHand]) -> tuple[Converted, list[str]]:
        texts, skipped, with_hero = [], [], 0
        for hand in hands:
            hand.number = hand.number or derived_number("", hand.key or hand.state.to_bytes())
            if self.hero is not None:
                hand.info = hand.info._replace(hero=self.hero)
                seen_by_hero(hand)
                if self.hero in hand.names:
                    with_hero += 1
            try:
                texts.append(self._checked(hand))
            except UnsupportedHand as reason:
                skipped.append(str(reason))
        names = sorted({name for hand in hands for name in hand.names})
        return Converted(b"".join(texts), len(texts), with_hero, names), skipped

    def _checked(self, hand: FinishedHand) -> bytes:
        """Not every format can state every site's forced bets, so each hand is read back."""
        text, reader = encode(hand, self.format), READERS[self.format]
        try:
            again = replay(reader.parse(text, Stakes()))
            pairs = zip(_profits(hand), _profits(again), strict=True)
            if all(abs(one - other) <= hand.state.chip / 2 for one, other in pairs):
                return text
        except (InvalidHand, UnsupportedHand):
            pass
        raise UnsupportedHand(f"betting that {reader.title} cannot state")


def _profits(hand: FinishedHand) -> list[float]:
    profits = hand.profits
    return [profits[seat] for seat in hand.state.dealt_in]


class Anonymizer:
    """Replaces what could lead to a person, each by the same stand-in throughout."""

    def __init__(self, hero: str | None) -> None:
        self._hero = hero
        self._players: dict[str, str] = {}
        self._tables: dict[str, str] = {}

    def __call__(self, hand: FinishedHand) -> FinishedHand:
        info = hand.info
        hand.names = [self._player(name) for name in hand.names]
        info = info._replace(hero=None if info.hero is None else self._player(info.hero))
        table = info.table or ""
        if not read_table_name(table):  # the arena's own hands are not secret
            hand.number = derived_number(
                str(hand.key % HANDS_PER_RUN), hand.key or hand.state.to_bytes()
            )
            stand_in = self._tables.setdefault(table, f"Table {len(self._tables) + 1}")
            day = info.date.partition("T")[0]
            info = info._replace(table=stand_in, date=f"{day}T12:00:00Z" if day else "")
            if event := info.tournament:
                number = run_number(event.number) // HANDS_PER_RUN
                info = info._replace(tournament=event._replace(number=number, name="", start=""))
        hand.info = info
        return hand

    def _player(self, name: str) -> str:
        if name == self._hero:
            return HERO
        return self._players.setdefault(name, f"Player {len(self._players) + 1}")


def seen_by_hero(hand: FinishedHand) -> FinishedHand:
    """Hide, in place, the cards that are neither the hero's nor shown down."""
    state = hand.state
    shown = set(state.in_hand if state.went_to_showdown else ()) - set(hand.mucked)
    own = [seat for seat, name in enumerate(hand.names) if name == hand.info.hero]
    hand.state = showing(state, [*shown, *own])
    return hand
