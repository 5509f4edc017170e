"""Each module's `check(data)` raises if those bytes show a fault. None of them needs Atheris."""

NAMES = ("play", "reader", "phh", "pokerstars", "acpc", "config", "cards", "tables")
