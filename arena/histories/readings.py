"""What a history leaves in doubt, when it gives no pots to check a reading against."""

from arena.game.state import GameState
from arena.histories.parsed_hand import ParsedHand
from arena.histories.steps import Steps


def is_rake_in_doubt(hand: ParsedHand) -> bool:
    """Whether what looks like rake may instead be a post that was dead and not live.

    The reading that needs the least rake is then the likeliest.
    """
    opening = hand.streets[0].actions
    return hand.pots is None and any(each.action == "Post Extra Blind" for each in opening)


def has_open_showdown(steps: Steps, final: GameState) -> bool:
    """Whether the record stops before a player with unknown cards has shown or mucked them."""
    answered = {
        steps.seat(each.player_id)
        for street in steps.hand.streets
        for each in street.actions
        if each.action in ("Shows Cards", "Mucks Cards") and each.player_id is not None
    }
    waiting = [seat for seat in final.in_hand if seat not in answered]
    is_last_left = len(waiting) == 1 and final.winnings[waiting[0]] > 0
    return not is_last_left and not all(final.hands[seat] for seat in waiting)
