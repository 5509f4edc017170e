"""Works out a `Tuning` from the stages that have been played."""

from statistics import fmean
from typing import Any

from arena.report.failures import FirstFailures
from arena.runs.schedule import Schedule
from arena.runs.setup import Setup
from arena.runs.tuning.job import BOT
from arena.runs.tuning.parameters import Parameter, Values
from arena.runs.tuning.ranges import Numbers
from arena.runs.tuning.result import FailedCandidate, Probe, SearchRound, TunedParameter, Tuning
from arena.runs.tuning.stages import Stages, probes_of


class Findings:
    def __init__(self, stages: Stages, schedule: Schedule, setup: Setup) -> None:
        self._stages, self._schedule, self._setup = stages, schedule, setup
        self._sampling = schedule.sampling(setup.always_folding)

    def in_full(self, values: Values) -> Values:
        """With the bot's own value for each parameter that is left out."""
        return {each.name: each.start for each in self._stages.parameters} | values

    def tuning(
        self, config: dict[str, Any] | None, warnings: list[str], others_failures: FirstFailures
    ) -> Tuning:
        stages = self._stages
        test, gain, tuned_rate, start_rate = stages.find("test"), None, None, None
        if test:
            tuned, start = test.candidates
            tuned_rate, start_rate = test.rate_of(tuned), test.rate_of(start)
            if tuned_rate is not None and start_rate is not None:
                gain = test.difference(tuned, start, self._sampling)
        played = [candidate for stage in stages.finished for candidate in stage.candidates]
        return Tuning(
            name=self._setup.names[BOT],
            params=self.in_full(stages.best_values()),
            hands=stages.hands,
            gain_bb_per_hand=gain.mean if gain else None,
            ci95=gain.ci95 if gain else None,
            gained=bool(gain and gain.ci95 and gain.ci95[0] > 0),
            changed_nothing=bool(gain and gain.is_nil),
            bb_per_hand=tuned_rate,
            start_bb_per_hand=start_rate,
            test_hands=test.blocks * test.block_hands if test else 0,
            config=config,
            parameters=sorted(map(self._parameter, stages.parameters), key=_worst_change),
            rounds=self._rounds(),
            candidates=len(played),
            failed=[
                FailedCandidate(params=self.in_full(each.values), cause=each.failure)
                for each in played
                if each.failure is not None
            ],
            warnings=self._warnings(others_failures) + warnings,
            against=self._setup.names[BOT + 1 :],
            players=self._schedule.players,
            seed=self._setup.seed,
            partial=stages.current is not None,
        )

    def _parameter(self, parameter: Parameter) -> TunedParameter:
        tuned = self.in_full(self._stages.best_values())[parameter.name]
        return TunedParameter(
            name=parameter.name,
            range=str(parameter.range),
            start=parameter.start,
            tuned=tuned,
            is_at_limit=isinstance(parameter.range, Numbers) and tuned in parameter.range.extremes,
            probes=self._probes(parameter),
        )

    def _probes(self, parameter: Parameter) -> list[Probe]:
        stage = self._stages.find("probes")
        if stage is None or stage.candidates[0].failure is not None:
            return []
        tuned, *others = stage.candidates
        own = probes_of(parameter, tuned.values)
        probes = []
        for candidate in [each for each in others if each.values in own]:
            change = None
            if candidate.failure is None:
                change = stage.difference(candidate, tuned, self._sampling)
            probes.append(
                Probe(
                    value=self.in_full(candidate.values)[parameter.name],
                    change_bb_per_hand=change.mean if change else None,
                    ci95=change.ci95 if change else None,
                    changed_nothing=bool(change and change.is_nil),
                    failure=candidate.failure,
                )
            )
        return probes

    def _rounds(self) -> list[SearchRound]:
        search, rounds = self._stages.search, []
        for stage, centre in zip(self._stages.rounds, search.centres, strict=True):
            rates = [rate for rate in map(stage.rate_of, stage.candidates) if rate is not None]
            mean = fmean(rates) if rates else None
            rounds.append(SearchRound(bb_per_hand=mean, params=search.values_at(centre)))
        return rounds

    def _warnings(self, others_failures: FirstFailures) -> list[str]:
        said = self._setup.notices_of_open_cards()
        if self._schedule.stateful:
            games = self._schedule.longest_block
            said.append(f"Each instance of a stateful agent played {games:,} games (--stretch).")
        for name, failure in sorted(others_failures.items()):
            said.append(f"The opponent {name} failed to act, and so checked or folded: {failure}")
        if test := self._stages.find("test"):
            for label, each in zip(("tuned", "starting"), test.candidates, strict=True):
                if each.stopped_by is not None:
                    said.append(f"The {label} values failed the final test: {each.stopped_by}")
                elif each.errors:
                    said.append(
                        f"With the {label} values the bot failed {each.errors:,} of "
                        f"{each.decisions:,} decisions in the final test: {each.first_error}"
                    )
        return said


def _worst_change(parameter: TunedParameter) -> float:
    probe = parameter.worst_probe
    return (probe.change_bb_per_hand or 0) if probe else 0
