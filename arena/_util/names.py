"""Agents' names, kept distinct."""

import unicodedata
from collections.abc import Iterable
from itertools import count


def unique_names(names: Iterable[str]) -> list[str]:
    """Number the second and later bearers of one name: "Bot", "Bot (2)"."""
    result = [unicodedata.normalize("NFC", name) for name in names]
    taken = set(result)
    if len(taken) < len(result):
        for index, name in enumerate(result):
            if name in result[:index]:
                result[index] = next(new for n in count(2) if (new := f"{name} ({n})") not in taken)
                taken.add(result[index])
    return result
