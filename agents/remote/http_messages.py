"""The JSON that an HTTP bot is sent, and the JSON that it answers with."""

from typing import Any

from pydantic_core import from_json

from arena._util.text import decode_text
from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.state import GameState
from arena.game.table_rules import TableRules

VERSION = 1


def seat_view(hand_id: int, state: GameState, seed: int) -> dict[str, Any]:
    """All that the seat to act may know. It names no cards but its own and the board."""
    dealt_in, in_hand, all_in, names = state.dealt_in, state.in_hand, state.all_in, state.names
    chips = zip(state.stacks, state.bets, state.paid, strict=True)
    return {
        "version": VERSION,
        "hand_id": hand_id,
        "seed": seed,
        "seat": state.to_act,
        "hole_cards": [str(card) for card in state.hole_cards],
        "board": [str(card) for card in state.board],
        "round": state.round.name.lower(),
        "dealer": state.dealer,
        "small_blind": state.small_blind,
        "big_blind": state.big_blind,
        "ante": state.ante,
        "chip": state.chip,
        "max_raises": state.max_raises,
        **_table_options(state.rules),
        **({"tournament": state.tournament._asdict()} if state.tournament else {}),
        "pot": state.pot,
        "current_bet": state.current_bet,
        "to_call": state.to_call,
        "seats": [
            {
                "name": names[seat],
                "position": state.position(seat) if seat in dealt_in else None,
                "stack": stack,
                "bet": bet,
                "paid": paid,
                "in_hand": seat in in_hand,
                "all_in": seat in all_in,
            }
            for seat, (stack, bet, paid) in enumerate(chips)
        ],
        "history": [
            {
                "round": move.round.name.lower(),
                "seat": move.seat,
                "action": move.kind.value,
                "amount": move.amount,
                "total": move.total,
                "all_in": move.all_in,
            }
            for move in state.moves
        ],
        "legal_actions": [_as_reply(action, state) for action in state.legal_actions],
    }


def _table_options(rules: TableRules) -> dict[str, float | None]:
    """Those that are in use. Rake always comes with its cap, which is None if it has none."""
    return {**rules.options, **({"rake_cap": rules.rake_cap} if rules.rake_percent else {})}


def _as_reply(action: Action, state: GameState) -> dict[str, Any]:
    match action:
        case Fold():
            return {"action": "fold"}
        case Call():
            return {"action": "call" if state.to_call else "check"}
        case Bet(total):
            word = "raise" if state.current_bet else "bet"
            return {"action": word, "total": total, "max_total": state.max_bet}
    return {"action": "all_in"}


def read_action(body: bytes, state: GameState) -> Action:
    """The action in a reply. A ValueError says what is wrong, and quotes nothing from it."""
    try:
        reply = from_json(decode_text(body), allow_inf_nan=False)
    except ValueError:
        raise ValueError("the reply is not JSON") from None
    if not isinstance(reply, dict) or not isinstance(reply.get("action"), str):
        raise ValueError('the reply is not an object such as {"action": "call"}')
    match reply["action"].strip().lower():
        case "fold":
            return Fold()
        case "check" if state.to_call:
            raise ValueError("the reply is a check, but there is a bet to call")
        case "check" | "call":
            return Call()
        case "all_in":
            return AllIn()
        case "bet" | "raise" if type(reply.get("total")) in (int, float):
            return Bet(reply["total"])
        case "bet" | "raise":
            raise ValueError('a bet or raise needs a number as its "total"')
    raise ValueError('"action" is none of fold, check, call, bet, raise and all_in')
