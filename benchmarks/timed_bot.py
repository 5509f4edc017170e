"""A rule bot whose decisions take a set time, for the cost of a verdict."""

import time

from arena import Agent, Bet, Call, Fold, equity_vs_unknown


class Counter:
    decisions = 0  # of all instances in this process


class TimedBot(Agent):
    """Plays by its equity against random hands. Each argument scales a threshold or a bet."""

    def __init__(self, seconds=0.0, enters=0.9, raises=1.0, caution=1.3, size=0.7):
        self.seconds, self.enters, self.raises = seconds, enters, raises
        self.caution, self.size = caution, size

    async def act(self, hand_id, state):
        end = time.perf_counter() + self.seconds
        Counter.decisions += 1
        action = self.after_the_flop(state) if state.board else self.before_the_flop(state)
        while time.perf_counter() < end:
            pass
        return action

    def before_the_flop(self, state):
        equity = equity_vs_unknown(state.hole_cards, (), 1, 2000)  # always from the cache
        needed = self.enters * (0.5 if state.seats == 2 else 0.64) + 0.06 * max(state.raises - 1, 0)
        if equity > needed + 0.2 * state.raises:
            return self.bet(state)
        affordable = state.to_call < 15 * state.big_blind or equity > 0.7
        return Call() if not state.to_call or (equity > needed and affordable) else Fold()

    def after_the_flop(self, state):
        opponents = len(state.in_hand) - 1
        equity = equity_vs_unknown(state.hole_cards, state.board, opponents, 128)
        against_bettor = equity ** (1 + state.raises)
        if against_bettor > self.raises * (0.85 if state.raises else 0.65):
            return self.bet(state)
        price = state.to_call / (state.pot + state.to_call)
        return Call() if against_bettor >= self.caution * price else Fold()

    def bet(self, state):
        wanted = state.current_bet + self.size * (state.pot + state.to_call)
        return Bet(min(max(wanted, state.min_bet), state.max_bet)) if state.can_raise else Call()
