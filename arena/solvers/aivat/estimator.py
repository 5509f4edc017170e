"""AIVAT (Burch, Schmid, Moravcik, Morrill and Bowling, 2018) for a heads-up hand.

One player is known: it has stated how it plays every hand. To the other, who cannot see its cards,
the known player's actions are then chance events like the cards, with known probabilities. The luck
of each such event is the value after it less the mean value of all that could have happened, so it
has mean zero. The showdown's luck is measured against every hand that the known player could hold.
"""

from collections.abc import Sequence
from functools import cache, partial
from itertools import count

import numpy as np
from numpy.typing import NDArray

from arena.cards.card import Card
from arena.cards.ranges import COMBO_CLASSES, COMBOS, combo_index
from arena.cards.stream import derive_seed
from arena.game.records import Correction, Kind
from arena.game.replay import decisions
from arena.game.state import GameState
from arena.solvers.aivat.values import Floats, Moment, Nodes, weighted_sum, weights
from arena.solvers.pushfold.table import matchup_counts, matchup_edges
from arena.solvers.query_agent import HOLDS, Outcome, Play, unblocked
from arena.solvers.range_equity import equity_by_combo, sampled_equities

_FLOPS = 48  # that could have come instead
_RUNOUTS = 80  # of a flop, for the equity against each hand
_SAMPLES, _SAMPLES_PER_BIG_BLIND, _SHOWDOWN_SAMPLES = 140, 25, 4000
_STREAM = 200  # a coordinate under the hand's seed, apart from those of the cards and the agents
_CLASS_OF, _CARDS = np.array(COMBO_CLASSES), np.array(COMBOS)
_HOLDS = HOLDS.astype(np.float64)


class NotAsStatedError(Exception):
    """The known player did something that it said it never does with its hand."""


@cache
def _preflop_equities() -> tuple[Floats, Floats]:
    """Of each class against each other, and against any two cards."""
    counts, equities = matchup_counts(), (1 + matchup_edges()) / 2
    return equities, (equities * counts).sum(axis=1) / counts.sum(axis=1)


def luck_of(final: GameState, known: int, plays: Sequence[Play], seed: int) -> float:
    """In big blinds, the luck of the seat that is not `known`, whose decisions are `plays`."""
    constant, factors = luck_terms(final, known, plays, seed)
    return constant + float(factors @ weights())


def luck_terms(
    final: GameState, known: int, plays: Sequence[Play], seed: int
) -> tuple[float, Floats]:
    """The luck as a constant, and a factor for each of the values' weights."""
    hand, stated = _HandLuck(final, known, derive_seed(seed, _STREAM)), iter(plays)
    for before, move in decisions(final):
        if len(before.board) > len(hand.board):
            hand.add_board(before)
        if move.seat == known:
            if move.correction is Correction.ERROR:
                return hand.terms()  # its range is not known from here on
            hand.add_action(before, next(stated), Outcome.of(move))
    if final.went_to_showdown:
        hand.add_showdown()
    return hand.terms()


