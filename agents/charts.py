"""Preflop charts by position and raises faced: their config models, and looking hands up."""

from functools import lru_cache
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from arena.agents.config import ConfigModel, Probability
from arena.cards.ranges import COMBOS, combo_index, parse_range, parse_weights
from arena.game.state import GameState


class Frequencies(ConfigModel):
    """How often a hand raises and calls. It folds the rest of the time."""

    raise_: Probability = Field(default=0, alias="raise")
    call: Probability = 0

    @model_validator(mode="after")
    def _check_sum(self) -> Self:
        if self.raise_ + self.call > 1 + 1e-9:
            raise ValueError(f"raise and call add up to {self.raise_ + self.call:g}, more than 1")
        return self


def _check_ranges(chart: dict[str, Frequencies]) -> dict[str, Frequencies]:
    spellings: dict[tuple[float, ...], str] = {}
    for hands in chart:
        if (first := spellings.setdefault(parse_weights(hands), hands)) != hands:
            raise ValueError(f"{first!r} and {hands!r} name the same hands")
    return chart


Chart = Annotated[dict[str, Frequencies], AfterValidator(_check_ranges)]
"""Keys are hands or ranges. Where they overlap the narrowest counts, and of equals the last."""


class PositionCharts(ConfigModel):
    rfi: Chart = Field(default_factory=dict)
    vs_open: Chart = Field(default_factory=dict)
    vs_3bet: Chart = Field(default_factory=dict)
    vs_4bet: Chart = Field(default_factory=dict)


class PreflopConfig(ConfigModel):
    positions: tuple[PositionCharts, ...] = Field(min_length=1)
    raise_size_bb: float = Field(default=2.5, gt=0)
    three_bet_multiplier: float = Field(default=3.0, gt=0)
    four_bet_plus_multiplier: float = Field(default=2.5, gt=0)


class Advice(NamedTuple):
    raise_: float
    call: float


class Charts:
    """Answers for the seat to act before the flop."""

    def __init__(self, config: PreflopConfig) -> None:
        self._config = config
        self._tables: dict[tuple[int, int], tuple[Advice, ...]] = {}

    def advice(self, state: GameState) -> Advice:
        return self.by_combo(state)[combo_index(*state.hole_cards)]

    def by_combo(self, state: GameState) -> tuple[Advice, ...]:
        """The advice for each of `COMBOS`."""
        spot = position, raises = state.position_index(), state.raises
        if spot not in self._tables:
            positions = self._config.positions
            charts = positions[min(position, len(positions) - 1)]
            by_raises = charts.rfi, charts.vs_open, charts.vs_3bet, charts.vs_4bet
            chart = by_raises[min(raises, len(by_raises) - 1)]
            self._tables[spot] = _spread(
                tuple((hands, Advice(how.raise_, how.call)) for hands, how in chart.items())
            )
        return self._tables[spot]

    def raise_total(self, state: GameState) -> float:
        """What to raise to: the config's size, kept from the minimum raise to all-in."""
        if state.raises == 0:
            total = self._config.raise_size_bb * state.big_blind
        elif state.raises == 1:
            total = self._config.three_bet_multiplier * state.current_bet
        else:
            total = self._config.four_bet_plus_multiplier * state.current_bet
        return min(max(total, state.min_bet), state.max_bet)


@lru_cache(maxsize=256)
def _spread(chart: tuple[tuple[str, Advice], ...]) -> tuple[Advice, ...]:
    table = [Advice(0, 0)] * len(COMBOS)
    for hands, advice in sorted(chart, key=lambda entry: -len(parse_range(entry[0]))):
        weights = parse_weights(hands)
        for combo in parse_range(hands):
            table[combo] = Advice(advice.raise_ * weights[combo], advice.call * weights[combo])
    return tuple(table)
