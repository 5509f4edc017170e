"""`chart`: what an agent does with each of the 169 starting hands, in some spots."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from arena._util.options import checked_options
from arena.agents.loading.field import Source, load_config
from arena.cards.card import parse_cards
from arena.cards.ranges import parse_weights
from arena.cards.rng import Rng
from arena.display.plots import reserve_plot
from arena.errors import InputError, did_you_mean
from arena.game.state import GameState
from arena.runs.chart.job import Chart, ChartJob
from arena.runs.chart.options import ChartOptions
from arena.runs.chart.result import Charts
from arena.runs.chart.spots import first_in_spots, spot_after
from arena.runs.run import Run
from arena.runs.setup import Setup
from arena.runs.trained_table import trained_table
from arena.workers.chunks import in_order

USUAL_PLAYERS = 6


class ChartRun(Run[Charts]):
    def __init__(self, agent: Source, given: Mapping[str, Any], held: ExitStack) -> None:
        self._options = options = checked_options(ChartOptions, given)
        config = load_config(agent)
        usual = trained_table(config, USUAL_PLAYERS)
        self._stack = options["stack"] or usual.stack
        table = {"min_stack_bb": self._stack, "max_stack_bb": self._stack}
        setup = Setup([config], options["players"] or usual.players, {**options, **table})
        super().__init__(setup)
        if setup.seeing_all_cards:
            raise InputError(
                f"{config.name} reads every seat's cards (it declares sees_all_cards), so its own "
                "hand does not decide its play"
            )
        first_state = setup.stakes.draw(Rng())
        self._spots = _spots(first_state, options["position"], options["after"], options["board"])
        weights = parse_weights(options["hand"] or "random")
        self.job = ChartJob(config, setup.play_options, weights, options["probes"], setup.seed)
        self._charts: list[Chart] = []
        self._plot = None if options["plot"] is None else Path(options["plot"])
        held.enter_context(reserve_plot(self._plot, options["force"], self.inputs))

    def work(self) -> None:
        with self.playing(self.job, len(self._spots), unit="spots") as backend:
            for played in in_order(backend, enumerate(self._spots)):
                self._charts.append(played.result)
                self.on_chunk(played, 1)
        if self._plot is not None:
            self.result().save_plot(self._plot)

    def result(self) -> Charts:
        return Charts(
            name=self.setup.names[0],
            players=self.setup.stakes.max_players,
            stack=self._stack,
            seed=self.setup.seed,
            hand=self._options["hand"],
            spots=self._charts,
        )


def _spots(
    table: GameState, position: str | None, after: str | None, board: str | None
) -> list[GameState]:
    if after is None and board:
        raise InputError("--board needs --after, with the actions that lead to the spot")
    if after is None:
        spots = first_in_spots(table)
    else:
        spots = [spot_after(table, after, parse_cards(board or ""))]
    if position is None:
        return spots
    wanted = "SB" if table.seats == 2 and position.upper() == "BTN" else position.upper()
    if chosen := [spot for spot in spots if spot.position() == wanted]:
        return chosen
    names = {spot.position().lower() for spot in spots}
    raise InputError(f"{position!r} is not a position to act here; {did_you_mean(position, names)}")
