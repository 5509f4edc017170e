"""All-ins that were paid their mean over the cards to come, as in the competition of 2017."""

from msgspec.structs import replace

from arena.game.state import GameState
from arena.histories.parsed_hand import ParsedHand, exact_sum

_TOLERANCE = 0.51  # chips; a log may round the mean to whole ones


def without_result(hand: ParsedHand) -> ParsedHand:
    return replace(hand, final_stacks=None)


def as_averaged(hand: ParsedHand, final: GameState) -> ParsedHand | None:
    """The hand with each share of the pot as a cash-out, if the shares are the players' equities.

    `final` is the hand as its cards decided it. A log's stacks are equal, so it has one pot.
    """
    from arena.cards.equity import equity  # few logs need it

    if not (hand.final_stacks and final.went_to_showdown and final.actions):
        return None
    board = final.board[: final.actions[-1].round.board_size]
    held = [final.hands[seat] for seat in final.in_hand]
    if board == final.board or not all(held):
        return None
    equities = dict(zip(final.in_hand, equity(held, board, exact=True), strict=True))
    pot, cashouts = sum(final.paid), {}
    for seat, stack in hand.final_stacks.items():
        share = exact_sum(stack, final.paid[seat], -final.starting_stacks[seat])
        if abs(share - pot * equities.get(seat, 0)) > _TOLERANCE:
            return None
        if seat in equities and share > 0:
            cashouts[seat] = share
    return replace(hand, final_stacks=None, cashouts=cashouts)
