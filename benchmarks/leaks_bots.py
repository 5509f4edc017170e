"""A sound rule bot in which habits can be planted, for benchmarks/leaks.py and the tests.

It judges its cards by equity, and so shares no notion of a spot with `arena leaks`.
"""

from functools import cache

from arena import Action, Agent, Bet, Call, Fold, GameState, equity_vs_unknown, parse_cards
from arena.agents.pro.agent import FirstProAgent
from arena.cards.ranges import CLASS_COMBOS, COMBOS, class_of
from arena.solvers.pushfold.table import matchup_counts, matchup_edges

TRIALS = 200
OPENED = {1: 0.45, 2: 0.42, 3: 0.28, 4: 0.21}  # by the players behind; from five on, 0.16


@cache
def shares_of_better_hands() -> dict[int, float]:
    """By class, the share of starting hands that are at least as good."""

    def equity(index: int) -> float:
        hand = parse_cards(COMBOS[CLASS_COMBOS[index][0]])
        return equity_vs_unknown(hand, (), 2, 5000)

    shares, combos = {}, 0
    for index in sorted(range(len(CLASS_COMBOS)), key=equity, reverse=True):
        combos += len(CLASS_COMBOS[index])
        shares[index] = combos / len(COMBOS)
    return shares


def rank_of(state: GameState) -> float:
    return shares_of_better_hands()[class_of(*state.hole_cards)]


def raise_to(state: GameState, total: float) -> Action:
    if not state.can_raise:
        return Call()
    return Bet(min(max(total, state.min_bet), state.max_bet))


def give_up(state: GameState) -> Action:
    return Fold() if state.to_call else Call()


class RuleBot(Agent):
    """Sound play depends on the field. Against some, it must take the chips that they offer."""

    def __init__(
        self, habit: str = "", *, steals: bool = False, defends: bool = False, bluffs: bool = False
    ) -> None:
        """With these, it opens any two cards, calls any in the big blind, or bets any hand."""
        self.habit, self.steals, self.defends, self.bluffs = habit, steals, defends, bluffs

    async def act(self, hand_id: int, state: GameState) -> Action:
        if not state.board:
            rank = rank_of(state)
            return self.face_raise(state, rank) if state.raises else self.open_pot(state, rank)
        equity = equity_vs_unknown(state.hole_cards, state.board, 1, TRIALS)
        return self.face_bet(state, equity) if state.to_call else self.bet_or_check(state, equity)

    def open_pot(self, state: GameState, rank: float) -> Action:
        behind = state.position_index()
        opened = 0.85 if state.seats == 2 else OPENED.get(behind, 0.16)
        if not behind:
            opened = 0.3
        elif self.habit == "opens too few":
            opened /= 10
        elif self.steals or self.habit == "opens too many":
            opened = 1
        if rank > opened:
            return give_up(state)
        if self.habit == "limps":
            return Call()
        if self.habit == "opens too large":
            return raise_to(state, 10 * state.big_blind)
        return raise_to(state, state.pot + state.big_blind)

    def face_raise(self, state: GameState, rank: float) -> Action:
        looseness = 2.5 if state.seats == 2 else 1
        if state.to_call > 12 * state.big_blind:
            return Call() if rank < 0.025 * looseness else Fold()
        if state.raises > 1:
            raised, called = 0.015 * looseness, 0.09 * looseness
        else:
            raised, called = 0.055 * looseness, 0.08
            if state.position() == "BB":
                called = 0.7 if state.seats == 2 else 0.45
                if self.habit == "folds its big blind":
                    called = 0
                elif self.defends:
                    called = 1
        if rank < raised:
            return raise_to(state, 3.5 * state.current_bet)
        return Call() if rank < called else Fold()

    def bet_or_check(self, state: GameState, equity: float) -> Action:
        opponents = len(state.in_hand) - 1
        if equity > 0.62 + 0.04 * state.round.street + 0.06 * opponents:
            is_first = not any(move.round == state.round for move in state.actions)
            if self.habit == "no value bets" or (self.habit == "never leads" and is_first):
                return Call()
            share = {"tiny value bets": 0.05, "shoves for value": 100}.get(self.habit, 0.7)
            return raise_to(state, share * state.pot)
        if self.habit == "no bluffs":
            return Call()
        if self.habit == "bluffs too much" and equity < 0.55:
            return raise_to(state, 1.5 * state.pot)
        is_bluff = equity < 0.4 and opponents == 1 and self.rng.random() < 0.3
        return raise_to(state, 0.6 * state.pot) if is_bluff or self.bluffs else Call()

    def face_bet(self, state: GameState, equity: float) -> Action:
        if equity > 0.86 + 0.03 * state.round.street and state.raises == 1:
            if self.habit == "never raises":
                return Call()
            return raise_to(state, state.current_bet + 0.7 * (state.pot + state.to_call))
        if self.habit == "calls down":
            return Call()
        if self.habit == "folds the turn" and state.round == "turn":
            return Fold()
        # Whoever bets holds better than a random hand, and the more so in a large pot.
        doubt = 1 + 1.2 * (state.raises - 1) + (state.pot / state.big_blind) ** 0.5 / 2.5
        return Call() if equity**doubt * (state.pot + state.to_call) > state.to_call else Fold()


class Passive(FirstProAgent):
    """@pro, except that it never opens the betting after the flop."""

    async def act(self, hand_id: int, state: GameState) -> Action:
        if state.board and not state.to_call:
            return Call()
        return await super().act(hand_id, state)


class FitOrFold(Passive):
    """It only calls small raises in the big blind, then folds all but very good hands to a bet."""

    async def act(self, hand_id: int, state: GameState) -> Action:
        if not state.board:
            is_cheap = state.position() == "BB" and state.current_bet <= 3 * state.big_blind
            return Call() if is_cheap else give_up(state)
        if state.to_call:
            is_good = equity_vs_unknown(state.hole_cards, state.board, 1, TRIALS) > 0.8
            return Call() if is_good else Fold()
        return await super().act(hand_id, state)


class Nit(FirstProAgent):
    """@pro, except that it gives up all but the best tenth of hands before the flop."""

    async def act(self, hand_id: int, state: GameState) -> Action:
        if not state.board and rank_of(state) > 0.1:
            return give_up(state)
        return await super().act(hand_id, state)


class Stealer(Passive):
    """Before the flop it is a Nit, except that its small blind raises any two cards if first in."""

    async def act(self, hand_id: int, state: GameState) -> Action:
        if not state.board:
            is_small_blind = state.position() == "SB"
            if is_small_blind and not state.raises:
                return raise_to(state, state.min_bet)
            has_stolen = any(move.seat == state.to_act for move in state.actions) and is_small_blind
            if rank_of(state) > 0.1:
                is_cheap = state.to_call < 12 * state.big_blind
                return (
                    Call() if has_stolen and is_cheap and rank_of(state) < 0.7 else give_up(state)
                )
        return await super().act(hand_id, state)


@cache
def edges_over_random() -> list[float]:
    """By class, the exact share of a stack that going all-in against any two cards wins."""
    counts = matchup_counts()
    return list((matchup_edges() * counts).sum(axis=1) / counts.sum(axis=1))


class BestResponseToAllIn(Agent):
    """Heads-up, it plays for the stacks whenever that loses less than its blind."""

    async def act(self, hand_id: int, state: GameState) -> Action:
        edge = edges_over_random()[class_of(*state.hole_cards)]
        posted = state.paid[state.to_act or 0]
        return Call() if edge * min(state.starting_stacks) > -posted else Fold()
