"""`chart`: what an agent does with each of the 169 starting hands, in some spots."""

from collections.abc import Mapping
from typing import Any

from arena._util.numbers import whole_number
from arena.agents.loading.field import Source, load_config
from arena.cards.card import parse_cards
from arena.cards.ranges import parse_weights
from arena.cards.rng import Rng
from arena.errors import InputError, did_you_mean
from arena.game.state import GameState
from arena.runs.chart.job import Chart, ChartJob
from arena.runs.chart.spots import first_in_spots, spot_after
from arena.runs.run import Run
from arena.runs.setup import Setup
from arena.runs.trained_table import trained_table
from arena.workers.chunks import in_order


class ChartRun(Run[list[Chart]]):
    def __init__(
        self,
        agent: Source,
        options: Mapping[str, Any],
        *,
        players: int | None = None,
        stack: float | None = None,
        position: str | None = None,
        after: str | None = None,
        board: str = "",
        hands: str | None = None,
        samples: int = 100,
    ) -> None:
        config = load_config(agent)
        usual_players, usual_stack = trained_table(config) or (6, 100)
        self.players = usual_players if players is None else players
        self.stack = usual_stack if stack is None else stack
        table = {"min_stack_bb": self.stack, "max_stack_bb": self.stack}
        setup = Setup([config], (self.players, self.players), {**options, **table})
        super().__init__(setup)
        self._spots = _spots(setup.stakes.draw(Rng()), position, after, board)
        weights, samples = parse_weights(hands or "random"), whole_number("--probes", samples, 1)
        self.job = ChartJob(config, setup.play_options, weights, samples, setup.seed)
        self._charts: list[Chart] = []

    def work(self) -> None:
        with self._playing(self.job, len(self._spots), unit="spots") as backend:
            for played in in_order(backend, enumerate(self._spots)):
                self._charts.append(played.result)
                self._on_chunk(played, 1)

    def result(self) -> list[Chart]:
        return self._charts


def _spots(
    table: GameState, position: str | None, after: str | None, board: str
) -> list[GameState]:
    if after is None and board:
        raise InputError("--board needs --after, with the actions that lead to the spot")
    spots = (
        first_in_spots(table) if after is None else [spot_after(table, after, parse_cards(board))]
    )
    if position is None:
        return spots
    wanted = "SB" if table.seats == 2 and position.upper() == "BTN" else position.upper()
    if chosen := [spot for spot in spots if spot.position() == wanted]:
        return chosen
    names = {spot.position().lower() for spot in spots}
    raise InputError(f"{position!r} is not a position to act here; {did_you_mean(position, names)}")
