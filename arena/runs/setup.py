"""A run's field, tables and way of playing, checked before a hand is played."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from arena._util.options import Options, options_among
from arena.agents.config import AgentConfig, table_sizes_of
from arena.agents.folding import FoldingAgent
from arena.cards.rng import fresh_seed
from arena.display.console import note
from arena.errors import InputError
from arena.game.own_table import OwnTable
from arena.game.stakes import USUAL_DEPTH, Stakes
from arena.game.table_options import TableOptions
from arena.runs.isolating import isolates, long_seed
from arena.runs.options import FieldRunOptions, StretchOptions
from arena.runs.stretches import Stretches
from arena.simulation.agent import Agent
from arena.workers.job import PlayOptions

USUAL_PLAYERS = 3  # at a cash table, if the field has as many


class TableRefusedError(InputError):
    """An agent cannot play at a run's tables, though it might at others."""


class _SetupOptions(FieldRunOptions, StretchOptions, total=False):
    """What a setup reads. A run that does not take one of them has its default."""


def table_size(players: int | None, agents: int, usual: int, kind: str) -> int:
    """The seats of a table at which no agent sits twice. `kind` names the run in a message."""
    if agents < 2:
        raise InputError(f"a {kind} needs at least two agents, not {agents}")
    if players is None:
        return min(agents, usual)
    if players > agents:
        raise InputError(f"--players is {players}, but the field has only {agents} agents")
    return players


def own_table_of(configs: Sequence[AgentConfig]) -> OwnTable | None:
    """The table of the first agent that can play only one."""
    return next(filter(None, (config.own_table() for config in configs)), None)


def at_own_table(table: OwnTable | None, options: Options, given: Mapping[str, Any]) -> Options:
    """The options, with the table's values in place of the defaults. What was `given` stays."""
    if table is None:
        return options
    chosen = {
        keyword: value
        for keyword, value in table.options().items()
        if keyword in options and given.get(keyword) is None
    }
    if "max_raises" in given:  # there, None is a choice: no cap
        chosen.pop("max_raises", None)
    if given.keys().isdisjoint(table.options().keys() - {"players"}):
        note(f"playing at the table that a bot was written for: {table}")
    return cast(Options, {**options, **chosen})


