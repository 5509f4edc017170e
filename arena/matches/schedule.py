"""Who sits where in each hand of a run, and which hands share a deal."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations, permutations, repeat

from arena.cards.rng import Rng
from arena.cards.stream import derive_seed
from arena.errors import InputError
from arena.game.stakes import Stakes
from arena.workers.table_runner import Hand, Seating

STRETCH = 500  # games that one instance of a stateful agent plays
FIRST_STRETCH = 100  # the first is cut in two here, so that standings come early
MAX_SEATINGS = 500_000
MAX_HANDS = 10**12
_TABLES, _DEALS, _LINE_UPS = range(3)  # coordinates under the run's seed


class Schedule:
    """Games, each played once in every seating. Hand `game * seatings + seating` is one of them.

    Seatings come in groups of `orderings`, one group a line-up, and a group shares its deal. Work
    is counted in units: one seating through one block of games. A block is a single game, or a
    stretch if any agent is stateful.
    """

    line_ups = 1
    orderings = 1

    def __init__(
        self, agents: int, stakes: Stakes, games: int | None, seed: int, stateful: bool
    ) -> None:
        self.agents, self.stakes, self.games, self.seed = agents, stakes, games, seed
        self.players = stakes.max_players
        self.longest_block = STRETCH if stateful else 1
        self.stateful = stateful
        self.first_stretch = FIRST_STRETCH
        self._rng = Rng()  # seeded before each use

    def group(self, game: int, index: int) -> list[Seating]:
        """The orderings of one of a game's line-ups."""
        raise NotImplementedError

    @property
    def seatings(self) -> int:
        return self.line_ups * self.orderings

    @property
    def units(self) -> int | None:
        return None if self.games is None else self.blocks_covering(self.games) * self.seatings

    def block_of(self, game: int) -> int:
        if not self.stateful:
            return game
        return game // STRETCH + (game >= self.first_stretch < STRETCH)

    def blocks_covering(self, games: int) -> int:
        return self.block_of(games - 1) + 1 if games else 0

    def games_before(self, block: int) -> int:
        games = block
        if self.stateful:
            whole = block - (self.first_stretch < STRETCH)
            games = self.first_stretch * block if block < 2 else STRETCH * whole
        return games if self.games is None else min(games, self.games)

    def games_of(self, units: range) -> range:
        first, last = units[0] // self.seatings, units[-1] // self.seatings
        return range(self.games_before(first), self.games_before(last + 1))

    def sessions(self, units: range, tables: int) -> Iterable[Iterator[Hand]]:
        if not self.stateful:  # every table takes its next hand from the same queue
            return repeat(self._hands(units.start, units.stop), tables)
        return map(self._stretch, units)

    def has_hand(self, hand_id: int) -> bool:
        return 0 <= hand_id < (MAX_HANDS if self.games is None else self.games * self.seatings)

    def leading_to(self, hand_id: int) -> Iterator[Hand]:
        """A hand, after those that its stateful agents played before it."""
        game, seating = divmod(hand_id, self.seatings)
        unit = self.block_of(game) * self.seatings + seating
        return (hand for hand in self._stretch(unit) if hand[2] <= hand_id)

    def _stretch(self, unit: int) -> Iterator[Hand]:
        for game in self.games_of(range(unit, unit + 1)):
            hand_id = game * self.seatings + unit % self.seatings
            yield from self._hands(hand_id, hand_id + 1)

    def _hands(self, hand_id: int, stop: int) -> Iterator[Hand]:
        orderings, last_game = self.orderings, -1
        while hand_id < stop:
            group, first = divmod(hand_id, orderings)
            game, index = divmod(group, self.line_ups)
            if game != last_game:
                state, last_game = self.stakes.draw(self._seeded(_TABLES, game)), game
            seed = derive_seed(self.seed, _DEALS, game, index)
            for seating in self.group(game, index)[first : first + stop - hand_id]:
                yield state, seating, hand_id, seed
                hand_id += 1

    def _seeded(self, purpose: int, coordinate: int) -> Rng:
        self._rng.seed(derive_seed(self.seed, purpose, coordinate))
        return self._rng

    def _in_turn(self, agents: range, count: int, game: int, index: int) -> Seating:
        """Going round one shuffle of `agents` seats everybody before anybody sits twice."""
        draws = self.block_of(game) * self.line_ups + index
        shuffle, turn = divmod(draws, math.ceil(len(agents) / count))
        order = list(agents)
        self._seeded(_LINE_UPS, shuffle).shuffle(order)
        return tuple((2 * order)[turn * count : (turn + 1) * count])


