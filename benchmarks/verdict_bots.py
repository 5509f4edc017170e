"""Bots whose true win rates are known, and which tempt an interval into being too narrow."""

import random

from timed_bot import TimedBot

from arena import Agent, AllIn, Bet, Call, Fold, Historian, Round, equity_vs_unknown, events


def give_up(state):
    return Fold() if state.to_call else Call()


def raise_small(state):
    return Bet(state.min_bet) if state.can_raise else Call()


STYLES = (give_up, lambda state: Call(), raise_small)


class StatefulCaller(Agent):
    """Learns nothing, but makes a run draw its line-ups once per stretch."""

    stateful = True

    async def act(self, hand_id, state):
        return Call()


class OwnDice(Agent):
    """Twins in a run get the same `rng`. These have streams of their own, so they differ."""

    def __init__(self, seed):
        self.seed, self._dice = seed, None

    def dice(self, hand_id):
        self._dice = self._dice or random.Random(f"{self.seed} {hand_id}")
        return self._dice


class RandomStyle(OwnDice):
    async def act(self, hand_id, state):
        return self.dice(hand_id).choice(STYLES)(state)


class StyleForLife(OwnDice):
    stateful = True

    def __init__(self, seed, weights=(1, 1, 1)):
        super().__init__(seed)
        self.weights, self.style = weights, None

    async def act(self, hand_id, state):
        self.style = self.style or self.dice(hand_id).choices(STYLES, self.weights)[0]
        return self.style(state)


class Drifter(OwnDice):
    """How often it folds is a random walk."""

    stateful = True
    folds = 0.5

    async def act(self, hand_id, state):
        dice = self.dice(hand_id)
        self.folds = min(max(self.folds + dice.gauss(0, 0.03), 0), 1)
        return give_up(state) if dice.random() < self.folds else raise_small(state)


class TriesThreeStyles(OwnDice, Historian):
    """Plays each style for 30 hands, and then keeps the one that won most."""

    stateful = True

    def __init__(self, seed):
        super().__init__(seed)
        self.hands, self.won, self.styles, self.seat = 0, [0, 0, 0], None, None

    def historian(self):
        return self if self.hands < 90 else None

    async def record_action(self, hand_id, state, event):
        if isinstance(event, events.RoundAdvance) and state.round == Round.COMPLETE:
            if self.seat is not None:
                self.won[self.hands // 30] += state.profits[self.seat]
            self.hands += 1

    async def act(self, hand_id, state):
        self.seat, self.styles = state.to_act, self.styles or self.dice(hand_id).sample(STYLES, 3)
        index = self.hands // 30 if self.hands < 90 else self.won.index(max(self.won))
        return self.styles[index](state)


class RarelyLosesAll(OwnDice):
    """Breaks even against `TakesBigBets`: it steals the blinds, and rarely loses all but 1 bb."""

    async def act(self, hand_id, state):
        if state.current_bet > state.big_blind:
            return Fold()
        stack = state.max_bet / state.big_blind
        blunders = self.dice(hand_id).random() < 1.5 / stack
        return Bet((stack - 1 if blunders else 2) * state.big_blind)


class TakesBigBets(Agent):
    async def act(self, hand_id, state):
        return AllIn() if state.current_bet > 2 * state.big_blind else Fold()


class Shover(Agent):
    def __init__(self, threshold):
        self.threshold = threshold

    async def act(self, hand_id, state):
        if equity_vs_unknown(state.hole_cards, state.board) > self.threshold:
            return AllIn() if state.can_raise else Call()
        return give_up(state)


class SometimesLoose(Agent):
    """Plays a `share` of its hands differently. Twins pick other hands, and so are equals."""

    def __init__(self, share, from_top):
        self.share, self.from_top = share, from_top
        self.usual, self.loose = TimedBot(), TimedBot(enters=0.75, caution=1.0, size=1.0)
        self.is_unusual = False

    async def act(self, hand_id, state):
        if not any(move.seat == state.to_act for move in state.actions):
            draw = self.rng.random()
            self.is_unusual = (1 - draw if self.from_top else draw) < self.share
        if self.is_unusual:
            return await self.unusual(hand_id, state)
        return await self.usual.act(hand_id, state)

    async def unusual(self, hand_id, state):
        return await self.loose.act(hand_id, state)


class SometimesBlunders(SometimesLoose):
    """Calls down, and on the river shoves whatever it holds."""

    async def unusual(self, hand_id, state):
        return AllIn() if len(state.board) == 5 else Call()
