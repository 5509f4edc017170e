"""Reads one hand of PHH."""

import datetime
import re
import tomllib
from contextlib import suppress
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Meta, Struct, field

from arena.histories.hand_info import (
    SITE,
    HandInfo,
    Tournament,
    currency_code,
    currency_of_symbol,
    format_date,
    read_table_name,
)
from arena.histories.parsed_hand import (
    NO_LIMIT_HOLDEM,
    STREET_NAMES,
    UNFINISHED,
    Action,
    Amount,
    InvalidHand,
    ParsedHand,
    Player,
    Street,
    UnsupportedHand,
    Vocabulary,
    board_streets,
    exact_sum,
    split_cards,
)
from arena.histories.phh.splitter import table_name
from arena.histories.source import hand_text
from arena.histories.validation import check_spelling, explain

_GAME_NUMBER = re.compile(rb"""(?m)^[ \t]*hand[ \t]*=[ \t]*["']?([^"'#\r\n]{0,99}[^"'#\s])""")
_TIME_FIELD = re.compile(rb"[\r\n][ \t]*((?:year|month|day|time|time_zone)[ \t]*=[^\r\n]{1,100})")
_OTHER_VARIANTS = {
    "FT": "fixed limit",
    "NS": "short deck",
    "PO": "Omaha",
    "FO/8": "OmahaHiLo",
    "F7S": "Stud",
    "F7S/8": "StudHiLo",
    "FR": "Razz",
    "N2L1D": "Draw",
    "F2L3D": "Draw",
    "FB": "Badugi",
}
_VARIANTS = Vocabulary("variant", {"NT": ""} | _OTHER_VARIANTS)
_NUMBER = re.compile(r"[0-9]{1,28}(?:\.[0-9]*)?(?:e[-+]?[0-9]{1,2})?", re.IGNORECASE)
_PLAYER = re.compile(r"p([0-9]{1,3})", re.IGNORECASE)
_DEEP_KEY = re.compile(rb"(?:^|[\r\n{,])(?:[^=\r\n.#{,]*+\.){33}")
_OUR_OPENING = re.compile(rb'variant = "NT"\s+ante_trimming_status = \w+\s+antes = ')
_MAX_PLAYERS = 100


class _Hand(Struct):
    """A field of type Any only describes the hand, and may hold anything."""

    variant: str
    antes: list[Amount]
    starting_stacks: Annotated[list[Annotated[float, Meta(ge=0)]], Meta(max_length=_MAX_PLAYERS)]
    actions: list[str]
    blinds_or_straddles: list[Annotated[float, Meta(ge=-1e27, le=1e27)]] | None = None
    min_bet: Amount | None = None
    ante_trimming_status: bool = False
    players: list[str | int] | None = None
    seats: list[int] | None = None
    finishing_stacks: list[Annotated[float, Meta(ge=0)]] | None = None
    winnings: list[Amount] | None = None
    house_chips: Amount = field(default=0, name="_house_chips")
    big_blind: Amount = field(default=0, name="_big_blind")
    other_boards: list[str] = field(default_factory=list, name="_other_boards")
    cashouts: list[Amount] | None = field(default=None, name="_cashouts")


_BY_PLAYER = ("antes", "blinds_or_straddles", "players", "seats", "finishing_stacks", "winnings")
_NEEDED = [each.encode_name for each in msgspec.structs.fields(_Hand)]
_DESCRIPTIVE = {
    *("author", "event", "url", "venue", "address", "city", "region", "postal_code", "country"),
    *("time", "time_zone", "time_zone_abbreviation", "day", "month", "year", "hand", "level"),
    *("seat_count", "table", "currency", "currency_symbol", "time_limit", "time_banks"),
    *("bring_in", "small_bet", "big_bet"),
}


def game_number(data: bytes) -> bytes:
    """The field `hand`, or else the name of the hand's table in the file."""
    return found[1] if (found := _GAME_NUMBER.search(data)) else table_name(data)


