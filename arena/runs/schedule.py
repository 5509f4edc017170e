"""Who sits where in each hand of a run, and which hands share a deal."""

import math
from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from functools import cached_property
from itertools import combinations, permutations, repeat
from typing import TYPE_CHECKING

from arena.cards.rng import Rng
from arena.cards.stream import derive_seed
from arena.errors import InputError
from arena.game.stakes import Stakes
from arena.runs.dealt_hands import LINE_UPS, at_random, in_groups
from arena.runs.stretches import SINGLE_GAMES, Stretches
from arena.workers.job import Hand, Seating

if TYPE_CHECKING:
    from arena.stats.sampling import Sampling

MAX_SEATINGS = 500_000
MAX_HANDS = 10**12


class Deals(StrEnum):
    """Which hands of a game get the same cards."""

    LINEUP = "lineup"  # all orderings of a line-up
    ROTATION = "rotation"  # the rotations of one ordering
    FRESH = "fresh"  # none

    @classmethod
    def chosen(cls, name: str | None, players: int) -> "Deals":
        if name is None:
            return cls.LINEUP if players <= 3 else cls.ROTATION
        return cls(name)

    def among_rotations(self) -> "Deals":
        """What it comes to where only the rotations of a line-up are played."""
        return Deals.ROTATION if self is Deals.LINEUP else self


class Schedule:
    """Games, each played once in every seating. Hand `game * seatings + seating` is one of them.

    Seatings come in `groups` of `group_size`. A group has one line-up and, unless deals are fresh,
    one deal. Work is counted in units: one seating through one block of games. A block is a single
    game, or a stretch if any agent is stateful.
    """

    groups = 1
    group_size = 1
    draws_line_ups = False
    reorders_repeats = False  # whether agents that fill up a shuffle's last line-up change places

    def __init__(
        self,
        agents: int,
        stakes: Stakes,
        games: int | None,
        seed: int,
        stretches: Stretches | None,
        deals: Deals = Deals.FRESH,
    ) -> None:
        self.agents, self.stakes, self.games, self.seed = agents, stakes, games, seed
        self.players, self.deals = stakes.max_players, deals
        self.stateful = stretches is not None
        self.blocks = stretches or SINGLE_GAMES
        self.longest_block = max(self.blocks.lengths)

    def group(self, game: int, index: int) -> list[Seating]:
        raise NotImplementedError

    @property
    def seatings(self) -> int:
        return self.groups * self.group_size

    @property
    def units(self) -> int | None:
        return None if self.games is None else self.blocks_covering(self.games) * self.seatings

    @property
    def groups_are_independent(self) -> bool:
        """Whether the groups of a block share nothing that was drawn and could matter.

        They share the button, but each group goes round the table.
        """
        return self.stakes.min_stack_bb == self.stakes.max_stack_bb

    @property
    def big_pot(self) -> float:
        """In big blinds, what one deal can win: every other stack, or heads-up both its hands."""
        return self.stakes.max_stack_bb * max(self.players - 1, 2)

    def sampling(self, always_folding: Collection[int]) -> "Sampling":
        from arena.stats.sampling import MAX_COLUMNS, Sampling  # `generate` does without NumPy

        columns = min(self.groups, MAX_COLUMNS) if self.groups_are_independent else 1
        nobody_to_play = len(always_folding) >= self.agents - 1
        return Sampling(
            columns=columns if self.stateful or self.players > 3 else 0,
            stratified=not self.draws_line_ups,
            longest_stretch=self.blocks.longest_in if self.stateful else None,
            big_pot=self.big_pot,
            never_at_risk=range(self.agents) if nobody_to_play else always_folding,
        )

    def hands_of(self, agent: int) -> float:
        """How many of the hands an agent is in, on average. 0 if they have no end."""
        return (self.games or 0) * self.seatings * self._share_of(agent)

    def _share_of(self, agent: int) -> float:
        return (self.stakes.min_players + self.players) / 2 / self.agents

    def starts_block(self, game: int) -> bool:
        return self.blocks.start_of(self.block_of(game)) == game

    def block_of(self, game: int) -> int:
        return self.blocks.index_of(game) if self.stateful else game

    def blocks_covering(self, games: int) -> int:
        return self.block_of(games - 1) + 1 if games else 0

    def games_before(self, block: int) -> int:
        games = self.blocks.start_of(block)
        return games if self.games is None else min(games, self.games)

    def games_of(self, units: range) -> range:
        first, last = units[0] // self.seatings, units[-1] // self.seatings
        return range(self.games_before(first), self.games_before(last + 1))

    def sessions(self, units: range, tables: int) -> Iterable[Iterator[Hand]]:
        if not self.stateful:  # every table takes its next hand from the same queue
            return repeat(self._hands(units), tables)
        return map(self._stretch, units)

    def has_hand(self, hand_id: int) -> bool:
        return 0 <= hand_id < (MAX_HANDS if self.games is None else self.games * self.seatings)

    def leading_to(self, hand_id: int) -> Iterator[Hand]:
        """A hand, after those that its stateful agents played before it."""
        game, seating = divmod(hand_id, self.seatings)
        unit = self.block_of(game) * self.seatings + seating
        return (hand for hand in self._stretch(unit) if hand[2] <= hand_id)

    def _stretch(self, unit: int) -> Iterator[Hand]:
        games, step = self.games_of(range(unit, unit + 1)), self.seatings
        return self._hands(range(games.start * step + unit % step, games.stop * step, step))

    def _hands(self, hand_ids: range) -> Iterator[Hand]:
        return in_groups(self, self.deals is Deals.FRESH, hand_ids)

    def _in_turn(self, agents: range, count: int, game: int, index: int) -> Seating:
        """Going round one shuffle of `agents` seats everybody before anybody sits twice."""
        draws = self.block_of(game) * self.groups + index
        shuffle, turn = divmod(draws, math.ceil(len(agents) / count))
        order = list(agents)
        rng = Rng(derive_seed(self.seed, LINE_UPS, shuffle))
        rng.shuffle(order)
        line_up = (2 * order)[turn * count : (turn + 1) * count]
        if self.reorders_repeats and (turn + 1) * count > len(order):
            rng.shuffle(line_up)
        return tuple(line_up)


