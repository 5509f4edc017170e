"""A decision in words, and the shape of the answer that is asked for."""

from typing import Any

from arena.game.actions import Bet, Call, Fold
from arena.game.records import Kind, Move
from arena.game.state import GameState

DEFAULT_PROMPT = (
    "You are an expert at no-limit Texas hold'em. Choose the action that wins the most in the "
    "long run. Cards are written as rank and suit: As is the ace of spades, Td the ten of diamonds."
)
ANSWER_FORMAT = (
    'Answer with one JSON object: {"reasoning": a sentence or two, "action": one legal action, '
    '"amount": for a bet or raise, your total bet on this street, and otherwise null}.'
)


def describe(state: GameState) -> str:
    """All that the seat may know. Seats go by position, as a rival chooses its own name."""
    stacks = (f"{state.position(seat)} {number(state.stacks[seat])}" for seat in state.in_hand)
    return "\n".join(
        [
            *_table_lines(state),
            *_history_lines(state),
            f"Chips left, of those still in the hand: {', '.join(stacks)}.",
            f"You are {state.position()} and hold {' '.join(map(str, state.hole_cards))}.",
            f"The board is {' '.join(map(str, state.board)) or 'not dealt yet'}.",
            f"The pot is {number(state.pot)}, and it costs {number(state.to_call)} to stay in.",
            legal_actions_line(state),
            ANSWER_FORMAT,
        ]
    )


def number(amount: float) -> str:
    return f"{amount:.15g}"


def _table_lines(state: GameState) -> list[str]:
    rules, blinds = state.rules, f"{number(state.small_blind)}/{number(state.big_blind)}"
    lines = [f"{len(state.dealt_in)} players, blinds {blinds}."]
    if len(state.dealt_in) == 2:
        lines.append("SB has the button, and acts last after the flop.")
    if state.tournament:
        prizes = ", ".join(map(number, state.tournament.payouts))
        lines.append(f"This is a tournament whose prizes, first place first, are {prizes}.")
    if rules.rake_percent:
        cap = "" if rules.rake_cap is None else f", at most {number(rules.rake_cap)},"
        lines.append(f"The house takes {rules.rake_percent:g}%{cap} of a pot that sees the flop.")
    return lines


def _history_lines(state: GameState) -> list[str]:
    streets: dict[int, list[str]] = {}
    for move in state.moves:
        said = f"{state.position(move.seat)} {_in_words(move)}"
        streets.setdefault(move.round.street, []).append(said)
    names = ("Preflop", "Flop", "Turn", "River")
    return [f"{names[street]}: {', '.join(moves)}." for street, moves in streets.items()]


def _in_words(move: Move) -> str:
    if move.kind.is_forced:
        words = f"posts {move.kind.replace('_', ' ')} {number(move.amount)}"
    elif move.kind is Kind.RAISE:
        words = f"raises to {number(move.total)}"
    elif move.kind is Kind.RETURN:
        words = f"takes back {number(move.amount)}"
    elif move.amount:
        words = f"{move.kind}s {number(move.amount)}"
    else:
        words = f"{move.kind}s"
    return f"{words} (all in)" if move.all_in else words


def legal_words(state: GameState) -> list[str]:
    words = []
    for action in state.legal_actions:
        match action:
            case Fold():
                words.append("fold")
            case Call():
                words.append("call" if state.to_call else "check")
            case Bet():
                words.append("raise" if state.current_bet else "bet")
            case _:
                words.append("all_in")
    return words


def legal_actions_line(state: GameState) -> str:
    choices = []
    for word in legal_words(state):
        if word in ("bet", "raise"):
            word += f" (amount from {number(state.min_bet)} to {number(state.max_bet)})"
        choices.append(word)
    return f"Legal actions: {', '.join(choices)}."


def response_format(state: GameState) -> dict[str, Any]:
    """The reasoning comes first, so that the model writes it before it chooses."""
    properties = {
        "reasoning": {"type": "string"},
        "action": {"type": "string", "enum": legal_words(state)},
        "amount": {"type": ["number", "null"]},
    }
    schema = {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
    return {
        "type": "json_schema",
        "json_schema": {"name": "poker_action", "strict": True, "schema": schema},
    }
