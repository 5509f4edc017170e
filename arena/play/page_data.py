"""All that the page is sent. This is the one place that decides which cards it may see."""

import re
from typing import Any

from arena.game.bet_menu import total_of
from arena.game.bet_sizes import Basis, Size
from arena.game.records import Kind
from arena.game.spots import spot_line
from arena.game.state import GameState
from arena.play.hint_job import Hint
from arena.play.session import PlayedHand, Session
from arena.play.table_job import USER
from arena.report.amounts import Amounts
from arena.report.hand_data import hand_data
from arena.report.table_view import card_names
from arena.report.templates import short
from arena.solvers.query_agent import Outcome

POT_PERCENTS = (33, 50, 75, 100)
MAX_ERROR_TEXT = 4000
MAX_CAUSE = 200  # characters, in a notice
# Cards as a bot might print them: "As", "AsKd", "A♠" or a starting hand such as "AKo".
_CARD_TEXT = re.compile(r"(?<![^\W_])(?:(?:[2-9TJQKA][cdhs♣♦♥♠])+|[2-9TJQKA]{2}[so])(?![^\W_])")
_CARETS = re.compile(r"^ +[~^]+\n", re.MULTILINE)  # they point at nothing once lines wrap


def table_data(session: Session, listed: int) -> dict[str, Any]:
    """The page already has the first `listed` hands, so a long session is no slower."""
    hand, state, turn = session.hand, session.hand.state, session.turn
    deciding = turn is not None and not hand.is_over
    chips = Amounts.in_chips(state.chip)
    return {
        "version": session.version,
        "turn": turn,
        "stakes": f"Blinds {chips[state.small_blind]} / {chips[state.big_blind]}",
        "hand": replay_data(hand, session.show_cards),
        "choices": _choices(state) if deciding else None,
        "spot": spot_line(hand.seen_by_user) if deciding else None,
        "result": _result(session),
        "hands": [_summary(each) for each in session.hands[listed:] if each.is_over],
        "showCards": session.show_cards,
        "advisers": session.advisers.names,
        "notices": _notices(session),
        "abandoned": _abandoned_notice(session),
        "actTimeout": session.lineup.setup.play_options.act_timeout,
    }


def replay_data(hand: PlayedHand, show_cards: bool) -> dict[str, Any]:
    shows_all = show_cards and hand.is_over
    seen = hand.state if shows_all else hand.seen_by_user
    errors = {index: _error_text(text, shows_all) for index, text in hand.errors.items()}
    notes = {index: _note_text(text, index, seen) for index, text in hand.notes.items()}
    data = hand_data(
        seen, hand.labels, Amounts.in_chips(seen.chip), str(hand.number), errors=errors, notes=notes
    )
    problems = [(f"{fault.agent} failed to act", fault.traceback) for fault in hand.faults]
    if hand.abandoned:
        problems.append((_abandoned_title(hand), hand.abandoned))
    return data | {
        "number": hand.number,
        "toAct": None if hand.is_over else seen.to_act,
        "over": hand.is_over,
        "problems": [
            (title, _error_text(_CARETS.sub("", text), shows_all)) for title, text in problems
        ],
    }


def _error_text(text: str, shows_cards: bool) -> str:
    """A bot's error may quote its cards. All are blanked, as blanking some would tell too."""
    if not shows_cards:
        text = _CARD_TEXT.sub("??", text)
    return text[-MAX_ERROR_TEXT:]


def _note_text(text: str, decision: int, seen: GameState) -> str:
    """A note may quote its bot's cards, so they are blanked unless the user sees those."""
    seat = seen.actions[decision].seat
    return text if seen.hands[seat] else _CARD_TEXT.sub("??", text)


def _abandoned_title(hand: PlayedHand) -> str:
    seat = hand.state.to_act
    waited_for = "" if seat is None else f" at the turn of {hand.labels[seat]}"
    return f"The hand was abandoned{waited_for}, and is not counted"


def _abandoned_notice(session: Session) -> str:
    """Shown above the buttons, which are always on the screen."""
    if not session.hand.abandoned:
        return ""
    last_line = session.hand.abandoned.strip().rpartition("\n")[2]
    cause = short(_error_text(last_line, session.show_cards), MAX_CAUSE)
    notice = f"{_abandoned_title(session.hand)}: {cause}.\n{session.restart_notice}"
    return notice.strip()[:MAX_ERROR_TEXT]


def _notices(session: Session) -> list[str]:
    notices = list(session.lineup.setup.notices_of_open_cards())
    if session.reloaded:
        notices.append("The reloaded bots play from the next hand.")
    if session.save_error:
        notices.append(session.save_error)
    return notices


def hint_data(hint: Hint, state: GameState) -> dict[str, Any]:
    return {
        "stated": hint.stated,
        "choices": [
            {
                "text": _outcome_text(outcome, state),
                "chance": chance,
                "total": outcome.total if outcome.raises else None,
            }
            for outcome, chance in hint.choices
        ],
    }


def _outcome_text(outcome: Outcome, state: GameState) -> str:
    if outcome.kind is Kind.FOLD:
        return "Fold"
    if not outcome.raises:
        return _call_text(state)
    verb = "Bet" if outcome.kind is Kind.BET else "Raise to"
    text = f"{verb} {Amounts.in_chips(state.chip)[outcome.total]}"
    return f"{text} (all-in)" if outcome.all_in else text


def _call_text(state: GameState) -> str:
    if not state.to_call:
        return "Check"
    text = f"Call {Amounts.in_chips(state.chip)[state.to_call]}"
    return f"{text} (all-in)" if state.to_call >= state.stacks[USER] else text


def _choices(state: GameState) -> dict[str, Any]:
    choices: dict[str, Any] = {"owes": bool(state.to_call), "call": _call_text(state), "bet": None}
    if state.can_raise:
        low, high = state.min_bet, state.max_bet
        totals = [total_of(Size(Basis.POT, percent), state) for percent in POT_PERCENTS]
        choices["bet"] = {
            "verb": "Raise to" if state.current_bet else "Bet",
            "min": low,
            "max": high,
            "chip": state.chip,
            "bigBlind": state.big_blind,
            "shares": [*(total if low <= total <= high else None for total in totals), high],
        }
    return choices


def _result(session: Session) -> dict[str, Any]:
    big_blinds = Amounts.in_big_blinds(1)
    return {
        "hands": session.counted,
        "real": big_blinds.signed(round(session.totals.real, 2)),
        "adjusted": big_blinds.signed(round(session.totals.adjusted, 2)),
    }


def _summary(hand: PlayedHand) -> dict[str, Any]:
    state = hand.state
    profit = Amounts.in_big_blinds(state.big_blind).signed(state.profits[USER])
    return {
        "number": hand.number,
        "cards": card_names(sorted(state.hands[USER], reverse=True)),
        "board": card_names(state.board),
        "profit": "abandoned" if hand.abandoned else profit,
        "totals": hand.totals and [round(total, 2) for total in hand.totals],
        "flagged": bool(hand.abandoned or hand.faults or any(m.correction for m in state.actions)),
    }
