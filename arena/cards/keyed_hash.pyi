HTTP_SEED: int

def keyed_hash(secret: int, purpose: int, message: int) -> int:
    """64 bits that tell nothing of `secret`. `secret` and `purpose` are the key's two halves."""