def _rotated(line_up: Seating, turn: int) -> Seating:
    return line_up[turn:] + line_up[:turn]


class EverySeating(Schedule):
    def __init__(self, agents: int, stakes: Stakes, games: int, seed: int, stateful: bool) -> None:
        super().__init__(agents, stakes, games, seed, stateful)
        self.line_ups = math.comb(agents, self.players)
        self.orderings = math.factorial(self.players)
        if self.seatings > MAX_SEATINGS or self.seatings * games > MAX_HANDS:
            raise InputError(
                f"{agents} agents in {self.players} seats have {self.seatings:,} seatings, "
                f"{self.seatings * games:,} hands in all: too many to finish. "
                "Sample them with --seatings N"
            )

    @cached_property
    def _groups(self) -> list[list[Seating]]:
        line_ups = combinations(range(self.agents), self.players)
        return [list(permutations(line_up)) for line_up in line_ups]

    def group(self, game: int, index: int) -> list[Seating]:
        return self._groups[index]


class SampledSeatings(Schedule):
    """New line-ups for every block, so that intervals cover the luck of the draw as well."""

    def __init__(
        self, agents: int, stakes: Stakes, games: int, seed: int, stateful: bool, seatings: int
    ) -> None:
        super().__init__(agents, stakes, games, seed, stateful)
        self.line_ups, self.orderings = math.ceil(seatings / self.players), self.players
        if self.seatings * games > MAX_HANDS:
            raise InputError(f"{self.seatings * games:,} hands are too many to finish")

    def group(self, game: int, index: int) -> list[Seating]:
        line_up = self._in_turn(range(self.agents), self.players, game, index)
        return [_rotated(line_up, turn) for turn in range(self.orderings)]


class SameOpponents(Schedule):
    """Agents 0 and 1 in turn take each seat, among the same opponents from the rest.

    Every game meets all of the opponents, so that an early verdict is about the whole field.
    """

    def __init__(self, agents: int, stakes: Stakes, games: int, seed: int, stateful: bool) -> None:
        super().__init__(agents, stakes, games, seed, stateful)
        self.line_ups = math.ceil((agents - 2) / (self.players - 1))
        self.orderings = 2 * self.players

    def group(self, game: int, index: int) -> list[Seating]:
        others = self._in_turn(range(2, self.agents), self.players - 1, game, index)
        return [_rotated((turn % 2, *others), turn // 2) for turn in range(self.orderings)]


class RandomTables(Schedule):
    """One hand a game, among agents drawn afresh. None sits twice unless the field runs out."""

    skipped = 0  # a file's earlier hands, which the same seed must not deal again

    def _hands(self, hand_id: int, stop: int) -> Iterator[Hand]:
        rng, draw, seed = Rng(), self.stakes.draw, self.seed
        field = list(range(self.agents))
        pools = [field * math.ceil(seats / self.agents) for seats in range(self.players + 1)]
        for game in range(self.skipped + hand_id, self.skipped + stop):
            rng.seed(derive_seed(seed, _TABLES, game))
            state = draw(rng)
            seating = rng._pick(pools[state.seats], state.seats)
            yield state, seating, game, derive_seed(seed, _DEALS, game)