def parse_hand(data: bytes) -> ParsedHand:
    fields = _fields(data)
    try:
        hand = msgspec.convert(fields, _Hand, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidHand(explain(error, fields)) from None
    unsupported, count = _VARIANTS[hand.variant], len(hand.starting_stacks)
    if count < 2:
        raise InvalidHand("fewer than two players take part")
    for name in (*_BY_PLAYER, "cashouts"):
        if (values := getattr(hand, name)) is not None and len(values) != count:
            raise InvalidHand(f"{name} has {len(values)} entries for {count} players")
    if not unsupported and (hand.blinds_or_straddles is None or hand.min_bet is None):
        raise InvalidHand(
            f"{'min_bet' if hand.min_bet is None else 'blinds_or_straddles'} is missing"
        )
    game = hand.variant if unsupported else NO_LIMIT_HOLDEM
    if max(hand.starting_stacks + (hand.finishing_stacks or [])) > 1e27:
        unsupported = unsupported or "unknown stacks"
    seats, names = _seat_numbers(hand.seats, count), hand.players or [""] * count
    big_blind = hand.big_blind or _big_blind(hand, _is_ours(hand, data))
    posts, small_blind = _forced_bets(hand, big_blind)
    cashouts = {index: amount for index, amount in enumerate(hand.cashouts or ()) if amount}
    info = _info(fields, small_blind)
    if hand.min_bet and hand.min_bet < big_blind:
        info = info._replace(min_bet=hand.min_bet)
    if not hand.actions:
        unsupported = unsupported or UNFINISHED
    return ParsedHand(
        number=game_number(data).decode(errors="replace"),
        info=info,
        game=game,
        unsupported=unsupported,
        dealer_seat=seats[-1],
        small_blind=small_blind,
        big_blind=big_blind,
        ante=hand.antes[0] if len(set(hand.antes)) == 1 else None,
        players=[
            Player(index, seats[index], str(names[index]) or f"p{index + 1}", stack)
            for index, stack in enumerate(hand.starting_stacks)
        ],
        streets=_streets(hand, posts, strict=not unsupported),
        raises_are_totals=True,
        calls_are_implied=True,
        may_be_unfinished=True,
        final_stacks=None if cashouts else _result(hand.finishing_stacks),
        winnings=_result(hand.winnings),
        cashouts=cashouts,
    )


def _result(amounts: list[float] | None) -> dict[int, float] | None:
    """The amounts by player. Converters write zeros for a result that they do not know."""
    return dict(enumerate(amounts)) if amounts and any(amounts) else None


def _fields(data: bytes) -> dict[str, Any]:
    if _DEEP_KEY.search(data):  # tomllib would take a time that grows as the square
        raise InvalidHand("a key has more than 32 dots")
    try:
        fields = tomllib.loads("\n".join(re.split("\r\n?|\n", hand_text(data))))
    except RecursionError:
        raise InvalidHand("the hand is nested too deeply") from None
    except InvalidHand:
        raise
    except ValueError as error:
        cause = re.sub(r"(column \d+)\)$", r"\1 of the hand)", f"{error!s:.200}")
        raise InvalidHand(f"not valid TOML: {cause}") from None
    if len(fields) == 1 and isinstance(table := next(iter(fields.values())), dict):
        fields = table
    for key in list(fields)[:100]:
        if key not in _DESCRIPTIVE and key not in _NEEDED and not key.startswith("_"):
            check_spelling(key, tuple(name for name in _NEEDED if name not in fields))
    return fields


def _seat_numbers(given: list[int] | None, count: int) -> list[int]:
    """The file's, if they go clockwise as its players do."""
    if given and min(given) >= 1 and max(given) <= _MAX_PLAYERS:
        start = given.index(min(given))
        if given[start:] + given[:start] == sorted(set(given)):
            return given
    return list(range(1, count + 1))


def _is_ours(hand: _Hand, data: bytes) -> bool:
    has_our_fields = all([hand.players, hand.seats, hand.finishing_stacks, hand.winnings])
    return has_our_fields and _OUR_OPENING.search(data, 0, 200) is not None


def _big_blind(hand: _Hand, is_ours: bool) -> float:
    """The larger of the first two blinds, which need not be the least bet.

    The arena writes the big blind as `min_bet`, since its second blind may hold a straddle.
    """
    min_bet, stacks = hand.min_bet or 0, hand.starting_stacks
    bets = zip(_posting_order(len(stacks)), hand.blinds_or_straddles or (), strict=False)
    blinds = {player: amount for player, amount in bets if amount > 0}
    if not blinds:
        return min_bet
    first_two = list(blinds)[:2]
    larger, last = max(blinds[player] for player in first_two), first_two[-1]
    ante = hand.antes[_posting_order(len(stacks)).index(last)]
    is_cut_to_stack = stacks[last] in (blinds[last], exact_sum(blinds[last], ante))
    has_only_small_blind = len(blinds) == 1 and min(stacks[:2]) <= max(hand.antes)
    if is_cut_to_stack or has_only_small_blind:
        return max(larger, min_bet)
    return min(larger, min_bet) if is_ours else larger


def _posting_order(players: int) -> list[int]:
    """The player that each entry of `antes` and `blinds_or_straddles` belongs to."""
    return [1, 0] if players == 2 else list(range(players))


def _forced_bets(hand: _Hand, big_blind: float) -> tuple[list[Action], float]:
    """The posts, cut to the stacks, and the small blind. A negative blind is an extra one."""
    left = list(hand.starting_stacks)
    order = _posting_order(len(left))
    posts = [Action("Add to Pot", None, hand.house_chips)] if hand.house_chips else []

    def post(verb: str, player: int, amount: float) -> None:
        if amount := min(amount, left[player]):
            posts.append(Action(verb, player, amount))
            left[player] = exact_sum(left[player], -amount)

    antes = dict(zip(order, hand.antes, strict=True))
    is_dead = not hand.ante_trimming_status and any(antes[n] > left[n] for n in order)
    for player in order:
        post("Post Dead Ante" if is_dead else "Post Ante", player, antes[player])
    bets = dict(zip(order, hand.blinds_or_straddles or (), strict=False))
    blinds = [player for player, amount in bets.items() if 0 < amount <= big_blind]
    straddlers = sorted((n for n in bets if bets[n] > big_blind), key=bets.__getitem__)
    small_blind = 0.0
    if blinds and (len(blinds) > 1 or bets[blinds[0]] < min(big_blind, left[blinds[0]])):
        player = blinds.pop(0)
        small_blind = bets[player]
        post("Post SB", player, small_blind)
    if blinds:
        player = blinds.pop(0)
        post("Post BB", player, bets[player])
    elif straddlers:  # the big blind has straddled
        post("Post BB", straddlers[0], big_blind)
        bets[straddlers[0]] = exact_sum(bets[straddlers[0]], -big_blind)
    for player in blinds + [player for player in bets if bets[player] < 0]:
        post("Post Extra Blind", player, abs(bets[player]))
    for player in straddlers:
        post("Straddle", player, bets[player])
    return posts, small_blind


def _streets(hand: _Hand, posts: list[Action], strict: bool) -> list[Street]:
    count = len(hand.starting_stacks)
    streets, board, bet_on = [Street("Preflop", posts)], list[str](), 0
    for number, text in enumerate(hand.actions):
        match text.partition("#")[0].lower().split():
            case []:
                continue
            case ["d", "db", *cards]:
                for card in split_cards("".join(cards)):
                    board.append(card.capitalize())
                    if 3 <= len(board) <= 5:
                        new = board[0 if len(board) == 3 else -1 :]
                        streets.append(Street(STREET_NAMES[len(board) - 2], [], new))
                continue
            case ["d", "dh", player, *cards]:
                action = _with_cards("Dealt Cards", _player(player, count), cards)
            case [player, "sm", *cards]:
                verb = "Shows Cards" if cards else "Mucks Cards"
                action = _with_cards(verb, _player(player, count), cards)
            case [player, "f" | "cc" as verb]:
                action = Action("Fold" if verb == "f" else "Call", _player(player, count))
                bet_on = len(board)
            case [player, "cbr", amount] if _NUMBER.fullmatch(amount) and float(amount) <= 1e27:
                action, bet_on = Action("Raise", _player(player, count), float(amount)), len(board)
            case _ if strict:
                raise InvalidHand(f'actions[{number}]: "{text:.80}" is not an action of this game')
            case _:
                action = Action(text)
        action.action_number = number
        streets[-1].actions.append(action)
    if len(board) in (1, 2) and strict:
        if bet_on < len(board):
            raise UnsupportedHand(UNFINISHED)
        raise InvalidHand(f"Flop adds 3 card(s), not {len(board)}")
    size = max(5 - bet_on, 1)  # what each further run deals
    further = [board[start : start + size] for start in range(5, min(len(board), 25), size)]
    further += map(split_cards, hand.other_boards[:4])
    return streets + [street for cards in further for street in board_streets(cards)]


def _player(word: str, count: int) -> int:
    if not ((found := _PLAYER.fullmatch(word)) and 1 <= int(found[1]) <= count):
        raise InvalidHand(f'"{word:.80}" is not a player from p1 to p{count}')
    return int(found[1]) - 1


def _with_cards(verb: str, player: int, words: list[str]) -> Action:
    cards = [] if words == ["-"] else split_cards("".join(words))
    return Action(verb, player, cards=[card.capitalize() for card in cards])


def _info(fields: dict[str, Any], small_blind: float) -> HandInfo:
    def text(key: str) -> str:
        return str(value) if isinstance(value := fields.get(key, ""), str | int) else ""

    def whole(key: str) -> int:
        return value if isinstance(value := fields.get(key), int) and 0 <= value < 10**6 else 0

    tournament = None
    if found := re.fullmatch(r"Tournament #(\w+)", text("event")):
        tournament = Tournament(found[1], whole("level") or 1)
    currency = currency_code(text("currency")) or currency_of_symbol(text("currency_symbol"))
    return HandInfo(
        site=SITE if read_table_name(text("table")) else text("venue") or text("event"),
        table=text("table"),
        date=_date(fields),
        currency="" if tournament else currency,
        hero=text("_hero") or None,
        tournament=tournament,
        table_size=whole("seat_count"),
        small_blind=small_blind,
    )


def date_of(data: bytes) -> str:
    """The hand's time, found without parsing the rest of it."""
    try:
        return _date(tomllib.loads(b"\n".join(_TIME_FIELD.findall(data)).decode()))
    except ValueError:
        return ""


def _date(fields: dict[str, Any]) -> str:
    with suppress(KeyError, TypeError, ValueError, OverflowError, OSError):
        day = datetime.date(fields["year"], fields["month"], fields["day"])
        zone = ZoneInfo(fields.get("time_zone", "UTC"))
        return format_date(
            datetime.datetime.combine(day, fields.get("time", datetime.time()), zone)
        )
    return ""
