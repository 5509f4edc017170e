"""Plays a hand with the invariants armed."""

from arena import (
    GameState,
    Historian,
    HoldemSimulation,
    assert_valid_game_state,
    assert_valid_hand_history,
)
from arena.histories.finished_hand import FinishedHand
from arena.histories.formats import WRITERS, encode


class Inspector(Historian):
    def __init__(self, start):
        self.start, self.last = start, None

    async def record_action(self, hand_id, state, event):
        if state is not self.last:  # several events may share one state
            assert_valid_game_state(state, self.start)
        self.last = state


def play_checked(start, agents, **options) -> GameState:
    hand = HoldemSimulation(start, agents, historians=[Inspector(start)], strict=True, **options)
    try:
        hand.run().send(None)  # these agents never wait, and an event loop would cost more
    except StopIteration as stop:
        final = stop.value
    else:
        raise AssertionError("the hand was suspended")
    if final._posts is None:
        played = FinishedHand(final, [agent.name for agent in agents], "1")
        for format in WRITERS:
            assert_valid_hand_history(encode(played, format), final)
    return final
