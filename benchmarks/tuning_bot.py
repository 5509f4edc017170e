"""A rule bot with six guessed numbers, for benchmarks/tuning.py."""

from arena import Agent, Bet, Call, Fold, equity_vs_unknown


class RuleBot(Agent):
    def __init__(
        self, open_at=0.6, defend_at=0.55, value_at=0.55, caution=0.9, bluff=0.05, size=1.0
    ):
        self.open_at = open_at  # the equity that opens the pot
        self.defend_at = defend_at  # the equity that calls a raise before the flop
        self.value_at = value_at  # the equity that bets after the flop
        self.caution = caution  # how far each bet of the opponent's marks the equity down
        self.bluff = bluff  # how often a weak hand bets
        self.size = size  # of a bet, in pots

    async def act(self, hand_id, state):
        equity = equity_vs_unknown(state.hole_cards, state.board, len(state.in_hand) - 1)
        if not state.board:
            return self.before_the_flop(state, equity)
        if not state.to_call:
            bluffs = self.rng.random() < self.bluff and equity < 0.4
            return bet(state, self.size) if bluffs or equity > self.value_at else Call()
        equity **= self.caution * state.raises
        if equity > 0.9:
            return bet(state, self.size)
        return Call() if equity * (state.pot + state.to_call) >= state.to_call else Fold()

    def before_the_flop(self, state, equity):
        if equity > 0.75 or (not state.raises and equity > self.open_at):
            return bet(state, 0.75)
        calls = state.raises and equity > self.defend_at + 0.1 * (state.raises - 1)
        return Call() if calls or not state.to_call else Fold()


def bet(state, pots):
    total = state.current_bet + pots * (state.pot + state.to_call)
    return Bet(min(max(total, state.min_bet), state.max_bet)) if state.can_raise else Call()


class Indifferent(RuleBot):
    """Its numbers change which hands it bluffs with, at random, and so never what it expects."""

    def __init__(self, first=0.5, second=0.5):
        super().__init__(bluff=0.3)
        self.shift = first + second

    async def act(self, hand_id, state):
        for _ in range(int(self.shift * 1000) % 7):
            self.rng.random()
        return await super().act(hand_id, state)
