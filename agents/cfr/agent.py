"""Agents that search at each decision: `cfr_configurable`, `cfr_basic` and `cfr_simple`."""

from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from arena.agents.cfr.budget import Exploration, Widths
from arena.agents.config import AgentConfig, ConfigModel, Probability
from arena.cards.ranges import combo_index
from arena.errors import InputError
from arena.game.actions import Action
from arena.game.bet_menu import BetMenu
from arena.game.bet_sizes import Basis, Size
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.simulation.events import Award, Event
from arena.simulation.historian import Historian
from arena.solvers.blueprint.shipped import pro_blueprint, pro_blueprints
from arena.solvers.range_strategy import RangeStrategy
from arena.solvers.search.action_menu import ActionMenu
from arena.solvers.search.boards import early_views
from arena.solvers.search.opponent_ranges import InferredRanges, RangeEstimator
from arena.solvers.search.search import FixedPlay, OpenCardSearch, Search, Settings


class CfrAgent(Agent):
    """Solves the spot for every hand that it could hold, then plays the one it has."""

    def __init__(self, search: Search, learn: bool) -> None:
        self.search = search
        self.stateful = learn
        self.sees_all_cards = isinstance(search, OpenCardSearch)
        self.learner = OpponentLearner(search)

    async def act(self, hand_id: int, state: GameState) -> Action:
        if blueprint := self.search.baseline(state):
            return self.rng.choices(*blueprint.strategy(state))[0]
        actions, chances, bucket_of = self.search.decide(state)
        bucket = bucket_of[combo_index(*state.hole_cards)]
        return self.rng.choices(actions, chances[:, bucket].tolist())[0]

    def range_strategy(self, state: GameState) -> RangeStrategy:
        if self.sees_all_cards:
            raise InputError(f"{self.name} sees all cards, so it has no strategy for a range")
        decision = self.search.decide(state)
        return decision.actions, decision.by_combo()

    def historian(self) -> Historian | None:
        return self.learner if self.stateful else None


class OpponentLearner(Historian):
    """Follows each hand to its end, also after a fold, and has the search learn from it."""

    listens_to = (Award,)

    def __init__(self, search: Search) -> None:
        self.search = search
        self.seat: int | None = None

    def take_seat(self, seat: int) -> None:
        self.seat = seat

    async def record_action(self, hand_id: int, state: GameState, event: Event) -> None:
        if self.seat is not None:
            self.search.learn(state.seen_by(self.seat), self.seat)
            self.seat = None  # a hand can have several awards


class StreetMenu(ConfigModel):
    """The actions on offer on one street. A block that is written must be whole."""

    call_enabled: bool
    raise_mult: tuple[Annotated[float, Field(ge=1)], ...] = Field(max_length=12)
    pot_mult: tuple[Annotated[float, Field(ge=0)], ...] = Field(max_length=12)
    setup_shove: bool
    all_in: bool

    def build(self) -> ActionMenu:
        sizes = [Size(Basis.RAISE_MULT, multiple) for multiple in self.raise_mult]
        sizes += [Size(Basis.POT_MULT, multiple) for multiple in self.pot_mult]
        if self.setup_shove:
            sizes.append(Size(Basis.SETUP_SHOVE, 0))
        return ActionMenu(BetMenu(sizes), self.call_enabled, self.all_in)


def _menu(raise_mult: tuple[float, ...], pot_mult: tuple[float, ...]) -> StreetMenu:
    return StreetMenu(
        call_enabled=True, raise_mult=raise_mult, pot_mult=pot_mult, setup_shove=False, all_in=True
    )


class ActionConfig(ConfigModel):
    default: StreetMenu = Field(default_factory=lambda: _menu((1, 2), (0.5, 1)))
    preflop: StreetMenu | None = None
    flop: StreetMenu | None = None
    turn: StreetMenu | None = None
    river: StreetMenu | None = None

    def menus(self) -> list[ActionMenu]:
        streets = self.preflop, self.flop, self.turn, self.river
        return [(street or self.default).build() for street in streets]


class OpponentModelConfig(ConfigModel):
    learn: bool = True
    caution: Probability = 0.3
    start_from: Literal["styles", "pro"] = "styles"

    @model_validator(mode="after")
    def _refuse_a_search_that_never_starts(self) -> Self:
        if self.start_from == "pro" and not self.learn:
            raise ValueError('without learning it would never depart from "pro": use @pro itself')
        return self


@lru_cache(maxsize=64)  # a run builds a new learner for each seating
def _settings(
    actions: ActionConfig, exploration: Exploration, lookahead: Widths, rewind: bool
) -> Settings:
    return Settings(actions.menus(), exploration.shape(lookahead), exploration.stops(), rewind)


def _lower_case(text: Any) -> Any:
    return text.lower() if isinstance(text, str) else text


class CfrConfig(AgentConfig):
    """What the four `cfr_*` types share."""

    exploration: Exploration = Field(default_factory=Exploration)
    hand_estimator: Annotated[
        Literal["inferred", "uniform", "known"], BeforeValidator(_lower_case)
    ] = "inferred"
    opponent_model: OpponentModelConfig | None = None
    river_lookahead: Widths | None = None
    rewind: bool = False

    @model_validator(mode="after")
    def _refuse_what_would_do_nothing(self) -> Self:
        if self.opponent_model and self.hand_estimator != "inferred":
            raise ValueError('opponent_model needs "hand_estimator": "inferred"')
        for key in "river_lookahead", "rewind":
            if getattr(self, key) and self.sees_all_cards:
                raise ValueError(f'{key} does not work with "hand_estimator": "known"')
        return self

    @property
    def sees_all_cards(self) -> bool:
        return self.hand_estimator == "known"

    def actions(self) -> ActionConfig:
        raise NotImplementedError

    def fixed_play(self) -> FixedPlay | None:
        return None

    def make(self) -> CfrAgent:
        if not self.sees_all_cards:
            early_views()  # so that no timed decision has to load them
        lookahead = self.river_lookahead
        if lookahead is None:
            lookahead = () if self.sees_all_cards else (1,)
        settings = _settings(self.actions(), self.exploration, lookahead, self.rewind)
        if self.hand_estimator != "inferred":
            kind = OpenCardSearch if self.sees_all_cards else Search
            return CfrAgent(kind(settings, RangeEstimator(), self.fixed_play()), learn=False)
        model = self.opponent_model or OpponentModelConfig()
        baseline = None
        if model.start_from == "pro":
            pro_blueprints()  # likewise
            baseline = pro_blueprint
        ranges = InferredRanges(model.caution, baseline)
        return CfrAgent(Search(settings, ranges, self.fixed_play()), model.learn)


class CfrConfigurableConfig(CfrConfig):
    type: Literal["cfr_configurable"] = "cfr_configurable"
    action_config: ActionConfig

    def actions(self) -> ActionConfig:
        return self.action_config


class CfrBasicConfig(CfrConfig):
    type: Literal["cfr_basic"] = "cfr_basic"

    def actions(self) -> ActionConfig:
        return ActionConfig(default=_menu((), ()))


class CfrSimpleConfig(CfrConfig):
    type: Literal["cfr_simple"] = "cfr_simple"

    def actions(self) -> ActionConfig:
        return ActionConfig(default=_menu((1,), (0.33, 0.66)))