class Setup:
    def __init__(
        self,
        configs: Sequence[AgentConfig],
        players: int,
        options: Mapping[str, Any],
        *,
        fewest_players: int | None = None,
        deepest_stack: float = USUAL_DEPTH,
    ) -> None:
        """`deepest_stack` is the default of --max-stack-bb."""
        chosen = options_among(_SetupOptions, options)
        self.configs = list(configs)
        self.names = [str(config.name) for config in configs]
        self.isolates = isolates(chosen)
        self.workers, self.cluster = chosen["workers"], chosen["cluster"]
        self.progress, self.max_requests = chosen["progress"], chosen["max_requests"]
        if self.workers is not None and self.cluster is not None:
            raise InputError(
                "--workers cannot be combined with --cluster, whose own workers are used"
            )
        if self.isolates and chosen["hide_cards"] is False:
            raise InputError("an isolated bot sees only its own cards; leave out --open-cards")

        if chosen["seed"] is not None:
            self.seed = chosen["seed"]
        else:
            self.seed = long_seed() if self.isolates else fresh_seed()
        self.play_options = PlayOptions(
            hide_cards=chosen["hide_cards"] is not False,
            strict=chosen["strict"],
            check=chosen["check"],
            act_timeout=chosen["act_timeout"],
            concurrency=chosen["concurrency"],
        )
        self.stakes = Stakes(
            min_players=fewest_players or players,
            max_players=players,
            table=_table_for(self.configs, players, options, deepest_stack),
        )

        self.stateful: list[int] = []  # this and the next two hold the numbers of agents
        self.always_folding: list[int] = []
        self.stating_range: list[int] = []
        self.seeing_all_cards: list[str] = []
        for number, config in enumerate(configs):
            agent = config.build()
            check_table(config, agent, self.stakes)
            self._note_traits(number, agent)
        if self.seeing_all_cards and (chosen["hide_cards"] or self.isolates):
            raise InputError(
                f"{self.seeing_all_cards[0]} reads every seat's cards (it declares "
                "sees_all_cards), so it cannot play where they are hidden from all: in a rating, "
                "against a best response, with --isolate or with --hide-cards"
            )
        self._stretch = chosen["stretch"]
        if self._stretch is not None and not self.stateful:
            note("--stretch has no effect, as no agent is stateful")

    def _note_traits(self, number: int, agent: Agent) -> None:
        if agent.stateful:
            self.stateful.append(number)
        if type(agent) is FoldingAgent:
            self.always_folding.append(number)
        # Not `HasRangeStrategy`, which imports NumPy. A class may set the method to None.
        if callable(getattr(agent, "range_strategy", None)):
            self.stating_range.append(number)
        if agent.sees_all_cards:
            self.seeing_all_cards.append(self.names[number])

    @property
    def open_cards(self) -> bool:
        return not self.play_options.hide_cards

    def notices_of_open_cards(self) -> list[str]:
        if self.open_cards:
            return ["Every agent sees all cards (--open-cards)."]
        return [f"{name} sees all cards." for name in self.seeing_all_cards]

    def stretches(self, default: Stretches) -> Stretches | None:
        """How long an instance of a stateful agent lives, or None if there is no such agent."""
        if not self.stateful:
            return None
        return default if self._stretch is None else Stretches([self._stretch])

    def settings(self) -> dict[str, Any]:
        """The options that decide the result of a run with one table size."""
        settings = {
            "players": self.stakes.max_players,
            "seed": self.seed,
            **self.stakes.settings(),
            "hide_cards": self.play_options.hide_cards,
        }
        if self.isolates:  # it changes bots' random streams
            settings["isolate"] = True
        return settings


def check_table(config: AgentConfig, agent: Agent, stakes: Stakes) -> None:
    """Refuse tables that the agent's config cannot play, or whose size it does not declare."""
    try:
        sizes = table_sizes_of(agent)
    except InputError as error:
        raise InputError(f"{config.name}: {error}") from None
    for seats in range(stakes.min_players, stakes.max_players + 1):
        if sizes is not None and seats not in sizes:
            raise TableRefusedError(
                f"{config.name} plays only at tables of {', '.join(map(str, sizes))} seats "
                f"(its table_sizes), and this run has tables of {seats}"
            )
    try:
        config.check_stakes(stakes)
    except InputError as error:
        raise TableRefusedError(f"{config.name}: {error}") from None


def _table_for(
    configs: list[AgentConfig], players: int, options: Mapping[str, Any], deepest_stack: float
) -> TableOptions:
    """The table's options, with the defaults that depend on the field or on each other."""
    if own := own_table_of(configs):  # for a run that has no options for its table
        options = {**own.options(), **options}
    table = options_among(TableOptions, options)
    shortest, deepest = table["min_stack_bb"], table["max_stack_bb"]
    if any(config.fixed_table for config in configs):
        table["min_stack_bb"] = shortest or deepest or USUAL_DEPTH
        table["max_stack_bb"] = deepest or shortest or USUAL_DEPTH
        if table["chip"] is None:
            table["chip"] = 1
    else:  # one limit given alone moves the other's default out of its way
        table["min_stack_bb"] = shortest or min(USUAL_DEPTH, deepest or USUAL_DEPTH)
        table["max_stack_bb"] = deepest or max(deepest_stack, shortest or deepest_stack)
    for config in configs:
        limit, cap = config.raise_limit(players), table["max_raises"]
        if limit is not None and (cap is None or cap > limit):
            table["max_raises"] = limit
            note(f"raises are capped at {limit} per street: {config.name} cannot be told more")
    return table
