"""A finished hand as PHH."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache

from arena.cards.card import format_cards
from arena.game.records import Kind, Move
from arena.game.state import GameState
from arena.histories.finished_hand import FinishedHand, writable_names
from arena.histories.parsed_hand import exact_text

HAND_END = b"\n\n"
NOT_SINGLE = "{} holds several hands, which other programs expect of a .phhs file"
_UNSAFE = re.compile(r"[^ !#-\[\]-~]")  # all but printable ASCII, quotes and backslashes
_BOARD = (slice(0, 3), slice(3, 4), slice(4, 5))  # the flop, the turn and the river


def encode(hand: FinishedHand) -> bytes:
    """The keys of one hand, in ASCII, and a blank line."""
    state, info = hand.state, hand.info
    dealt_in, moves, names = state.dealt_in, state.moves, writable_names(tuple(hand.names))
    first = dealt_in.index(state.dealer) + 1
    seats = dealt_in[first:] + dealt_in[:first]  # PHH lists the players from the button's left
    posting = seats[::-1] if len(seats) == 2 else seats
    stacks, profits = state.starting_stacks, hand.profits
    is_plain = not any(move.kind.is_dead for move in moves) and state._posts is None
    fields = {
        "variant": '"NT"',
        "ante_trimming_status": "false" if any(m.kind.is_dead for m in moves) else "true",
        "antes": _amounts([state.ante] * len(seats) if is_plain else _antes(hand, moves, posting)),
        "blinds_or_straddles": _amounts(_blinds(hand, posting)),
        "min_bet": exact_text(info.min_bet or state.big_blind),
        "starting_stacks": _amounts(stacks[seat] for seat in seats),
        "actions": _strings(_actions(hand, moves, seats)),
        "players": _list(_quoted(names[seat]) for seat in seats),
        "seats": _list(str(hand.seat_number(seat)) for seat in seats),
        "finishing_stacks": _amounts(hand.rounded(stacks[seat] + profits[seat]) for seat in seats),
        "winnings": _amounts(map(hand.winnings.__getitem__, seats)),
        "venue": info.site and _quoted(info.site),
        "table": hand.table and _quoted(hand.table),
        "seat_count": str(info.table_size or ""),
        "hand": _number(hand.number),
        "currency": info.currency and _quoted(info.currency),
    }
    if info.date:
        moment = datetime.fromisoformat(info.date)
        fields |= {"year": str(moment.year), "month": str(moment.month), "day": str(moment.day)}
        fields |= {"time": moment.time().isoformat(), "time_zone": '"UTC"'}
    if info.tournament:
        fields["event"] = _quoted(f"Tournament #{info.tournament.number}")
        fields["level"] = str(info.tournament.level)
    # The standard leaves keys with an underscore to each program.
    if info.hero in hand.names:
        fields["_hero"] = _quoted(names[hand.names.index(info.hero)])
    if info.min_bet:
        fields["_big_blind"] = exact_text(state.big_blind)
    if state.house_chips:
        fields["_house_chips"] = exact_text(state.house_chips)
    if others := state.boards[1:]:
        new = ([card for card in board if card not in state.board] for board in others)
        fields["_other_boards"] = _strings(map(format_cards, new))
    if hand.cashouts:
        fields["_cashouts"] = _amounts(hand.cashouts.get(seat, 0) for seat in seats)
    return "".join(
        [f"{key} = {value}\n" for key, value in fields.items() if value] + ["\n"]
    ).encode()


def as_tables(hands: bytes, first: int) -> bytes:
    """Put each encoded hand in a numbered table, as a file of several hands has them."""
    numbered = enumerate(hands.split(HAND_END)[:-1], first)
    return b"".join([b"[%d]\n%b%b" % (table, hand, HAND_END) for table, hand in numbered])


def is_named_phh(name: str) -> bool:
    """Whether other programs expect one hand in this file, without a table."""
    return name.lower().removesuffix(".gz").endswith(".phh")


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _amounts(amounts: Iterable[float]) -> str:
    return _list(map(exact_text, amounts))


def _strings(safe: Iterable[str]) -> str:
    return _list(f'"{text}"' for text in safe)


@lru_cache(maxsize=4096)
def _quoted(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        code = ord(found[0])
        return f"\\u{code:04X}" if code < 0x10000 else f"\\U{code:08X}"

    safe = _UNSAFE.sub(escape, text)
    if safe.count(".") > 32:  # the reader would take it for a key that is nested too deeply
        safe = safe.replace(".", "\\u002E")
    return f'"{safe}"'


def _number(number: str) -> str:
    return number if re.fullmatch("0|[1-9][0-9]{0,17}|", number) else _quoted(number)


def _antes(hand: FinishedHand, moves: Iterable[Move], posting: tuple[int, ...]) -> list[float]:
    paid = dict.fromkeys(posting, 0.0)
    for move in moves:
        if move.kind is Kind.ANTE or move.kind.is_dead:
            paid[move.seat] = hand.rounded(paid[move.seat] + move.amount)
    return list(paid.values())


def _blinds(hand: FinishedHand, posting: tuple[int, ...]) -> list[float]:
    """In full, also for a short stack. A returning player's is negative, as PokerKit has it."""
    state = hand.state
    if state._posts is None:
        rules = state.rules
        blinds = [rules.small_blind, rules.big_blind, rules.straddle]
        if len(posting) == 2:
            return blinds[:2]
        if rules.dead_small_blind:
            del blinds[0]
        return blinds + [0.0] * (len(posting) - len(blinds))
    live, in_turn = dict.fromkeys(posting, 0.0), set()
    for seat, kind, amount in state._posts[0]:
        if kind is not Kind.ANTE and not kind.is_dead:
            live[seat] += state.big_blind if kind is Kind.BIG_BLIND else amount
            if kind is not Kind.POSTED_BLIND:
                in_turn.add(seat)
    return [hand.rounded(live[seat] if seat in in_turn else -live[seat]) for seat in posting]


def _actions(hand: FinishedHand, moves: Iterable[Move], seats: tuple[int, ...]) -> Iterator[str]:
    state, street = hand.state, 0
    labels = {seat: f"p{number}" for number, seat in enumerate(seats, 1)}
    cards = [format_cards(held) or "????" for held in state.hands]
    yield from (f"d dh {labels[seat]} {cards[seat]}" for seat in seats)
    for move in moves:
        if move.kind.is_decision:
            yield from _board(state, street, move.round.street)
            street = move.round.street
            if move.kind.is_raise:
                yield f"{labels[move.seat]} cbr {exact_text(move.total)}"
            else:
                yield f"{labels[move.seat]} {'f' if move.kind is Kind.FOLD else 'cc'}"
    if state.went_to_showdown:  # cards are shown before a board is run out
        in_hand, winnings = state.in_hand, state.winnings
        for seat in seats:
            if seat in in_hand:
                is_shown = winnings[seat] or (cards[seat] != "????" and seat not in hand.mucked)
                yield f"{labels[seat]} sm {cards[seat]}" if is_shown else f"{labels[seat]} sm"
    yield from _board(state, street, max(len(state.board) - 2, 0))


def _board(state: GameState, after: int, street: int) -> Iterator[str]:
    for cards in _BOARD[after:street]:
        yield f"d db {format_cards(state.board[cards])}"
