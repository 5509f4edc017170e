"""The page of a tuning."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any, NamedTuple

from arena.report.replays import script_json
from arena.report.templates import template
from arena.runs.tuning.parameters import Parameter
from arena.runs.tuning.ranges import Choices, as_typed
from arena.runs.tuning.result import Tuning, in_words
from arena.runs.tuning.stages import Stages

TITLE = "Tuning"
TREND_ROUNDS = 5
MAX_DRAWN_ROUNDS = 60
MAX_LISTED_FAILURES = 20


class Dot(NamedTuple):
    """A place in a parameter's chart, from its top left corner, in percent."""

    x: float
    y: float
    failed: bool = False


class Chart(NamedTuple):
    """The values that one parameter took, round by round."""

    labels: list[tuple[str, float]]  # each with its distance from the top
    candidates: list[Dot]
    centres: list[Dot]
    tuned: float  # its distance from the top


def render_html(result: Tuning, stages: Stages, settings: Mapping[str, object]) -> str:
    charts = {each.name: _chart(each, result, stages) for each in stages.parameters}
    curves = _curves(result)
    return template("tuning.html.j2", "arena.runs.tuning").render(
        title=f"{TITLE} {result.name}",
        summary=result._summary(),
        result=result,
        charts=charts,
        axis=_axis_of_probes(result),
        has_progress=len(curves["games"]) > 1,
        failed=result.failed[:MAX_LISTED_FAILURES],
        as_typed=as_typed,
        in_words=in_words,
        settings=settings,
        data=script_json({"curves": curves}),
    )


def _curves(result: Tuning) -> dict[str, Any]:
    rates = {
        number: 100 * each.bb_per_hand
        for number, each in enumerate(result.rounds, 1)
        if each.bb_per_hand is not None
    }
    each_round = list(rates.values())
    trend = [fmean(each_round[:count][-TREND_ROUNDS:]) for count in range(1, len(rates) + 1)]
    lines = {f"Last {TREND_ROUNDS} rounds": trend, "One round": each_round}
    if result.start_bb_per_hand is not None:
        lines["Starting values"] = [100 * result.start_bb_per_hand] * len(rates)
    return {"names": list(lines), "games": list(rates), "real": list(lines.values())}


def _axis_of_probes(result: Tuning) -> tuple[float, float]:
    """The start and the length of an axis that holds zero and every probe's interval."""
    ends = [0.0]
    for parameter in result.parameters:
        for probe in parameter.probes:
            if not probe.changed_nothing:
                ends += probe.ci95 or [probe.change_bb_per_hand or 0]
    length = (max(ends) - min(ends)) or 1
    return min(ends) - 0.02 * length, 1.04 * length


def _chart(parameter: Parameter, result: Tuning, stages: Stages) -> Chart:
    span, rounds = parameter.range, stages.rounds

    def from_top(value: Any) -> float:
        if not isinstance(span, Choices):
            share = span.coordinates_of(value)[0]
        elif value in span:
            share = (span.values.index(value) + 0.5) / len(span.values)
        else:  # a starting value that is none of the choices
            share = 0
        return round(100 * (1 - share), 1)

    def from_left(index: int, within: float) -> float:
        return round(100 * (index + within) / len(rounds), 2)

    candidates = []
    for index in range(0, len(rounds), 1 + len(rounds) // MAX_DRAWN_ROUNDS):
        played = rounds[index].candidates
        for place, each in enumerate(played):
            x, y = from_left(index, place / len(played)), from_top(each.values[parameter.name])
            candidates.append(Dot(x, y, failed=each.failure is not None))
    centres = [
        Dot(from_left(index, 1), from_top(each.params[parameter.name]))
        for index, each in enumerate(result.rounds)
    ]
    return Chart(
        labels=[(as_typed(value), from_top(value)) for value in span.extremes],
        candidates=candidates,
        centres=[Dot(0, from_top(parameter.start)), *centres],
        tuned=from_top(result.params[parameter.name]),
    )
