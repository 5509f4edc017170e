"""Remembers which hands have been read, in about nine bytes each."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from functools import partial

_BUCKET_SHIFT = 52  # 4,096 sorted arrays keep each insertion short


class SeenKeys:
    """A set of 64-bit keys. 0 stands for no key, and is never in it."""

    def __init__(self) -> None:
        self._buckets: dict[int, array[int]] = defaultdict(partial(array, "Q"))

    def __contains__(self, key: int) -> bool:
        bucket = self._buckets[key >> _BUCKET_SHIFT]
        at = bisect_left(bucket, key)
        return at < len(bucket) and bucket[at] == key

    def add(self, key: int) -> bool:
        """Return whether the key is new."""
        bucket = self._buckets[key >> _BUCKET_SHIFT]
        at = bisect_left(bucket, key)
        if at < len(bucket) and bucket[at] == key:
            return False
        if key:
            bucket.insert(at, key)
        return True
