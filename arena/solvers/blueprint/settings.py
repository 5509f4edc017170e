"""Everything that decides what a training run computes."""

from dataclasses import asdict, dataclass, fields
from typing import Any, TypedDict

from arena.cards.rng import fresh_seed
from arena.errors import InputError, did_you_mean
from arena.solvers.blueprint.bet_menu import BetMenu
from arena.solvers.blueprint.clustering import CLUSTERS

_LIMITS = {"players": (2, 6), "stack": (2, 1000), "buckets": (1, CLUSTERS), "max_raises": (1, 6)}
_MULTIWAY = {"bets": "fcpa", "buckets": 16}


class Choices(TypedDict, total=False):
    """The settings that a caller names; None, like leaving one out, means its default."""

    players: int | None
    stack: float | None
    bets: str | None
    buckets: int | None
    max_raises: int | None
    linear: bool | None
    floor: bool | None
    prune: bool | None
    seed: int | None


@dataclass(frozen=True)
class Settings:
    players: int = 2
    stack: float = 100  # big blinds, for every seat
    bets: str = "default"
    buckets: int = 50
    max_raises: int = 3
    linear: bool = True
    floor: bool = False
    prune: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if type(value) is not field.type and (type(value), field.type) != (int, float):
                raise InputError(f"{field.name} cannot be {value!r}")
        for name, (least, most) in _LIMITS.items():
            if not least <= (value := getattr(self, name)) <= most:
                raise InputError(f"{name} must be from {least} to {most}, not {value}")
        if not -(2**63) <= self.seed < 2**64:
            raise InputError(f"the seed {self.seed} does not fit in 64 bits")
        if self.floor and self.prune:
            raise InputError("pruning needs negative regrets, which the floor removes; choose one")
        object.__setattr__(self, "stack", round(float(self.stack), 2))
        object.__setattr__(self, "bets", str(BetMenu(self.bets)))

    @classmethod
    def choose(cls, choices: Choices) -> "Settings":
        named = _named(choices)
        defaults: dict[str, Any] = {"seed": fresh_seed(), "prune": not named.get("floor")}
        if named.get("players", 2) != 2:
            defaults |= _MULTIWAY
        return cls(**defaults | named)

    def check_same(self, choices: Choices) -> None:
        """Refuse choices that would change a run that is under way."""
        for name, value in _named(choices).items():
            own = getattr(self, name)
            if own != (str(BetMenu(value)) if name == "bets" else value):
                raise InputError(f"it was trained with {name} {own}, not {value}")


def _named(choices: Choices) -> dict[str, Any]:
    for name in choices:
        if name not in (known := asdict(Settings())):
            raise InputError(f"there is no setting {name!r}; {did_you_mean(name, known)}")
    return {name: value for name, value in choices.items() if value is not None}
