def count_hands(encoded: bytes, hand_end: bytes) -> int:
    """`hand_end` is two or more line feeds."""
