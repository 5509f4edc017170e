"""Plays a recorded hand through the engine, and names the first thing that they disagree on."""

from typing import NamedTuple

from arena.errors import InputError
from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.records import Correction, Kind, Move, Round
from arena.game.state import GameState
from arena.histories.ohh.record import InvalidHand, Record, UnsupportedHand, amount_text
from arena.histories.parsed_hand import ParsedHand, Step, outline_of
from arena.histories.payout import settle_as_recorded
from arena.histories.seating import Scale, set_table

_FOLD, _CALL = Fold(), Call()
_FOLD_FOR_FREE = Bet(-1)  # the rules turn a free Fold() into a check, but this into a fold


class Replay(NamedTuple):
    state: GameState  # finished; hole cards that the record lacks are ()
    names: list[str]
    rake: list[float] | None  # by seat, what the engine awards beyond what the record paid
    before: list[GameState]  # the state in which each of `state.actions` was chosen

    @property
    def profits(self) -> tuple[float, ...]:
        """As the record has them: after rake."""
        if self.rake is None:
            return self.state.profits
        pairs = zip(self.state.profits, self.rake, strict=True)
        return tuple(round(profit - rake, 8) for profit, rake in pairs)


def replay(record: Record) -> Replay:
    """Raises InvalidHand or UnsupportedHand."""
    try:
        return _Table(outline_of(record)).play()
    except (InvalidHand, UnsupportedHand):
        raise
    except InputError as error:  # the engine has refused the table or a card
        raise InvalidHand(str(error)) from None


class _Table:
    scale: Scale

    def __init__(self, outline: ParsedHand) -> None:
        self.outline = outline
        self.state, self.scale = set_table(outline)
        self.before: list[GameState] = []

    def play(self) -> Replay:
        outline = self.outline
        hands = {seat: cards for seat, cards in outline.hands.items() if len(cards) == 2}
        self.state = self.state.advance()
        while (seat := self.state.to_deal) is not None:
            # A mucked hand gives up the pot however good it is, so the engine must not see it.
            self.state = self.state.deal(None if seat in outline.mucked else hands.get(seat))
        self._check_forced_bets()
        for step in outline.decisions:
            if self.state.cards_due:
                self._deal_board()
            self._decide(step)
        self._deal_board()
        self._check_ending()
        state, rake = settle_as_recorded(outline, self.state, self.scale)
        if outline.mucked:
            state = state.with_hands(hands)
        return Replay(state, outline.names, rake, self.before)

    def _check_forced_bets(self) -> None:
        posted = [move for move in self.state.moves if move.kind is not Kind.RETURN]
        due = {(move.seat, move.kind): move for move in posted}
        for step in self.outline.forced:
            move = due.pop((step.seat, step.kind), None)
            if move is None and step.amount:
                button = self.outline.names[self.state.dealer]
                raise self.outline.blame(step, f"that is not due, with {button} on the button")
            if move and not self.scale.same(move.amount, step.amount):
                raise self.outline.blame(step, f"the amount due is {amount_text(move.amount)}")
            if move and step.act.is_allin and not move.all_in:
                raise self.outline.blame(step, "it is marked all-in, but chips are left")
        for seat, kind in due:
            name = self.outline.names[seat]
            raise InvalidHand(f"Preflop: {name} does not post the {kind.replace('_', ' ')}")

    def _deal_board(self) -> None:
        while self.state.cards_due:
            street = Round(self.state.round + 1)
            if street not in self.outline.board:
                raise InvalidHand(f"the {street} is due, but the record has no cards for it")
            self.state = self.state.deal(self.outline.board[street])

    def _decide(self, step: Step) -> None:
        state = self.state
        if state.to_act != step.seat or state.round is not step.street:
            if self._is_idle(step):
                return
            raise self.outline.blame(step, self._expected())
        self.state = state.apply(self._action(step))
        move = self.state.last_move
        if move is None or move.kind is Kind.RETURN:
            move = self.state.actions[-1]
        if cause := self._disagreement(step, move, state):
            raise self.outline.blame(step, cause)
        self.before.append(state)

    def _is_idle(self, step: Step) -> bool:
        """Whether this is a turn that changes nothing, which the engine would not have asked for.

        Sites let the last player with chips check to nobody, or ask for a rounding error.
        """
        if step.kind not in (Kind.CHECK, Kind.CALL) or step.seat not in self.state.in_hand:
            return False
        if not self.scale.same(step.amount, 0):
            return False
        alone = self.state.active == (step.seat,)
        dust = step.amount > 0 or step.seat in self.state.all_in
        return alone or (self.scale.noise > 0 and dust)

    def _expected(self) -> str:
        if self.state.to_act is None:
            return "the betting is already over"
        return f"{self.outline.names[self.state.to_act]} is to act on the {self.state.round}"

    def _action(self, step: Step) -> Action:
        state = self.state
        if step.kind is Kind.FOLD:
            return _FOLD if state.to_call else _FOLD_FOR_FREE
        if step.kind is Kind.CHECK or step.kind is Kind.CALL:
            return _CALL
        total = state.bets[step.seat] + step.amount
        if self.scale.same(total, state.max_bet):
            return AllIn()
        return Bet(state.min_bet if self.scale.same(total, state.min_bet) else total)

    def _disagreement(self, step: Step, move: Move, before: GameState) -> str | None:
        if move.correction and step.kind is not Kind.FOLD:
            return _refusal(move.correction, before)
        if step.act.is_allin and not move.all_in and step.kind is not Kind.FOLD:
            stack = before.stacks[step.seat]
            if not self.scale.same(step.amount, stack):
                return f"it is marked all-in, but the stack is {amount_text(stack)}"
        if self.scale.same(move.amount, step.amount):
            return None
        if step.kind is Kind.FOLD:
            return "a fold moves no chips"
        if step.kind is Kind.BET or step.kind is Kind.RAISE:
            return None  # nobody could answer it, so the engine called: the rest is uncalled
        if step.kind is Kind.CALL and self._calls_a_short_big_blind(step, move, before):
            return None
        cause = f"the amount to call is {amount_text(move.amount)}"
        if step.amount and self.scale.same(step.amount, move.total):
            return f"{cause}; an amount is what the action adds, not the total for the street"
        return cause

    def _calls_a_short_big_blind(self, step: Step, move: Move, before: GameState) -> bool:
        """With nobody left to bet against, a site may still take the whole big blind."""
        whole = min(before.big_blind, before.max_bet) - before.bets[step.seat]
        return (
            step.street is Round.PREFLOP
            and whole > move.amount
            and (self.scale.same(step.amount, whole))
        )

    def _check_ending(self) -> None:
        if self.state.to_act is not None:
            raise InvalidHand(f"the record ends while {self._expected()}")
        if sum(map(len, self.outline.board.values())) > len(self.state.board):
            raise InvalidHand(f"the {max(self.outline.board)} is dealt after the hand has ended")


def _refusal(correction: Correction, state: GameState) -> str:
    if correction is Correction.ABOVE_STACK:
        return f"{correction}, which allows a total of {amount_text(state.max_bet)}"
    if correction in (Correction.BELOW_CALL, Correction.BELOW_MIN_RAISE):
        return f"{correction}; a raise must reach a total of {amount_text(state.min_bet)}"
    return str(correction)
