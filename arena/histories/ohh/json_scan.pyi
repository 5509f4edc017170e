MAX_DEPTH: int
UNFINISHED: int
INTERRUPTED: int
TOO_DEEP: int

def object_end(data: bytes, start: int) -> int:
    """The index after the object that opens at `start`, or one of the negative reasons above.

    An object is INTERRUPTED by a line break inside a string, or by the start of another hand.
    """
