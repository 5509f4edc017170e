"""The stages of a tuning, in order. Each has deals of its own.

1. The first check: the starting values play a little, as there is no gain to measure if they fail.
2. The rounds of the search.
3. The last check picks the search's estimate, or if that fails the winner of a late round.
4. The test plays those values and the starting ones.
5. The probes move one parameter at a time away from its tuned value.
"""

from dataclasses import asdict
from typing import Any

from arena.runs.tuning.budget import FINALISTS, Budget
from arena.runs.tuning.parameters import Parameter, Values
from arena.runs.tuning.search import Search
from arena.runs.tuning.stage import Candidate, Purpose, Stage, new_candidates

START: Values = {}


class Stages:
    """Play `current` to its end and call `advance`, until `current` is None."""

    def __init__(self, parameters: list[Parameter], budget: Budget, seed: int) -> None:
        self.parameters, self.budget = parameters, budget
        self.search = Search(parameters, budget.population, seed)
        self.finished: list[Stage] = []
        self.current: Stage | None = self._new("first check", [START], budget.check_blocks)

    @property
    def begun(self) -> list[Stage]:
        return [*self.finished, self.current] if self.current else self.finished

    @property
    def hands(self) -> int:
        return sum(stage.hands for stage in self.begun)

    @property
    def rounds(self) -> list[Stage]:
        return [stage for stage in self.finished if stage.purpose == "round"]

    def find(self, purpose: Purpose) -> Stage | None:
        """The stage with this purpose, once it is finished."""
        return next((stage for stage in self.finished if stage.purpose == purpose), None)

    def best_values(self) -> Values:
        """The result, or while the search goes on its estimate. START if nothing else played."""
        check, test = self.find("last check"), self.find("test")
        if check is None:
            return self.search.estimate()
        if test and test.candidates[0].failure is not None:
            return START
        return next((each.values for each in check.candidates if each.failure is None), START)

    def advance(self) -> None:
        assert self.current is not None
        self._finish(self.current)
        self.current = self._after(self.current)

    def _finish(self, stage: Stage) -> None:
        self.finished.append(stage)
        if stage.purpose == "round":
            self.search.tell(stage.points, [stage.rate_of(each) for each in stage.candidates])

    def _after(self, last: Stage) -> Stage | None:
        budget = self.budget
        if len(self.rounds) < budget.rounds:
            points = self.search.ask()
            stage = self._new("round", [*map(self.search.values_at, points)], budget.round_blocks)
            stage.points = points
            return stage
        if last.purpose == "round":
            winners = [best.values for each in reversed(self.rounds) if (best := each.best())]
            finalists = [self.search.estimate(), *winners][:FINALISTS]
            return self._new("last check", finalists, budget.check_blocks)
        tuned = self.best_values()
        if tuned == START or last.purpose == "probes":
            return None
        if last.purpose == "last check":
            return self._new("test", [tuned, START], budget.test_blocks)
        probes = [tuned]
        for parameter in self.parameters:
            probes += probes_of(parameter, tuned)
        return self._new("probes", probes, budget.probe_blocks // len(probes))

    def _new(self, purpose: Purpose, values: list[Values], blocks: int) -> Stage:
        first_block = sum(stage.blocks for stage in self.finished)
        candidates = new_candidates(purpose, values, blocks)
        return Stage(purpose, candidates, first_block, blocks, self.budget.block_hands)

    def to_json(self) -> dict[str, Any]:
        return {
            "finished_stages": [asdict(stage) for stage in self.finished],
            "current_stage": asdict(self.current) if self.current else None,
        }

    def restore(self, saved: dict[str, Any]) -> None:
        for stage in saved["finished_stages"]:
            self._finish(_stage_from(stage))
        self.current = _stage_from(saved["current_stage"]) if saved["current_stage"] else None


def probes_of(parameter: Parameter, tuned: Values) -> list[Values]:
    """The tuned values, with this parameter back at its start and at each of its extremes."""
    others = {name: value for name, value in tuned.items() if name != parameter.name}
    probes = [] if parameter.start == tuned[parameter.name] else [others]
    for extreme in parameter.range.extremes:
        if extreme not in (parameter.start, tuned[parameter.name]):
            probes.append(tuned | {parameter.name: extreme})
    return probes


def _stage_from(saved: dict[str, Any]) -> Stage:
    stage = Stage(**saved)
    stage.candidates = [Candidate(**each) for each in saved["candidates"]]
    return stage