def _rotations(ordering: Seating) -> list[Seating]:
    return [ordering[turn:] + ordering[:turn] for turn in range(len(ordering))]


class EverySeating(Schedule):
    def __init__(
        self,
        agents: int,
        stakes: Stakes,
        games: int,
        seed: int,
        stretches: Stretches | None,
        deals: Deals,
    ) -> None:
        super().__init__(agents, stakes, games, seed, stretches, deals)
        self.group_size = math.factorial(self.players) if deals is Deals.LINEUP else self.players
        self.groups = math.perm(agents, self.players) // self.group_size
        if self.seatings > MAX_SEATINGS or self.seatings * games > MAX_HANDS:
            raise InputError(
                f"{agents} agents in {self.players} seats have {self.seatings:,} seatings, "
                f"{self.seatings * games:,} hands in all: too many to finish. "
                "Sample them with --seatings N"
            )

    @cached_property
    def _groups(self) -> list[list[Seating]]:
        line_ups = combinations(range(self.agents), self.players)
        if self.deals is Deals.LINEUP:
            return [list(permutations(line_up)) for line_up in line_ups]
        return [
            _rotations((first, *order)) for first, *rest in line_ups for order in permutations(rest)
        ]

    def group(self, game: int, index: int) -> list[Seating]:
        return self._groups[index]


class SampledSeatings(Schedule):
    """The rotations of line-ups that are drawn anew for every block."""

    draws_line_ups = True

    def __init__(
        self,
        agents: int,
        stakes: Stakes,
        games: int,
        seed: int,
        stretches: Stretches | None,
        deals: Deals,
        seatings: int,
    ) -> None:
        super().__init__(agents, stakes, games, seed, stretches, deals)
        # Two line-ups with the same neighbours have like results for a whole stretch, and so
        # could not count as independent.
        self.reorders_repeats = self.stateful
        self.groups, self.group_size = math.ceil(seatings / self.players), self.players
        if self.seatings * games > MAX_HANDS:
            raise InputError(f"{self.seatings * games:,} hands are too many to finish")

    def group(self, game: int, index: int) -> list[Seating]:
        return _rotations(self._in_turn(range(self.agents), self.players, game, index))


class SameOpponents(Schedule):
    """Agents 0 and 1 in turn take each seat, among the same opponents from the rest.

    Every game meets all of the opponents, so that an early verdict is about the whole field.
    """

    draws_line_ups = True

    def __init__(
        self,
        agents: int,
        stakes: Stakes,
        games: int,
        seed: int,
        stretches: Stretches | None,
        deals: Deals,
    ) -> None:
        super().__init__(agents, stakes, games, seed, stretches, deals)
        self.groups = math.ceil((agents - 2) / (self.players - 1))
        self.group_size = 2 * self.players

    def _share_of(self, agent: int) -> float:
        return 0.5 if agent in (0, 1) else (self.players - 1) / (self.agents - 2)

    def group(self, game: int, index: int) -> list[Seating]:
        others = self._in_turn(range(2, self.agents), self.players - 1, game, index)
        pairs = zip(_rotations((0, *others)), _rotations((1, *others)), strict=True)
        return [seating for pair in pairs for seating in pair]


class AmongCopies(Schedule):
    """Agent 0 takes each seat in turn, and agent 1 all the others."""

    def __init__(
        self,
        agents: int,
        stakes: Stakes,
        games: int,
        seed: int,
        stretches: Stretches | None,
        deals: Deals,
    ) -> None:
        super().__init__(agents, stakes, games, seed, stretches, deals)
        self.group_size = self.players

    def _share_of(self, agent: int) -> float:
        return 1 if agent == 0 else self.players - 1

    def group(self, game: int, index: int) -> list[Seating]:
        return _rotations((0,) + (1,) * (self.players - 1))


class AmongField(Schedule):
    """Agent 0 takes each seat in turn. Every game meets all the rest, as copies if they are few."""

    draws_line_ups = True

    def __init__(self, agents: int, stakes: Stakes, seed: int, stretches: Stretches | None) -> None:
        super().__init__(agents, stakes, None, seed, stretches, Deals.ROTATION)
        opponents = list(range(1, agents))
        self._pool = opponents * math.ceil((self.players - 1) / len(opponents))
        self.groups = math.ceil(len(self._pool) / (self.players - 1))
        self.group_size = self.players

    def group(self, game: int, index: int) -> list[Seating]:
        drawn = self._in_turn(range(len(self._pool)), self.players - 1, game, index)
        return _rotations((0, *(self._pool[place] for place in drawn)))


class RandomTables(Schedule):
    """One hand a game, among agents drawn afresh. None sits twice unless the field runs out."""

    skipped = 0  # a file's earlier hands, which the same seed must not deal again

    def _hands(self, hand_ids: range) -> Iterator[Hand]:
        return at_random(self, range(self.skipped + hand_ids.start, self.skipped + hand_ids.stop))
