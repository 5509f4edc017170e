"""Everything that decides what a training run computes."""

from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple, TypedDict

from arena.cards.rng import fresh_seed
from arena.errors import InputError, did_you_mean
from arena.game.bet_menu import BetMenu
from arena.game.records import STREET_NAMES
from arena.solvers.blueprint.cards.clustering import CLUSTERS

PUSH_FOLD = "pushfold"
SITUATION_MAX_RAISES = 4

_LIMITS = {
    "players": (2, 6),
    "stack": (2, 1000),
    "buckets": (1, CLUSTERS),
    "max_raises": (1, 6),
    "abstraction": (1, 3),
}
_MOST_SIZES = 9


class _Presets(NamedTuple):
    fixed: dict[str, Any]  # settings that the abstraction decides itself
    multiway: dict[str, Any]  # defaults with more than two players


_PRESETS = {  # by abstraction
    1: _Presets(fixed={}, multiway={"bets": "fcpa", "buckets": 16}),
    2: _Presets(fixed={"bets": "default", "max_raises": SITUATION_MAX_RAISES}, multiway={}),
    3: _Presets(fixed={"bets": "default", "max_raises": SITUATION_MAX_RAISES}, multiway={}),
}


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
    abstraction: int | None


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
    abstraction: int = 1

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
        if "bets" not in _PRESETS[self.abstraction].fixed:
            object.__setattr__(self, "bets", _spell_bets(self.bets))

    @property
    def menu(self) -> BetMenu:
        return BetMenu("allin" if self.bets == PUSH_FOLD else self.bets)

    def saved(self) -> dict[str, Any]:
        """As a file's header has them. Files of abstraction 1 do not name it."""
        named = asdict(self)
        if self.abstraction == 1:
            del named["abstraction"]
        return named

    @classmethod
    def choose(cls, choices: Choices) -> "Settings":
        named = _named(choices)
        defaults: dict[str, Any] = {"seed": fresh_seed(), "prune": not named.get("floor")}
        abstraction = cls(abstraction=named.get("abstraction", 1)).abstraction  # now checked
        _refuse_fixed(abstraction, named)
        defaults |= _PRESETS[abstraction].fixed
        if named.get("players", 2) != 2:
            defaults |= _PRESETS[abstraction].multiway
        return cls(**defaults | named)

    def check_same(self, choices: Choices) -> None:
        """Refuse choices that would change a run that is under way."""
        _refuse_fixed(self.abstraction, _named(choices))
        for name, value in _named(choices).items():
            own = getattr(self, name)
            if own != (_spell_bets(value) if name == "bets" else value):
                raise InputError(f"it was trained with {name} {own}, not {value}")


def _spell_bets(text: str) -> str:
    """One spelling for all texts that mean the same."""
    if isinstance(text, str) and text.strip().lower() == PUSH_FOLD:
        return PUSH_FOLD
    menu = BetMenu(text)
    for sizes in map(menu.on_street, range(len(STREET_NAMES))):
        if max(sum(s.as_bet for s in sizes), sum(s.as_raise for s in sizes)) > _MOST_SIZES:
            raise InputError(f"a street takes at most {_MOST_SIZES} bet sizes and as many raises")
    return str(menu)


def _refuse_fixed(abstraction: int, named: dict[str, Any]) -> None:
    for name in _PRESETS[abstraction].fixed:
        if name in named:
            raise InputError(
                f"abstraction {abstraction} has its own betting; {name} is for abstraction 1"
            )


def _named(choices: Choices) -> dict[str, Any]:
    for name in choices:
        if name not in (known := asdict(Settings())):
            raise InputError(f"there is no setting {name!r}; {did_you_mean(name, known)}")
    return {name: value for name, value in choices.items() if value is not None}
