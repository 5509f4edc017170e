"""A recorded hand as lines that a person can follow. It need not be valid, or hold'em."""

from collections import defaultdict
from collections.abc import Iterator

from arena.histories.ohh.record import Act, CardNames, Record, amount_text

_FORCED_OR_CHOSEN = ("post", "straddle", "call", "bet", "raise")


def hand_lines(record: Record) -> list[str]:
    names = {player.id: player.name for player in record.players}
    return [*_heading(record), *_seats(record), *_streets(record, names), *_pots(record, names)]


def _cards(cards: CardNames) -> str:
    return f" [{' '.join(cards)}]" if cards else ""


def _heading(record: Record) -> Iterator[str]:
    blinds = "/".join(
        amount_text(blind or 0) for blind in (record.small_blind_amount, record.big_blind_amount)
    )
    stakes = f", blinds {blinds}" if record.big_blind_amount else ""
    ante = f", ante {amount_text(record.ante_amount)}" if record.ante_amount else ""
    game = f"{record.bet_limit.bet_type} {record.game_type}"
    yield f"Hand {record.game_number or 'without a number'}: {game}{stakes}{ante}"


def _seats(record: Record) -> Iterator[str]:
    for player in sorted(record.players, key=lambda player: player.seat):
        button = " (button)" if player.seat == record.dealer_seat else ""
        stack = amount_text(player.starting_stack)
        yield f"  Seat {player.seat}: {player.name}{button} has {stack}{_cards(player.cards)}"


def _streets(record: Record, names: dict[int, str]) -> Iterator[str]:
    board: list[str] = []
    for street in record.rounds:
        yield f"{street.street}{_cards(board[-5:]) if street.cards else ''}{_cards(street.cards)}"
        board += street.cards or ()
        totals: dict[int | None, float] = defaultdict(float)
        for act in street.actions:
            yield f"  {_name(names, act.player_id)}: {_deed(act, totals)}"


def _name(names: dict[int, str], player_id: int | None) -> str:
    return "The house" if player_id is None else names.get(player_id, f"Player id {player_id}")


def _deed(act: Act, totals: dict[int | None, float]) -> str:
    deed, word = act.action, act.action.lower()
    if act.amount:
        deed += f" {amount_text(act.amount)}"
        if word.startswith(_FORCED_OR_CHOSEN):
            if not word.endswith(("ante", "dead")):
                totals[act.player_id] += act.amount
            if totals[act.player_id] > act.amount:
                deed += f" (to {amount_text(totals[act.player_id])})"
            deed += ", all-in" if act.is_allin else ""
    return deed + _cards(act.cards)


def _pots(record: Record, names: dict[int, str]) -> Iterator[str]:
    for number, pot in enumerate(record.pots):
        rake = f", rake {amount_text(pot.rake)}" if pot.rake else ""
        yield f"{f'Side pot {number}' if number else 'Pot'}: {amount_text(pot.amount)}{rake}"
        for win in pot.player_wins:
            yield f"  {_name(names, win.player_id)} wins {amount_text(win.win_amount)}"
