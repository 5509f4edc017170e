"""Builds any decision's state in one line, and writes that line for a given state."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from arena._util.numbers import real_number, whole_number
from arena.cards.card import Cards, format_cards, parse_cards
from arena.cards.sizes import MAX_SEATS
from arena.errors import InputError, InputTypeError, did_you_mean
from arena.game.notation import state_after, write_actions
from arena.game.records import Kind, TournamentInfo
from arena.game.replay import decisions
from arena.game.state import GameState
from arena.game.table_rules import TableRules

Keywords = dict[str, Any]

_BIG_BLIND, _STACK_BB = 10, 100  # as in `arena chart`
_USUAL_RULES = asdict(TableRules(small_blind=_BIG_BLIND / 2, big_blind=_BIG_BLIND))


def spot(
    actions: str = "",
    *,
    hands: Iterable[Cards | None] | Mapping[int, Cards] | None = None,
    board: Cards | None = None,
    seats: int | None = None,
    stack_bb: float | None = None,
    stacks: Iterable[float] | None = None,
    dealer: int = 0,
    names: Iterable[str] | None = None,
    tournament: TournamentInfo | Mapping[str, Any] | None = None,
    posts: Iterable[tuple[int, str, float]] | None = None,
    house_chips: float = 0,
    first_to_act: int | None = None,
    recorded: bool = False,
    **rules: Any,
) -> GameState:
    """The state in which a decision is due after `actions`, such as "2.5 call check 40%".

    An action is `fold`, `check`, `call`, `allin`, a street total in big blinds (`2.5`, `bet 3`), a
    share of the pot (`40%`) or a multiple of the bet (`3x`). An illegal one raises `InputError`.

    Args:
        actions: The hand so far.
        hands: Hole cards by seat, with None for unknown ones, or a {seat: cards} dict.
        board: The cards up to the decision.
        seats: The table's size. By default as many as `hands`, or 2.
        stack_bb: Every stack, in big blinds. By default 100.
        stacks: Each seat's chips, in place of `seats` and `stack_bb`.
        dealer: The seat that has the button.
        names: What `state.names` gives.
        tournament: What `state.tournament` gives.
        posts: A recorded hand's forced bets as (seat, kind, amount), in place of the usual ones.
        house_chips: With `posts`, what the house added to the pot.
        first_to_act: With `posts`, the seat that opens the betting.
        recorded: Allow the folds and the short raises that poker sites allow.
        **rules: The keywords of `TableRules`. The blinds are 5 and 10 unless given.
    """
    table_rules = _table_rules(rules)
    if isinstance(hands, Iterable) and not isinstance(hands, str | Mapping):
        hands = list(hands)
        if seats is None and stacks is None:
            seats = max(len(hands), 2)
    amounts = _stacks(seats, stack_bb, stacks, table_rules.big_blind)
    if posts is not None:
        table = GameState._recorded(amounts, table_rules, dealer, posts, house_chips, first_to_act)
    elif house_chips or first_to_act is not None:
        raise InputError("house_chips and first_to_act go with posts")
    else:
        table = GameState.from_rules(table_rules, amounts, dealer)
    cards = parse_cards(() if board is None else board)
    state = state_after(table, actions, cards, recorded=recorded)
    state = state if hands is None else state.with_hands(hands)
    return state.with_players(names, _tournament_info(tournament))


def _table_rules(given: dict[str, Any]) -> TableRules:
    for key in given.keys() - _USUAL_RULES.keys():
        valid = [*_USUAL_RULES, *spot.__annotations__.keys() - {"rules", "return"}]
        raise InputTypeError(f"spot has no keyword {key!r}: {did_you_mean(key, valid)}")
    big_blind = real_number("big_blind", given.get("big_blind", _BIG_BLIND))
    given.setdefault("small_blind", 0 if given.get("dead_small_blind") else big_blind / 2)
    given["big_blind"] = big_blind
    return TableRules(**given)


def _stacks(
    seats: int | None, stack_bb: float | None, stacks: Iterable[float] | None, big_blind: float
) -> Iterable[float]:
    if stacks is None:
        depth = real_number("stack_bb", _STACK_BB if stack_bb is None else stack_bb)
        count = whole_number("seats", 2 if seats is None else seats, 2, MAX_SEATS)
        return [depth * big_blind] * count
    if seats is not None or stack_bb is not None:
        raise InputError("stacks gives each seat its chips, so leave out seats and stack_bb")
    return stacks


def _tournament_info(given: TournamentInfo | Mapping[str, Any] | None) -> TournamentInfo | None:
    if given is None or isinstance(given, TournamentInfo):
        return given
    if not isinstance(given, Mapping) or given.keys() != set(TournamentInfo._fields):
        raise InputError(f"tournament needs the keys {', '.join(TournamentInfo._fields)}")
    return TournamentInfo(**{**given, "payouts": tuple(given["payouts"])})


def spot_line(state: GameState) -> str:
    """The call of `spot` that rebuilds this decision's state, as Python source."""
    if not isinstance(state, GameState):
        raise InputTypeError(f"{state!r:.200} is not a GameState")
    if state.to_act is None:
        raise InputError(f"no decision is due in the round {state.round}")
    return _line(state, _hands_of(state), _table_of(state), may_be_recorded=True)


