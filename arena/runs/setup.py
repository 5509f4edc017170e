"""The options that every run takes, checked and sorted before a hand is played."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, replace
from typing import Any, TypedDict

from arena._util.numbers import MAX_SEED, real_number, switch, whole_number
from arena.agents.config import AgentConfig
from arena.agents.folding import FoldingAgent
from arena.cards.rng import fresh_seed
from arena.display.console import note
from arena.errors import InputError, InputTypeError
from arena.game.stakes import MAX_SEATS, Stakes
from arena.runs.isolating import isolates, long_seed
from arena.runs.stretches import Stretches
from arena.workers.backends import check_placement
from arena.workers.job import PlayOptions

MAX_STRETCH = 1_000_000
USUAL_PLAYERS = 3  # at a cash table, if the field has as many


class SharedOptions(TypedDict, total=False):
    """Each is the command-line flag of the same name."""

    seed: int | None
    small_blind: float
    big_blind: float
    ante: float
    big_blind_ante: float | None
    straddle: float | None
    rake_percent: float | None
    rake_cap: float | None
    min_stack_bb: float
    max_stack_bb: float
    max_raises: int | None
    chip: float
    stretch: int | None
    act_timeout: float | None
    concurrency: int | None
    workers: int | None
    cluster: str | None
    progress: bool


class RunOptions(SharedOptions, total=False):
    """With those that a league does not take."""

    hide_cards: bool
    strict: bool
    check: bool


class IsolatedRunOptions(RunOptions, total=False):
    """For a run that loads its field with `isolating.reader_for`."""

    isolate: bool
    sandbox: str | None
    max_memory: int | None


def _checked(key: str, value: Any, options: type) -> Any:
    """The option as a plain value of the type that `options` gives it."""
    kind, flag = options.__annotations__.get(key), f"--{key.replace('_', '-')}"
    if kind is None:
        raise TypeError(f"got an unexpected keyword argument {key!r}")
    if value is None and isinstance(None, kind):
        return None
    if issubclass(float, kind):
        return real_number(flag, value)
    if issubclass(int, kind):
        return whole_number(flag, value)
    if kind is bool:
        return switch(flag, value)
    if not isinstance(value, str):
        raise InputTypeError(f"{flag} must be text, not {value!r:.60}")
    return value


def table_size(players: int | None, agents: int, usual: int, kind: str) -> int:
    """The seats of a table at which no agent sits twice. `kind` names the run in a message."""
    if agents < 2:
        raise InputError(f"a {kind} needs at least two agents, not {agents}")
    if players is None:
        return min(agents, usual)
    if (players := whole_number("--players", players, 2, MAX_SEATS)) > agents:
        raise InputError(f"--players is {players}, but the field has only {agents} agents")
    return players


class Setup:
    def __init__(
        self,
        configs: Sequence[AgentConfig],
        players: tuple[int, int],
        options: Mapping[str, Any],
        depths: tuple[float, float] = (100, 100),
        *,
        may_isolate: bool = False,
    ) -> None:
        allowed = IsolatedRunOptions if may_isolate else RunOptions
        options = {key: _checked(key, value, allowed) for key, value in options.items()}
        self.isolates = isolates(options)
        if self.isolates:
            seed = options.get("seed")
            options |= {"hide_cards": True, "seed": long_seed() if seed is None else seed}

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
        self.seed = fresh_seed() if seed is None else whole_number("--seed", seed, 0, MAX_SEED)
        self.workers: int | None = options.get("workers")
        self.cluster: str | None = options.get("cluster")
        check_placement(self.workers, self.cluster)
        self.progress: bool = options.get("progress", False)
        self.configs = list(configs)
        self.names = [str(config.name) for config in configs]
        for config in configs:
            limit, cap = config.raise_limit(players[1]), self.stakes.max_raises
            if limit is not None and (cap is None or cap > limit):
                self.stakes = replace(self.stakes, max_raises=limit)
                note(f"raises are capped at {limit} per street: {config.name} cannot be told more")
        for config in configs:
            try:
                config.check_stakes(self.stakes)
            except InputError as error:
                raise InputError(f"{config.name}: {error}") from None
        self.stateful: list[int] = []  # this and the next two hold the numbers of agents
        self.always_folding: list[int] = []
        self.stating_range: list[int] = []
        self.seeing_all_cards: list[str] = []
        for number, config in enumerate(configs):
            agent = config.build()
            if agent.sees_all_cards:
                if options.get("hide_cards"):
                    raise InputError(
                        f"{config.name} reads every seat's cards; it cannot play with --hide-cards"
                    )
                self.seeing_all_cards.append(str(config.name))
            self.stateful += [number] * bool(agent.stateful)
            self.always_folding += [number] * (type(agent) is FoldingAgent)
            # Not `HasRangeStrategy`, which imports NumPy. A class may set the method to None.
            self.stating_range += [number] * callable(getattr(agent, "range_strategy", None))
        self._stretch = options.get("stretch")
        if self._stretch is not None:
            whole_number("--stretch", self._stretch, 1, MAX_STRETCH)
            if not self.stateful:
                note("--stretch has no effect, as no agent is stateful")

    def notices_of_open_cards(self) -> list[str]:
        if not self.play_options.hide_cards:
            return ["Every agent sees all cards (--open-cards)."]
        return [f"{name} sees all cards." for name in self.seeing_all_cards]

    def stretches(self, default: Stretches) -> Stretches | None:
        """How long an instance of a stateful agent lives, or None if there is no such agent."""
        if not self.stateful:
            return None
        return default if self._stretch is None else Stretches([self._stretch])

    def settings(self) -> dict[str, Any]:
        """The options that decide the result of a run with one table size."""
        table = asdict(self.stakes)
        players = {"players": table.pop("min_players"), "seed": self.seed}
        del table["max_players"]
        isolation = {"isolate": True} if self.isolates else {}  # it changes bots' random streams
        return players | table | {"hide_cards": self.play_options.hide_cards} | isolation
