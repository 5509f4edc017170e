"""What can go wrong between a question and its answer. It does not import `openai`."""

from arena.errors import RunError


class NoAnswerError(Exception):
    """A decision that is lost to a time-out or to the server."""


class UnusableModelError(RunError):
    """The server works, but not for this config. In a league, only that entry is at fault."""

    def __init__(self, agent: str, cause: str) -> None:
        super().__init__(agent, cause)
        self.agent, self.cause = agent, cause

    def __str__(self) -> str:
        return f"{self.agent} {self.cause}"