def spot_lines(state: GameState) -> list[str]:
    """`spot_line` for each decision that was made in this hand."""
    moments = [before for before, _ in decisions(state)]
    hands, table = _hands_of(state), _table_of(state)
    # A line that the usual rules allow is allowed up to each of its earlier decisions too.
    may_be_recorded = bool(moments) and _is_only_recorded(moments[-1], table)
    return [_line(moment, hands, table, may_be_recorded) for moment in moments]


def _line(state: GameState, hands: Keywords, table: Keywords, may_be_recorded: bool) -> str:
    keywords = dict(hands)
    if state.board:
        keywords["board"] = format_cards(state.board)
    keywords |= table
    if may_be_recorded and _is_only_recorded(state, table):
        keywords["recorded"] = True
    written = [f"{key}={_source(value)}" for key, value in keywords.items()]
    return f"spot({', '.join([_source(write_actions(state)), *written])})"


def _is_only_recorded(state: GameState, table: Keywords) -> bool:
    """Whether it has a fold with nothing owed, or a short raise that a site allowed."""
    try:
        spot(write_actions(state), board=state.board, **table)
    except InputError:
        return True
    return False


def _hands_of(state: GameState) -> Keywords:
    hands = [format_cards(hand) or None for hand in state.hands]
    return {"hands": hands} if any(hands) else {}


def _table_of(state: GameState) -> Keywords:
    """Only those that differ from their defaults."""
    keywords: Keywords = {}
    stacks = state.starting_stacks
    depth = round(stacks[0] / state.big_blind, 2)
    if set(stacks) == {depth * state.big_blind}:
        keywords |= {"seats": state.seats, "stack_bb": depth}
    else:
        keywords["stacks"] = stacks
    if state.dealer:
        keywords["dealer"] = state.dealer
    rules = asdict(state.rules)
    changed = {key for key, value in rules.items() if value != _USUAL_RULES[key]}
    if "big_blind" in changed:
        changed.add("small_blind")
    keywords |= {key: value for key, value in rules.items() if key in changed}
    if state._posts is not None:
        keywords["posts"], house, first = state._posts
        if house:
            keywords["house_chips"] = house
        if first is not None:
            keywords["first_to_act"] = first
    if state.names != GameState.from_rules(state.rules, stacks).names:
        keywords["names"] = state.names
    if state.tournament is not None:
        keywords["tournament"] = state.tournament._asdict()
    return keywords


def _source(value: object) -> str:
    match value:
        case str():
            plain = repr(str(value))
            return plain if '"' in plain else f'"{plain[1:-1]}"'
        case float():
            return repr(value).removesuffix(".0")
        case dict():
            return f"dict({', '.join(f'{key}={_source(item)}' for key, item in value.items())})"
        case (int() as seat, Kind() as kind, amount):
            return f"({seat}, {_source(kind)}, {_source(amount)})"
        case list() | tuple():
            return f"[{', '.join(map(_source, value))}]"
    return repr(value)
