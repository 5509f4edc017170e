"""The memory through which a supervisor sees whose code its worker is running.

A DecisionTimer writes two words there: a mark, and how often it has entered an agent's code.
The mark is the agent's number as it plays, and below NOBODY as it loads, which may take long.
"""

HEARTBEAT_BYTES = 16
NOBODY = -1
_FIRST_LOADING = NOBODY - 1


def loading(agent: int) -> int:
    """The mark for an agent that is loading."""
    return _FIRST_LOADING - agent


def running_agent(heartbeat: memoryview) -> int | None:
    mark = heartbeat[0]
    if mark == NOBODY:
        return None
    return mark if mark > NOBODY else _FIRST_LOADING - mark
