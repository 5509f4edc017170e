"""The options that every run takes, checked and sorted before a hand is played."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from operator import index
from typing import Any, TypedDict

from arena.agents.config import AgentConfig
from arena.cards.rng import fresh_seed
from arena.errors import InputError
from arena.game.stakes import Stakes
from arena.workers.backends import check_placement
from arena.workers.job import PlayOptions


class RunOptions(TypedDict, total=False):
    """Each is the command-line flag of the same name."""

    seed: int | None
    small_blind: float
    big_blind: float
    ante: float
    min_stack_bb: float
    max_stack_bb: float
    max_raises: int | None
    chip: float
    hide_cards: bool
    strict: bool
    check: bool
    act_timeout: float | None
    concurrency: int | None
    workers: int | None
    cluster: str | None
    progress: bool


def at_least(least: int, flag: str, value: int) -> int:
    if not hasattr(value, "__index__") or value < least:
        raise InputError(f"{flag} must be a whole number from {least}, not {value!r}")
    return index(value)


def _plain(value: Any) -> Any:
    """Python's own number for one of NumPy's, which `generate` has no other need to import."""
    return value.item() if type(value).__module__ == "numpy" else value


class Setup:
    def __init__(
        self,
        configs: Sequence[AgentConfig],
        players: tuple[int, int],
        options: Mapping[str, Any],
        depths: tuple[float, float] = (100, 100),
    ) -> None:
        options = {key: _plain(value) for key, value in options.items()}
        for key in options.keys() - RunOptions.__annotations__:
            raise TypeError(f"got an unexpected keyword argument {key!r}")

        def chosen(kind: Any) -> dict[str, Any]:
            return {
                field.name: options[field.name] for field in fields(kind) if field.name in options
            }

        # One limit given alone moves the other's default out of its way.
        low = options.get("min_stack_bb", min(depths[0], options.get("max_stack_bb", depths[0])))
        table = {"min_stack_bb": low, "max_stack_bb": max(depths[1], low)} | chosen(Stakes)
        if any(config.fixed_table for config in configs):
            depth = options.get("min_stack_bb", options.get("max_stack_bb", depths[0]))
            table = {"chip": 1, "min_stack_bb": depth, "max_stack_bb": depth} | chosen(Stakes)
        self.stakes = Stakes(min_players=players[0], max_players=players[1], **table)
        self.play_options = PlayOptions(**chosen(PlayOptions))
        seed = options.get("seed")
        self.seed = fresh_seed() if seed is None else at_least(0, "--seed", seed)
        if self.seed >= 2**64:
            raise InputError(f"--seed must be below 2**64, not {seed}")
        self.workers: int | None = options.get("workers")
        self.cluster: str | None = options.get("cluster")
        check_placement(self.workers, self.cluster)
        self.progress: bool = options.get("progress", False)
        self.configs = list(configs)
        self.names = [str(config.name) for config in configs]
        for config in configs:
            try:
                config.check_stakes(self.stakes)
            except InputError as error:
                raise InputError(f"{config.name}: {error}") from None
        self.stateful = any(config.build().stateful for config in configs)

    def settings(self) -> dict[str, Any]:
        """The options that decide the result of a run with one table size."""
        table = asdict(self.stakes)
        players = {"players": table.pop("min_players"), "seed": self.seed}
        del table["max_players"]
        return players | table | {"hide_cards": self.play_options.hide_cards}
