"""A recorded hand as lines that a person can follow. It need not be valid, or hold'em."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from arena.game.state import GameState
from arena.histories.finished_hand import FinishedHand
from arena.histories.hand_info import ACPC_SITE, number_in_run
from arena.histories.ohh import parser, writer
from arena.histories.parsed_hand import Action, CardNames, ParsedHand, amount_text, exact_sum

_FORCED_OR_CHOSEN = ("post", "straddle", "call", "bet", "raise")
_CARDS_BEFORE = {"turn": 3, "river": 4}
_TURNS = ("Fold", "Check", "Call", "Bet", "Raise")


def hand_lines(hand: ParsedHand, spots: Sequence[str] = ()) -> list[str]:
    """`spots` go under the decisions, for which the hand must be `in_full`."""
    names = {player.id: player.name for player in hand.players}
    streets = _streets(hand, names, iter(spots))
    return [*_heading(hand), *_seats(hand), *streets, *_pots(hand, names)]


def in_full(hand: FinishedHand) -> ParsedHand:
    """The hand with every amount and pot spelt out, which some formats leave to the rules."""
    return parser.parse_hand(writer.encode(hand))


def state_lines(state: GameState, names: Sequence[str], number: int) -> list[str]:
    return hand_lines(in_full(FinishedHand(state, names, str(number))))


def profit_lines(hand: FinishedHand) -> list[str]:
    profits = hand.profits
    lines = [f"  {hand.names[seat]}: {_signed(profits[seat])}" for seat in hand.state.dealt_in]
    return ["Profit", *lines]


def _signed(amount: float) -> str:
    return f"+{amount_text(amount)}" if amount > 0 else amount_text(amount)


def _cards(cards: CardNames) -> str:
    return f" [{' '.join(cards)}]" if cards else ""


def _heading(hand: ParsedHand) -> Iterator[str]:
    blinds = "/".join(amount_text(blind or 0) for blind in (hand.small_blind, hand.big_blind))
    stakes = f", blinds {blinds}" if hand.big_blind else ""
    ante = f", ante {amount_text(hand.ante)}" if hand.ante else ""
    short = number_in_run(hand.number)
    whole = f", game number {hand.number}" if short != hand.number else ""
    yield f"Hand {short or 'without a number'}: {hand.game}{stakes}{ante}{whole}"


def _seats(hand: ParsedHand) -> Iterator[str]:
    for player in sorted(hand.players, key=lambda player: player.seat):
        button = " (button)" if player.seat == hand.dealer_seat else ""
        stack = amount_text(player.starting_stack)
        yield f"  Seat {player.seat}: {player.name}{button} has {stack}{_cards(player.cards)}"


def _streets(hand: ParsedHand, names: dict[int, str], spots: Iterator[str]) -> Iterator[str]:
    board: list[str] = []
    for street in hand.streets:
        earlier = board[: _CARDS_BEFORE.get(street.street.lower(), 0)] if street.cards else []
        yield f"{street.street}{_cards(earlier)}{_cards(street.cards)}"
        board = [*earlier, *street.cards] if street.cards else board
        totals: dict[int | None, float] = defaultdict(float)
        for act in street.actions:
            is_nameless = act.player_id is None and hand.calls_are_implied and act.action in _TURNS
            who = "Next player" if is_nameless else _name(names, act.player_id)
            yield f"  {who}: {_action_text(hand, act, totals)}"
            if act.action in _TURNS and (spot := next(spots, None)):
                yield f"    {spot}"


def _name(names: dict[int, str], player_id: int | None) -> str:
    return "The house" if player_id is None else names.get(player_id, f"Player id {player_id}")


def _action_text(hand: ParsedHand, act: Action, totals: dict[int | None, float]) -> str:
    text, word = act.action, act.action.lower()
    if hand.calls_are_implied and word == "call":
        return "Check or Call"
    if act.amount and hand.raises_are_totals and word == "raise":
        totals[act.player_id] = act.amount
        return f"{text} to {amount_text(act.amount)}"
    if act.amount:
        text += f" {amount_text(act.amount)}"
        if word.startswith(_FORCED_OR_CHOSEN):
            if not word.endswith(("ante", "dead")):
                totals[act.player_id] += act.amount
            if totals[act.player_id] > act.amount:
                text += f" (to {amount_text(totals[act.player_id])})"
            text += ", all-in" if act.is_allin else ""
    return text + _cards(act.cards)


def _pots(hand: ParsedHand, names: dict[int, str]) -> Iterator[str]:
    if hand.cashouts and hand.info.site == ACPC_SITE:
        total = exact_sum(*(pot.amount for pot in hand.pots or ()))
        yield f"Pot: {amount_text(total)}, paid by equity, whatever fell"
        for player_id, amount in hand.cashouts.items():
            yield f"  {_name(names, player_id)} wins {amount_text(amount)}"
        return
    for number, pot in enumerate(hand.pots or ()):
        rake = f", rake {amount_text(pot.rake)}" if pot.rake else ""
        rake += f", fees {amount_text(pot.jackpot)}" if pot.jackpot else ""
        title = f"Side pot {number}" if number else "Pot"
        yield f"{title}: {amount_text(pot.amount)}{rake}"
        for win in pot.player_wins:
            yield f"  {_name(names, win.player_id)} wins {amount_text(win.win_amount)}"
    for player_id, amount in (hand.cashouts or {}).items():
        wins = [win for pot in hand.pots or () for win in pot.player_wins]
        won = exact_sum(*(win.win_amount for win in wins if win.player_id == player_id))
        change = _signed(exact_sum(amount, -won))
        yield f"  {_name(names, player_id)} cashes out for {amount_text(amount)} instead ({change})"
