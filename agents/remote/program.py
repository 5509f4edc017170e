"""What the configs of bots that are programs have in common."""

from typing import ClassVar, Self

from pydantic import PrivateAttr

from arena.agents.config import AgentConfig
from arena.confinement.policy import Policy


class ProgramConfig(AgentConfig):
    """The arena deals to a program, which it must start with `start_program` and `_policy`."""

    is_remote: ClassVar[bool] = True

    _policy: Policy | None = PrivateAttr(None)

    system_files: ClassVar[tuple[str, ...]] = ()
    """Those that the program must be able to read, besides what every confined bot can."""

    @property
    def build_seconds(self) -> float:
        """How much longer than another bot it may take to load, because it must be compiled."""
        return 0

    def confined_by(self, policy: Policy) -> Self:
        config = self.model_copy()
        config._policy = policy
        return config
