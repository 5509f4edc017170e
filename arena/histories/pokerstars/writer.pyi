from arena.histories.finished_hand import FinishedHand

HAND_END: bytes

def encode(finished: FinishedHand) -> bytes:
    """The hand's lines in UTF-8, and three blank ones."""
