"""What an agent does with each of the 169 starting hands in a spot."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.cards.card import Card, format_cards
from arena.cards.ranges import CLASSES, COMBO_CLASSES, COMBOS, parse_range
from arena.errors import InputError, RunError
from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.agent import Agent
from arena.game.records import Kind, Round
from arena.game.state import GameState
from arena.solvers.query_agent import Outcome, Prober, unblocked, with_cards_dealt

_WORDS = {"fold": Fold(), "check": Call(), "call": Call(), "limp": Call(), "allin": AllIn()}
_AMOUNT = re.compile(r"(\d{1,9}(?:\.\d+)?)(%|bb|)")


@dataclass(frozen=True)
class Chart:
    position: str
    situation: str
    by_class: dict[str, list[float]]
    """For "fold", "call" (or check) and "raise" (or bet), the chance with each of `CLASSES`."""
    overall: dict[str, float]
    """Each action with its size, and its chance over the hands asked about."""


def first_in_spots(table: GameState) -> list[GameState]:
    """Each position when all before it fold; the big blind against a limp and a raise."""
    spots = [with_cards_dealt(table, ())]
    while len(spots[-1].in_hand) > 2:
        spots.append(spots[-1].apply(Fold()))
    small_blind = spots[-1]
    opening = Bet(min(2.5 * table.big_blind, small_blind.max_bet))
    return [*spots, small_blind.apply(Call()), small_blind.apply(opening)]


def spot_after(table: GameState, actions: str, board: tuple[Card, ...]) -> GameState:
    """The public state after actions such as "2.5 call check 33%"."""
    state = with_cards_dealt(table, board)
    for word in actions.lower().replace("all-in", "allin").replace(",", " ").split():
        _check_decision_due(state, f"before {word!r}")
        if word == "check" and state.to_call:
            raise InputError(f"{state.position()} cannot check, facing a bet")
        after = state.apply(_read_action(word, state))
        if correction := after.actions[-1].correction:
            raise InputError(f"{word!r} is not legal there: {state.position()} {correction}")
        state = with_cards_dealt(after, board)
    _check_decision_due(state, "after these actions")
    if len(board) != len(state.board):
        raise InputError(
            f"the board has {len(board)} cards, but the actions reach only the "
            f"{str(state.round).lower()}"
        )
    return state


def _check_decision_due(state: GameState, when: str) -> None:
    if state.cards_due and len(state.active) > 1:
        raise InputError(f"--board needs {len(state.board) + state.cards_due} cards {when}")
    if state.to_act is None:
        raise InputError(f"the betting is over {when}")


def _read_action(word: str, state: GameState) -> Action:
    if word in _WORDS:
        return _WORDS[word]
    amount = _AMOUNT.fullmatch(word)
    if amount is None:
        raise InputError(
            f"{word!r} is not an action: write {', '.join(_WORDS)}, a total in big blinds (2.5) "
            "or a share of the pot (33%)"
        )
    if amount[2] == "%":
        return Bet(state.current_bet + float(amount[1]) / 100 * (state.pot + state.to_call))
    return Bet(float(amount[1]) * state.big_blind)


async def draw_charts(
    agent: Agent, spots: Sequence[GameState], hands: str, samples: int, seed: int
) -> list[Chart]:
    """Chart the range `hands` in each spot. A probed agent is asked `samples` times a class."""
    agent.rng.seed(seed)
    agent.shared = await agent.open()
    try:
        prober = Prober(agent)
        charts = [await _chart(prober, spot, parse_range(hands), samples) for spot in spots]
    finally:
        await agent.close()
    if prober.failures.count:
        raise RunError(
            f"{agent.name} failed to act {prober.failures.count:,} times, first with "
            f"{prober.failures.first}"
        )
    return charts


async def _chart(prober: Prober, state: GameState, wanted: Sequence[int], samples: int) -> Chart:
    combos = np.array(wanted)[unblocked(state.board)[list(wanted)]]
    if not len(combos):
        raise InputError(f"no such hand can be held on the board {format_cards(state.board)}")
    classes = np.array(COMBO_CLASSES)[combos]
    sizes = np.bincount(classes, minlength=len(CLASSES))
    repeats = math.ceil(samples * np.count_nonzero(sizes) / len(combos))
    play = await prober.play(state, combos.tolist(), repeats)

    totals: dict[str, NDArray[np.float64]] = {
        name: np.zeros(len(COMBOS)) for name in ("fold", "call", "raise")
    }
    overall: dict[str, float] = {}
    for outcome in sorted(play, key=lambda outcome: (outcome.kind != Kind.FOLD, outcome.total)):
        totals["raise" if outcome.raises else "fold" if outcome.kind is Kind.FOLD else "call"] += (
            play[outcome]
        )
        name = _describe(outcome, state.big_blind)
        overall[name] = overall.get(name, 0) + float(play[outcome][combos].mean())
    by_class = {
        name: (np.bincount(classes, chances[combos], len(CLASSES)) / np.maximum(sizes, 1)).tolist()
        for name, chances in totals.items()
    }
    return Chart(state.position(), _situation(state), by_class, overall)


def _describe(outcome: Outcome, big_blind: float) -> str:
    if not outcome.raises:
        return outcome.kind.value
    if outcome.all_in:
        return "all-in"
    verb = "bet" if outcome.kind is Kind.BET else "raise to"
    return f"{verb} {outcome.total / big_blind:.4g} bb"


def _situation(state: GameState) -> str:
    told = [
        f"{state.position(move.seat)} {_describe(Outcome.of(move), state.big_blind)}"
        for move in state.actions
        if move.round == state.round and move.kind is not Kind.FOLD
    ]
    if state.round == Round.PREFLOP:
        return f"after {', '.join(told)}" if told else "first in"
    return f"on {format_cards(state.board)}" + (f" after {', '.join(told)}" if told else "")
