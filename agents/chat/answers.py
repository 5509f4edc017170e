"""Reads the action in a model's answer. Whatever could mean two things is refused.

An action counts if it is in a JSON object, or if a sentence is nothing else: "Final answer: call",
"Raise to **30**". A word within a sentence, as in "I won't fold", never does.
"""

import json
import re
from typing import Any, NamedTuple

from arena.agents.chat.prompt import number
from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.state import GameState

_THINKING = re.compile(r"\A.*</think>|<think>(?!.*</think>).*\Z", re.DOTALL)
_OBJECT_START = re.compile(r'\{\s*"')
_MARKUP = re.compile(r"""[*`#>"$]|^[ \t]*- """, re.MULTILINE)
_SENTENCE_END = re.compile(r"[.!](?!\d)|\n|(?<=\?)")
_AMOUNT = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?"
_ACTION = re.compile(
    r"(?P<label>(?:my )?(?:final )?(?:answer|action|decision)(?: is:?| ?:) )?"
    r"(?:i |i will |i'll )?(?:go )?"
    r"(?P<word>fold|check|call|bet|raise|all[-_ ]?in)"
    rf"(?:(?P<to> to)? (?P<amount>{_AMOUNT})(?: chips)?)?"
)
_NAMES_AN_ACTION = re.compile(r"\b(?:fold|check|call|bet|rais|all.in|shov)")


class AnswerError(Exception):
    """An answer that is unclear or illegal. The message is also for the model."""


class Choice(NamedTuple):
    word: str  # fold, check, call, raise or all_in
    total: float | None = None  # of a raise


class Reading(NamedTuple):
    action: Action
    reasoning: str  # empty if it is not a part of a JSON object


def read_answer(text: str, state: GameState) -> Reading:
    text = _THINKING.sub("", text).strip().removeprefix("\ufeff")
    if not text:
        raise AnswerError("it is empty")
    objects, prose = _split_json(text)
    objects = [each for each in objects if "action" in each]
    choices = {_choice_in_json(each, state) for each in objects}
    choices |= _choices_in_prose(prose, state, needs_label=bool(objects))
    if not choices:
        raise AnswerError("it does not state an action clearly")
    if len(choices) > 1:
        raise AnswerError("it states several different actions")
    reasoning = objects[-1].get("reasoning") if objects else None
    return Reading(_legal(choices.pop(), state), reasoning if isinstance(reasoning, str) else "")


def _split_json(text: str) -> tuple[list[dict[str, Any]], str]:
    """The JSON objects in a text, with their keys in lower case, and the text without them."""
    decoder = json.JSONDecoder(strict=False, parse_int=float)
    objects, prose, position = [], [], 0
    while start := _OBJECT_START.search(text, position):
        prose.append(text[position : start.start()])
        try:
            found, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            raise AnswerError("its JSON is not valid") from None
        objects.append({key.lower(): value for key, value in found.items()})
    return objects, "\n".join([*prose, text[position:]])


def _choice_in_json(answer: dict[str, Any], state: GameState) -> Choice:
    stated = _ACTION.fullmatch(" ".join(str(answer["action"]).lower().split()))
    if stated is None:
        raise AnswerError('its "action" is none of the legal actions')
    choice, amount = _choice_of(stated, state), answer.get("amount")
    if choice.word != "raise" or amount is None:
        return choice
    if isinstance(amount, str) and re.fullmatch(_AMOUNT, amount.strip()):
        amount = float(amount.replace(",", ""))
    if not isinstance(amount, float):
        raise AnswerError('its "amount" is not a number')
    if choice.total not in (None, amount):
        raise AnswerError("it states two different amounts")
    return Choice("raise", amount)


def _choices_in_prose(prose: str, state: GameState, needs_label: bool) -> set[Choice]:
    """Those with a label such as "Answer:". Without any, the bare ones, if no doubt follows."""
    labelled, bare, is_last_word = set(), set(), False
    for sentence in _SENTENCE_END.split(_MARKUP.sub(" ", prose.lower())):
        stated = _ACTION.fullmatch(" ".join(sentence.split()))
        if stated and stated["label"]:
            labelled.add(_choice_of(stated, state))
        elif stated and not needs_label:
            bare.add(_choice_of(stated, state))
            is_last_word = True
        elif _NAMES_AN_ACTION.search(sentence):
            is_last_word = False
    if labelled:
        return labelled | bare
    return bare if is_last_word else set()


def _choice_of(stated: re.Match[str], state: GameState) -> Choice:
    word = stated["word"]
    if word.startswith("all"):
        return Choice("all_in")
    if word not in ("bet", "raise"):
        return Choice(word)
    if stated["amount"] is None:
        return Choice("raise")
    if state.current_bet and not stated["to"]:
        raise AnswerError("it does not say whether the amount is the total or what is added")
    return Choice("raise", float(stated["amount"].replace(",", "")))


def _legal(choice: Choice, state: GameState) -> Action:
    """The action, if the rules would play it as it is meant."""
    assert state.to_act is not None
    if choice.word == "fold":
        if not state.to_call:
            raise AnswerError("it folds, but checking is free")
        return Fold()
    if choice.word == "check" and state.to_call:
        raise AnswerError(f"it checks, but there is {number(state.to_call)} to call")
    if choice.word in ("check", "call"):
        return Call()
    if choice.word == "all_in" and state.to_call >= state.stacks[state.to_act]:
        return Call()
    if not state.can_raise:
        raise AnswerError("no raise is allowed now")
    if choice.word == "all_in":
        return AllIn()
    if choice.total is None:
        raise AnswerError("it bets or raises without an amount")
    if not state.min_bet <= choice.total <= state.max_bet:
        allowed = f"from {number(state.min_bet)} to {number(state.max_bet)}"
        raise AnswerError(f"its amount is {number(choice.total)}, and must be {allowed}")
    return Bet(choice.total)
