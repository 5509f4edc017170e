"""What holds in every state of every hand, worked out without the code that pays the pots."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain

from arena.cards.card import Card
from arena.cards.evaluator import evaluate
from arena.errors import RunError
from arena.game.records import Kind, Move, Round
from arena.game.state import GameState

_BOARD_SIZES = {
    Round.DEAL_FLOP: (0, 1, 2, 3),
    Round.FLOP: (3,),
    Round.DEAL_TURN: (3, 4),
    Round.TURN: (4,),
    Round.DEAL_RIVER: (4, 5),
    Round.RIVER: (5,),
    Round.SHOWDOWN: (5,),
}


class InvariantError(RunError, AssertionError):
    """A state or a hand history that no correct game can produce."""


def assert_valid_game_state(state: GameState, start: GameState | None = None) -> None:
    """Raise InvariantError if the chips, the cards, the turn or the awards are impossible.

    With `start`, an earlier state of the same hand, every chip is also traced back to it.
    """
    moves = state.moves
    paid, won = _in_chips(state, state.paid), _in_chips(state, state.winnings)
    folded = {move.seat for move in moves if move.kind is Kind.FOLD}
    problem = (
        _chips_problem(state, start or state, paid, won)
        or _moves_problem(state, moves, paid)
        or _cards_problem(state, moves)
        or _turn_problem(state, folded)
        or _rake_problem(state, paid)
        or _awards_problem(state, moves, folded, paid, won)
    )
    if problem:
        raise InvariantError(f"{problem}, in {state!r}")


def _in_chips(state: GameState, amounts: Iterable[float]) -> list[int]:
    chip = state.chip
    return [round(amount / chip) for amount in amounts]


def _chips_problem(
    state: GameState, start: GameState, paid: list[int], won: list[int]
) -> str | None:
    stacks, began = _in_chips(state, state.stacks), _in_chips(state, start.starting_stacks)
    pot, rake, house = _in_chips(state, [state.pot, state.rake, state.house_chips])
    if min(*stacks, *paid, *won, pot, rake) < 0:
        return "an amount is negative"
    if (held := sum(stacks) + pot + rake - house) != sum(began):
        return f"the table holds {held} chips but began with {sum(began)}"
    if pot and state.is_complete:
        return f"{sum(paid)} chips went in but {sum(won)} were paid out"
    for seat, stack in enumerate(stacks):
        if stack != began[seat] - paid[seat] + won[seat]:
            return f"the stack of seat {seat} does not follow from what it paid and won"
    return None


def _moves_problem(state: GameState, moves: tuple[Move, ...], paid: list[int]) -> str | None:
    moved, folded, chip = [0] * state.seats, set(), state.chip
    for move in moves:
        if move.seat in folded:
            return f"seat {move.seat} moved after it had folded"
        if move.kind is Kind.FOLD:
            folded.add(move.seat)
        moved[move.seat] += round(move.amount / chip) * (-1 if move.kind is Kind.RETURN else 1)
    return None if moved == paid else f"the moves add up to {moved} chips but the seats paid {paid}"


def _cards_problem(state: GameState, moves: tuple[Move, ...]) -> str | None:
    cards = [*chain(state.board, *state.hands)]
    for other in state.boards[1:]:  # its first cards may be the first board's
        cards += [card for card, first in zip(other, state.board, strict=True) if card != first]
    if len(set(cards)) < len(cards):
        return f"the card {max(cards, key=cards.count)} is dealt twice"
    reached = state.round
    if reached is Round.COMPLETE:
        reached = Round.SHOWDOWN if len(state.in_hand) > 1 else moves[-1].round
    if len(state.board) not in _BOARD_SIZES.get(reached, (0,)):
        return f"a board of {len(state.board)} cards does not fit the round {reached}"
    return None


def _turn_problem(state: GameState, folded: set[int]) -> str | None:
    if not state.in_hand or set(state.in_hand) != set(state.dealt_in) - folded:
        return "the seats in the hand are not those that have yet to fold"
    seat = state.to_act
    if seat is None:
        return None
    # A record gives an all-in seat the turn in which it folds by a dead blind of nothing.
    may_fold_all_in = state._posts is not None and (seat, Kind.DEAD_BLIND, 0) in state._posts[0]
    if seat in folded or not (state.stacks[seat] or may_fold_all_in):
        return f"seat {seat} is to act but has folded or has no chips"
    return None


def _rake_problem(state: GameState, paid: list[int]) -> str | None:
    if not state.rake and not (state.is_complete and state.board):
        return None
    rules, due = state.rules, 0
    rake, house, cap = _in_chips(state, [state.rake, state.house_chips, rules.rake_cap or 0])
    if state.board:
        due = (sum(paid) + house) * Fraction(repr(rules.rake_percent)) // 100
        due = min(due, cap or due)
    return None if rake == due else f"the rake is {rake} chips but should be {due}"


def _awards_problem(
    state: GameState, moves: tuple[Move, ...], folded: set[int], paid: list[int], won: list[int]
) -> str | None:
    winners = [seat for seat, chips in enumerate(won) if chips]
    if not winners:
        return None
    # Dead money goes whole into the main pot, and gives its payer no claim on the others.
    levels, chip = paid.copy(), state.chip
    for move in moves:
        if move.kind.is_dead:
            levels[move.seat] -= round(move.amount / chip)
    dead = sum(paid) - sum(levels) + round(state.house_chips / chip)
    highest = max(levels[seat] for seat in state.in_hand)
    for seat in winners:
        if seat in folded:
            return f"seat {seat} folded but was awarded chips"
        # Those who paid no more than this seat cannot win more than it covered, even together.
        covered = dead + sum(min(other, levels[seat]) for other in levels)
        taken = sum(won[other] for other in winners if levels[other] <= levels[seat])
        if taken > covered and levels[seat] < highest:
            return f"seat {seat} covered {covered} chips but {taken} were awarded at its level"
    if not state.went_to_showdown:
        return None
    for seat in winners:
        rivals = [_better_hand(state, board, seat, levels) for board in state.boards]
        if None not in rivals:
            return f"seat {seat} was awarded chips that the better hand of seat {rivals[0]} covered"
    return None


def _better_hand(
    state: GameState, board: tuple[Card, ...], seat: int, levels: list[int]
) -> int | None:
    """A seat that beats this one on the board, and paid as much."""
    hands = state.hands
    if not hands[seat]:
        return None
    own = evaluate(hands[seat] + board)
    rivals = (rival for rival in state.in_hand if hands[rival] and levels[rival] >= levels[seat])
    return next((rival for rival in rivals if evaluate(hands[rival] + board) > own), None)
