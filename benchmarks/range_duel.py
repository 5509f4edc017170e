"""Heads-up results of agents that state their ranges, with all pairs of hole cards played at once.

Hands are dealt and played as usual up to some street. From there every line is followed, with the
ranges that take it. Rare lines are followed only some of the time and then count for more, so the
mean is unbiased, and hands are independent of each other.
"""

import asyncio
import itertools
import random

import numpy as np

from arena import AllIn, Bet, Call, Fold, GameState, HoldemSimulation, Round
from arena.cards.card import DECK
from arena.cards.ranges import COMBOS
from arena.game.replay import decisions
from arena.solvers.local_best_response import MENUS
from arena.solvers.postflop.game import equities
from arena.solvers.postflop.resolving import likelihood
from arena.solvers.postflop.runouts import free_of, weight_faced

TABLE = GameState([100, 100], small_blind=0.5, big_blind=1)
SMALL_POT = 25  # a hand with less is followed in proportion to its pot
RARE_LINE = 0.15  # likewise for a line's chance times its pot, as a share of the first pot


class Responder:
    """The local best response of `arena exploit --start turn`, for all of its hands at once."""

    def __init__(self, target, menu):
        self.target, self.menu = target, MENUS[menu]

    def range_strategy(self, state):
        if state.round < Round.TURN:
            return [Call()], np.ones((len(COMBOS), 1))
        theirs = range_of(state, 1 - state.to_act, self.target)
        pot, owed, faced = state.pot, state.to_call, np.maximum(weight_faced(theirs), 1e-300)
        values = {Call(): shares_against(theirs, state.board) * (pot + owed) - owed}
        if owed:
            values[Fold()] = np.zeros(len(COMBOS))
        for bet in [*map(Bet, self.menu.rising_totals(state)), AllIn()] if state.can_raise else ():
            after = state.apply(bet)
            actions, chances = self.target.range_strategy(after)
            staying = theirs * (1 - chances[:, actions.index(Fold())])
            called = weight_faced(staying) / faced
            share = shares_against(staying, state.board)
            won = share * (after.pot + after.to_call) - (after.pot - pot)
            values[bet] = (1 - called) * pot + called * won
        return list(values), np.eye(len(values))[np.argmax(list(values.values()), axis=0)]


def shares_against(weights, board):
    if not weights.any():
        return np.zeros(len(COMBOS))
    ranges = [free_of(board).astype(float), weights / weights.max()]
    return np.nan_to_num(equities(board, ranges, 0))


def range_of(state, seat, agent):
    weights = free_of(state.board).astype(float)
    for before, move in decisions(state):
        if move.seat == seat:
            weights *= likelihood(agent.range_strategy(before), before, move)
    return weights


class Walk:
    """Seat 0's profit from one public state on, with one river card."""

    def __init__(self, root, agents, river, seed):
        self.agents, self.river, self.rng = agents, river, random.Random(seed)
        self.rare = RARE_LINE * root.pot
        own, other = (range_of(root, seat, agents[seat]) for seat in range(2))
        self.profit = self.value(root, [own / (own @ weight_faced(other)), other])

    def value(self, state, ranges):
        """The mean profit, times the chance of this line."""
        chance = ranges[0] @ weight_faced(ranges[1])
        if not chance or state.is_complete:
            return chance and chance * state.profits[0]
        may_bet = state.to_act is not None and state.can_raise
        if state.to_act is not None and not (
            may_bet and isinstance(self.agents[state.to_act], Responder)
        ):
            return self.decide(state, ranges)
        # What follows takes many solves, so only what it adds to a check-down is sampled.
        plain, followed = checked_down(state, ranges), min(1, chance * state.pot / self.rare)
        goes_on = may_bet or (state.cards_due and len(state.active) == 2)
        if not goes_on or self.rng.random() >= followed:
            return plain
        ranges = [ranges[0] / followed, ranges[1]]
        if may_bet:
            return plain + self.decide(state, ranges) - plain / followed
        state, free = state.deal([self.river]), free_of([self.river])
        ranges = [ranges[0] * free * 48 / 44, ranges[1] * free]
        return plain + self.value(state, ranges) - checked_down(state, ranges)

    def decide(self, state, ranges):
        seat, total = state.to_act, 0
        actions, chances = self.agents[seat].range_strategy(state)
        for action, column in zip(actions, chances.T, strict=True):
            narrowed = [each * column if at == seat else each for at, each in enumerate(ranges)]
            total += self.value(state.apply(action), narrowed)
        return total


def checked_down(state, ranges):
    matchups = ranges[0] * weight_faced(ranges[1])
    return matchups @ (shares_against(ranges[1], state.board) - 0.5) * 2 * max(state.paid)


def hands(openers, pairs, street, seed):
    """For hand after hand, the first agent's profit in big blinds in each of `pairs`.

    Up to `street`, every pair must play as the two `openers` do.
    """
    rng = random.Random(seed)
    for hand in itertools.count():
        seat, order = hand % 2, -1 if hand % 2 else 1
        simulation = HoldemSimulation(TABLE, openers[::order], seed=rng.getrandbits(63))
        final = asyncio.run(simulation.run())
        root = next((before for before, move in decisions(final) if move.round == street), None)
        if root is None:
            yield [final.profits[seat]] * len(pairs)
        elif rng.random() < (followed := min(1, root.pot / SMALL_POT)):
            drawn = rng.choice([card for card in DECK if card not in root.board]), rng.random()
            yield [order * Walk(root, pair[::order], *drawn).profit / followed for pair in pairs]
        else:
            yield [0] * len(pairs)
