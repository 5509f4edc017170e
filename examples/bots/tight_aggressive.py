"""A tight-aggressive bot to copy: few hands, played by betting rather than by calling.

arena compare examples/configs examples/bots/tight_aggressive.py
"""

from arena import Action, Agent, Bet, Call, Fold, GameState
from arena.cards.ranges import combo_index, parse_range
from arena.cards.unknown import equity_vs_unknown

PREMIUM = "QQ+,AK"
STRONG = "99+,AJs+,KQs,AQo+"
EARLY = "55+,A9s+,A5s,KTs+,QTs+,JTs,T9s,AJo+,KQo"
LATE = "22+,A2s+,K5s+,Q8s+,J8s+,T8s+,97s+,86s+,76s,65s,54s,A5o+,K9o+,Q9o+,J9o+,T9o"
HEADS_UP = f"{LATE},A2o+,K2s+,K5o+,Q2s+,Q8o,J5s+,J8o,T6s+,T8o,98o,87o,75s,64s"


class TightAggressive(Agent):
    async def act(self, hand_id: int, state: GameState) -> Action:
        return self.after_the_flop(state) if state.board else before_the_flop(state)

    def after_the_flop(self, state: GameState) -> Action:
        opponents = len(state.in_hand) - 1
        strength = equity_vs_unknown(state.hole_cards, state.board, opponents)
        if not state.to_call:
            bluff = opponents == 1 and len(state.board) == 3 and raised_last(state)
            if strength > 0.68 or (bluff and self.rng.random() < 0.6):
                return raise_to(state, state.pot * 2 / 3)
            return Call()
        if strength > (0.9 if state.raises == 1 else 0.96):
            return raise_to(state, 3 * state.current_bet)
        # Someone who bets holds better than a random hand, and more so with each raise.
        against_bettor = strength ** (1 + state.raises)
        return Call() if against_bettor > state.to_call / (state.pot + state.to_call) else Fold()


def before_the_flop(state: GameState) -> Action:
    hand = combo_index(*state.hole_cards)
    late = state.position() in ("CO", "BTN", "SB", "BB")
    if not state.raises:
        opens = HEADS_UP if len(state.in_hand) == 2 else LATE if late else EARLY
        if hand in parse_range(opens if state.to_call else EARLY):
            return raise_to(state, state.pot + 1.5 * state.big_blind)
    elif hand in parse_range(STRONG if state.raises == 1 and late else PREMIUM):
        return raise_to(state, 3 * state.current_bet)
    elif state.to_call <= 12 * state.big_blind:
        cheap = state.to_call <= 3 * state.big_blind
        if hand in parse_range(LATE if cheap and late else EARLY):
            return Call()
    return Fold() if state.to_call else Call()


def raised_last(state: GameState) -> bool:
    raisers = [move.seat for move in state.actions if move.kind in ("bet", "raise")]
    return raisers[-1:] == [state.to_act]


def raise_to(state: GameState, total: float) -> Action:
    """The nearest legal raise, or a call where there is none."""
    return Bet(min(max(total, state.min_bet), state.max_bet)) if state.can_raise else Call()