class _HandLuck:
    def __init__(self, final: GameState, known: int, seed: int) -> None:
        self._final, self._known, self._seat = final, known, 1 - known
        self._hole, self._big_blind = final.hands[self._seat], final.big_blind
        self._stack = min(final.starting_stacks) / final.big_blind
        self._seeds = map(partial(derive_seed, seed), count())
        self._constant = 0.0
        self._rows: list[Floats] = []
        self.board: tuple[Card, ...] = ()
        self._any_hand = self._range = unblocked(self._hole).astype(np.float64)

        matchups, strengths = _preflop_equities()
        dealt = _CLASS_OF[combo_index(*self._hole)]
        self._strength = float(strengths[dealt])
        self._by_combo: Floats | None = matchups[dealt][_CLASS_OF]
        moment = Moment.DEALT_FIRST if final.dealer == self._seat else Moment.DEALT_SECOND
        factors = (np.arange(len(strengths)) == dealt) - np.bincount(_CLASS_OF) / len(COMBOS)
        self._add(factors, moment, 1, 1, max(self._stack - 1, 0), strengths, strengths)

    def _add(self, factors: Floats, *node: float | Floats) -> None:
        """Nodes on this street, with the other fields of `Nodes`."""
        street = max(len(self.board) - 2, 0)
        rows = np.empty((1 + len(Nodes._fields), len(factors)))
        for index, values in enumerate((factors, street, *node)):
            rows[index] = values
        self._rows.append(rows)

    def add_board(self, state: GameState) -> None:
        new = state.board[len(self.board) :]
        if len(new) == 1:  # every card, as likely as the range leaves it in the deck
            chances = self._range.sum() - _HOLDS @ self._range
            chances[[*self._hole, *self.board]] = 0
            cards, came = np.arange(52)[:, None], int(new[0])
        else:
            cards, came = np.vstack([new, self._other_flops()]), 0
            chances = np.arange(len(cards)).clip(max=1)
        wanted = np.flatnonzero((chances > 1e-12 * chances.max()) | (np.arange(len(cards)) == came))
        boards = np.hstack([np.tile(self.board, (len(wanted), 1)), cards[wanted]]).astype(np.uint8)
        level = state.paid[self._seat] / self._big_blind
        samples = _SAMPLES + int(_SAMPLES_PER_BIG_BLIND * min(level, 30))
        equities = sampled_equities(self._hole, boards, self._range, samples, next(self._seeds))
        strengths = sampled_equities(
            self._hole, boards, self._any_hand, _SAMPLES // 2, next(self._seeds)
        )
        self.board, self._by_combo = state.board, None
        self._strength = float(strengths[wanted == came][0])
        self._range = self._range * unblocked(new)
        factors = (wanted == came) - chances[wanted] / chances[wanted].sum()
        behind = max(self._stack - level, 0)
        self._add(factors, Moment.STREET_OPEN, level, level, behind, equities, strengths)

    def _other_flops(self) -> NDArray[np.intp]:
        random = np.random.default_rng(next(self._seeds))
        held = random.choice(len(COMBOS), _FLOPS, p=self._range / self._range.sum())
        order = random.random((_FLOPS, 52))
        last = 2  # above any draw, which keeps both players' cards off the flop
        order[:, self._hole] = last
        order[np.arange(_FLOPS)[:, None], _CARDS[held]] = last
        return order.argpartition(3, axis=1)[:, :3]

    def add_action(self, state: GameState, play: Play, taken: Outcome) -> None:
        held = combo_index(*self._final.hands[self._known])
        if taken not in play or not play[taken][held] > 0:
            raise NotAsStatedError
        ranges = {outcome: self._range * chances for outcome, chances in play.items()}
        sums = {outcome: each.sum() for outcome, each in ranges.items()}
        masses = {outcome: mass for outcome, mass in sums.items() if mass > 0}
        self._range = ranges[taken] / masses[taken]
        if len(masses) == 1:
            return
        if self._by_combo is None:
            wanted = (sum(ranges.values(), self._range) > 0).view(np.uint8)
            self._by_combo = equity_by_combo(
                self._hole, self.board, wanted, _RUNOUTS, next(self._seeds)
            )
        paid, theirs = (state.paid[seat] / self._big_blind for seat in (self._seat, self._known))
        earlier = theirs - state.bets[self._known] / self._big_blind
        total, nodes = sum(masses.values()), []
        for outcome, mass in masses.items():
            happened = 1 if outcome == taken else 0
            factor = happened - mass / total
            if outcome.kind is Kind.FOLD:
                self._constant += factor * theirs
                continue
            level = min(earlier + outcome.total / self._big_blind, self._stack)
            over = not outcome.raises and state.turns_due == 1
            if outcome.raises:
                moment = Moment.FACING_BET
            else:
                moment = Moment.STREET_OVER if over else Moment.STREET_OPEN
            behind = 0 if over and len(self.board) == 5 else self._stack - level
            nodes.append(
                (factor, moment, paid, level, behind, ranges[outcome] @ self._by_combo / mass)
            )
        self._add(*np.array(nodes).T, self._strength)

    def add_showdown(self) -> None:
        """The showdown, with any cards that came after the last decision."""
        boards = np.array([self.board], np.uint8)
        (equity,) = sampled_equities(
            self._hole, boards, self._range, _SHOWDOWN_SAMPLES, next(self._seeds)
        )
        for pot in self._final.pots:
            if len(pot.eligible) == 2:
                winners, amounts = zip(*pot.awards, strict=True)
                share = 1 / len(winners) if self._seat in winners else 0
                self._constant += sum(amounts) / self._big_blind * (share - equity)

    def terms(self) -> tuple[float, Floats]:
        factors, *fields = np.hstack(self._rows)
        constant, by_weight = weighted_sum(Nodes(*fields), factors)
        return self._constant + constant, by_weight
