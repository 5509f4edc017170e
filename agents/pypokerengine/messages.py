"""One hand in the messages of PyPokerEngine's dealer."""

import math
import string
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from arena.agents.hand_follower import HandFollower
from arena.cards.card import Card
from arena.game.records import STREET_NAMES, Kind, Move, Round
from arena.game.state import GameState

Message: TypeAlias = dict[str, Any]
DescribeHand: TypeAlias = Callable[[list[str], list[str]], Message]
"""Gives an item's `hand` in `hand_info`, for hole cards and a board."""

CANNOT_RAISE = -1
_UUID_LENGTH = 22
_PARTICIPATING, _ALL_IN, _FOLDED = "participating", "allin", "folded"
_ROUNDING = 1e-6  # of amounts in floating point


def uuid_of(seat: int) -> str:
    return string.ascii_lowercase[seat] * _UUID_LENGTH


def _suit_first(cards: Iterable[Card]) -> list[str]:
    return [str(card)[::-1].upper() for card in cards]


class RoundMessages:
    """What one seat is told of a hand, which PyPokerEngine calls a round.

    Its amounts are integers. With whole blinds they are rounded, and otherwise counted in chips.
    """

    def __init__(self, hand_id: int, state: GameState, seat: int, round_count: int) -> None:
        self.follower = HandFollower(hand_id, state, seat)
        self.unit = state.chip if state.small_blind % 1 or state.big_blind % 1 else 1
        self._round_count, self._names, self._dealer = round_count, state.names, state.dealer
        self._hole_cards = _suit_first(state.hands[seat])
        self._small_blind = self.whole(state.small_blind)
        posted_by = {move.kind: move.seat for move in state.moves}
        self._big_blind_seat = posted_by[Kind.BIG_BLIND]
        before_big_blind = (self._big_blind_seat - 1) % state.seats
        self._small_blind_seat = posted_by.get(Kind.SMALL_BLIND, before_big_blind)
        self._last_blind_seat = posted_by.get(Kind.STRADDLE, self._big_blind_seat)

        self._stacks = list(state.starting_stacks)
        self._states = [_PARTICIPATING if stack else _FOLDED for stack in self._stacks]
        self._bets, self._paid = [0] * state.seats, [0] * state.seats
        self._histories: list[list[Message]] = [[]]  # by street
        self._street, self._board = STREET_NAMES[0], list[str]()
        self.least_raise = 2 * self._small_blind
        """By PyPokerEngine's rules, which can allow less than ours."""

    def whole(self, amount: float) -> int:
        return round(amount / self.unit)

    def game_start(self, state: GameState, max_round: int) -> Message:
        rule = {
            "initial_stack": self.whole(state.starting_stacks[self.follower.seat]),
            "max_round": max_round,
            "small_blind_amount": self._small_blind,
            "ante": self.whole(state.ante),
            "blind_structure": {},
        }
        information = {"player_num": state.seats, "rule": rule, "seats": self._seats()}
        return {"message_type": "game_start_message", "game_information": information}

    def notifications(self, state: GameState) -> Iterator[Message]:
        """Those that lead from the last state to this one."""
        for step in self.follower.new_steps(state):
            if isinstance(step, Round):
                yield from self._open_street(step, state)
            elif step.kind.is_forced:
                self._post(step)
            else:
                yield self._play(step)

    def ask(self, state: GameState) -> Message:
        seat = self.follower.seat
        least = math.ceil((state.current_bet + state.min_raise) / self.unit - _ROUNDING)
        most = self.all_in_total
        if most < least or is_raise_barred(state):
            least = most = CANNOT_RAISE
        return {
            "message_type": "ask_message",
            "hole_card": list(self._hole_cards),
            "valid_actions": [
                {"action": "fold", "amount": 0},
                {"action": "call", "amount": self.whole(state.current_bet)},
                {"action": "raise", "amount": {"min": least, "max": most}},
            ],
            **self._state_and_histories(seat),
        }

    @property
    def all_in_total(self) -> int:
        seat = self.follower.seat
        return self._bets[seat] + self.whole(self._stacks[seat])

    def result(self, state: GameState, describe_hand: DescribeHand) -> Message:
        self._end_street()
        self._street, self._stacks = "showdown", list(state.stacks)
        seats, shown = self._seats(), state.in_hand if state.went_to_showdown else ()
        winners = sorted(seat for seat, _ in state.pots[0].awards)
        return {
            "message_type": "round_result_message",
            "round_count": self._round_count,
            "hand_info": [
                {
                    "uuid": uuid_of(seat),
                    "hand": describe_hand(_suit_first(state.hands[seat]), self._board),
                }
                for seat in shown
            ],
            "round_state": self._round_state(self._next_player(self._dealer)),
            "winners": [seats[seat] for seat in winners],
        }

    def _open_street(self, street: Round, state: GameState) -> Iterator[Message]:
        if street is Round.PREFLOP:
            first = self._next_player(self._last_blind_seat)
            yield {
                "message_type": "round_start_message",
                "round_count": self._round_count,
                "hole_card": list(self._hole_cards),
                "seats": self._seats(),
            }
        else:
            first = self._next_player(self._dealer)
            self._end_street()
        self._street = STREET_NAMES[street.street]
        self._board = _suit_first(state.board[: street.board_size])
        yield {
            "message_type": "street_start_message",
            "round_state": self._round_state(first),
            "street": self._street,
        }

    def _end_street(self) -> None:
        """Once nobody can bet, the histories gain no further streets."""
        if self._histories[-1] and len(self._histories) < len(STREET_NAMES):
            self._histories.append([])
        self._bets, self.least_raise = [0] * len(self._bets), 2 * self._small_blind

    def _post(self, move: Move) -> None:
        if move.kind is Kind.ANTE or move.kind.is_dead:
            amount = self.whole(move.amount)
            self._record(move, amount, {"action": "ANTE", "amount": amount})
            if move.kind is Kind.ANTE and move.seat == self._small_blind_seat:  # first heads-up too
                self._histories[-1].insert(0, self._histories[-1].pop())
        elif move.kind is Kind.STRADDLE:
            self._raise(move)
        else:
            total = self._bets[move.seat] = self.whole(move.total)
            name = "SMALLBLIND" if move.kind is Kind.SMALL_BLIND else "BIGBLIND"
            entry = {"action": name, "amount": total, "add_amount": self._small_blind}
            self._record(move, total, entry)
            self.least_raise = max(self._bets) + self._small_blind

    def _play(self, move: Move) -> Message:
        if move.kind is Kind.FOLD:
            action, amount = "fold", 0
            self._states[move.seat] = _FOLDED
            self._record(move, 0, {"action": "FOLD"})
        elif move.kind.is_raise:
            action, amount = "raise", self.whole(move.total)
            self._raise(move)
        else:
            total = self.whole(move.total)
            action, amount = "call", max(total, *self._bets)  # also if the stack is shorter
            paid, self._bets[move.seat] = total - self._bets[move.seat], total
            self._record(move, paid, {"action": "CALL", "amount": total, "paid": paid})
        return {
            "message_type": "game_update_message",
            "action": {"player_uuid": uuid_of(move.seat), "action": action, "amount": amount},
            **self._state_and_histories(move.seat),
        }

    def _raise(self, move: Move) -> None:
        total = self.whole(move.total)
        paid, added = total - self._bets[move.seat], total - max(self._bets)
        self._bets[move.seat], self.least_raise = total, total + added
        entry = {"action": "RAISE", "amount": total, "paid": paid, "add_amount": added}
        self._record(move, paid, entry)

    def _record(self, move: Move, paid: int, entry: Message) -> None:
        self._stacks[move.seat] -= move.amount
        self._paid[move.seat] += paid
        if move.all_in:
            self._states[move.seat] = _ALL_IN
        self._histories[-1].append(entry | {"uuid": uuid_of(move.seat)})

    def _next_player(self, after: int) -> int | str:
        seats = len(self._states)
        in_turn = ((after + step) % seats for step in range(1, seats + 1))
        return next((at for at in in_turn if self._states[at] == _PARTICIPATING), "not_found")

    def _seats(self) -> list[Message]:
        return [
            {
                "name": name,
                "uuid": uuid_of(seat),
                "stack": self.whole(self._stacks[seat]),
                "state": self._states[seat],
            }
            for seat, name in enumerate(self._names)
        ]

    def _state_and_histories(self, next_player: int) -> Message:
        return {
            "round_state": self._round_state(next_player),
            "action_histories": {"action_histories": self._action_histories()},
        }

    def _round_state(self, next_player: int | str) -> Message:
        return {
            "street": self._street,
            "pot": self._pots(),
            "community_card": list(self._board),
            "dealer_btn": self._dealer,
            "next_player": next_player,
            "small_blind_pos": self._small_blind_seat,
            "big_blind_pos": self._big_blind_seat,
            "round_count": self._round_count,
            "small_blind_amount": self._small_blind,
            "seats": self._seats(),
            "action_histories": self._action_histories(),
        }

    def _action_histories(self) -> Message:
        return dict(zip(STREET_NAMES, map(list, self._histories), strict=False))

    def _pots(self) -> Message:
        """Each all-in closes a pot. The last has the rest, even nothing or an unmatched bet."""
        paid, states = self._paid, self._states
        seats = range(len(paid))
        if _ALL_IN not in states:
            return {"main": {"amount": sum(paid)}, "side": []}
        pots: list[Message] = []
        counted = 0
        for level in sorted(paid[seat] for seat in seats if states[seat] == _ALL_IN):
            up_to_level = sum(min(amount, level) for amount in paid)
            eligible = [uuid_of(at) for at in seats if paid[at] >= level and states[at] != _FOLDED]
            pots.append({"amount": up_to_level - counted, "eligibles": eligible})
            counted = up_to_level
        paid_most = [uuid_of(seat) for seat in seats if paid[seat] == max(paid)]
        pots.append({"amount": sum(paid) - counted, "eligibles": paid_most})
        return {"main": {"amount": pots[0]["amount"]}, "side": pots[1:]}


def is_raise_barred(state: GameState) -> bool:
    """Whether a rule that PyPokerEngine lacks stops a raise: the cap, or betting not reopened."""
    if state.can_raise:
        return False
    covering = [at for at in state.in_hand if state.bets[at] + state.stacks[at] > state.current_bet]
    return state.to_act in covering and len(covering) > 1
