from typing import Any

def decode(data: bytes) -> tuple[Any, Any, Any]:
    """The table, its recorded posts or None, and the arguments of `GameState._replayed`."""
