"""Tournament: plays one sit-and-go to its end."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from arena._util.keywords import errors_name_keywords
from arena._util.numbers import whole_number
from arena.cards.rng import fresh_seed
from arena.display.console import counted
from arena.display.summary import Section, SummarisedResult, Summary
from arena.errors import InputTypeError
from arena.game.mistakes import not_an_instance
from arena.game.state import GameState
from arena.runs.tournament.blind_levels import HANDS_PER_LEVEL, STARTING_STACK, Level
from arena.runs.tournament.rules import TournamentRules
from arena.runs.tournament.table import TournamentTable
from arena.simulation.agent import Agent
from arena.simulation.historian import Historian
from arena.simulation.simulation import HoldemSimulation


@dataclass(frozen=True, repr=False)
class TournamentResult(SummarisedResult):
    """How one sit-and-go ended.

    Attributes:
        places: Each seat's place, from 1.
        prizes: Each seat's prize.
        hands: Each hand's final state.
    """

    places: tuple[int, ...]
    prizes: tuple[float, ...]
    hands: tuple[GameState, ...]

    def to_dict(self) -> dict[str, Any]:
        """The places and prizes by seat, and the number of hands."""
        return {"places": list(self.places), "prizes": list(self.prizes), "hands": len(self.hands)}

    def _frame_rows(self) -> list[dict[str, Any]]:
        by_seat = enumerate(zip(self.hands[0].names, self.places, self.prizes, strict=True))
        return [
            {"seat": seat, "name": name, "place": place, "prize": prize}
            for seat, (name, place, prize) in by_seat
        ]

    def _summary(self) -> Summary:
        seats = sorted(self._frame_rows(), key=lambda seat: seat["place"])
        rows = [[str(seat["seat"]), f"{seat['prize']:,.6g}"] for seat in seats]
        labels = [(str(seat["place"]), seat["name"]) for seat in seats]
        heading = f"A sit-and-go of {len(seats)} players, after {counted(len(self.hands), 'hand')}"
        return Summary(heading, [Section("Places", ["Seat", "Prize"], rows, labels)])


class Tournament:
    """One sit-and-go among these agents, in seat order: `result = await tournament.run()`."""

    @errors_name_keywords
    def __init__(
        self,
        agents: Iterable[Agent],
        *,
        payouts: str | Iterable[float] | None = None,
        stack: int = STARTING_STACK,
        blinds: Iterable[Level | Mapping[str, Any]] | None = None,
        hands_per_level: int = HANDS_PER_LEVEL,
        max_raises: int | None = 3,
        historians: Iterable[Historian] = (),
        seed: int | None = None,
        hide_cards: bool = True,
        strict: bool = False,
    ) -> None:
        for name, items in (("agents", agents), ("historians", historians)):
            if not isinstance(items, Iterable):
                raise InputTypeError(f"{name} must be a list, not {items!r:.200}")
        self.agents = tuple(agents)
        for agent in self.agents:
            if not isinstance(agent, Agent):
                raise InputTypeError(not_an_instance(agent, Agent))
        self.seed = fresh_seed() if seed is None else whole_number("seed", seed)
        self.errors: list[tuple[int, int, BaseException]] = []
        """The hand, the seat and the cause of each decision that an agent failed to make."""
        self._rules = TournamentRules.checked(
            len(self.agents), stack, payouts, blinds, hands_per_level, max_raises
        )
        self._options: dict[str, Any] = {"hide_cards": hide_cards, "strict": strict}
        self._options["historians"] = tuple(historians)

    async def run(self) -> TournamentResult:
        """Play until one player has all the chips. The hands' ids count from 1."""
        table, hands, self.errors = TournamentTable(self._rules, self.seed), [], []
        for start, _, hand_id, seed in table:
            hand = HoldemSimulation(start, self.agents, seed=seed, hand_id=hand_id, **self._options)
            hands.append(await hand.run())
            table.record(hands[-1])
            self.errors += [(hand_id, seat, error) for seat, error in hand.errors]
        return TournamentResult(table.places, table.prizes, tuple(hands))
