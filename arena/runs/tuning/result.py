"""What `tune` returns, and what it found in words."""

from dataclasses import asdict, dataclass
from typing import Any

from arena.display.console import counted
from arena.display.summary import Section, SummarisedResult, Summary
from arena.runs.tuning.ranges import as_typed
from arena.stats.standing import Interval

LONGEST_CELL = 24  # characters


@dataclass(frozen=True, kw_only=True)
class Probe:
    """What changes if one parameter takes another value, and the rest keep their tuned ones.

    Attributes:
        value: The other value: the starting one, an end of the range, or another choice.
        change_bb_per_hand: What it wins more than the tuned value. None if it failed.
        ci95: The 95% interval of that, or None if there were too few hands.
        changed_nothing: Whether it won exactly the same.
        failure: Why it failed.
    """

    value: Any
    change_bb_per_hand: float | None
    ci95: Interval | None
    changed_nothing: bool
    failure: str | None


@dataclass(frozen=True, kw_only=True)
class TunedParameter:
    """One parameter of a `Tuning`.

    Attributes:
        name: As it was named.
        range: What was searched, in words.
        start: The bot's own value.
        tuned: The value that was found.
        is_at_limit: Whether that is an end of a range of numbers.
        probes: What other values of it would change.
    """

    name: str
    range: str
    start: Any
    tuned: Any
    is_at_limit: bool
    probes: list[Probe]

    @property
    def worst_probe(self) -> Probe | None:
        """The other value that loses most, which is how much the parameter matters."""
        played = [probe for probe in self.probes if probe.failure is None]
        return min(played, key=lambda probe: probe.change_bb_per_hand or 0, default=None)

    @property
    def changes_nothing(self) -> bool:
        """Whether every other value that was tried won exactly the same."""
        return bool(self.probes) and all(probe.changed_nothing for probe in self.probes)


@dataclass(frozen=True, kw_only=True)
class SearchRound:
    """One round of the search.

    Attributes:
        bb_per_hand: The mean rate of its candidates, or None if all failed.
        params: The centre of the search after it.
    """

    bb_per_hand: float | None
    params: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class FailedCandidate:
    """Values with which the bot could not be judged.

    Attributes:
        params: The values.
        cause: The exception with the bot's own line, or how the bot stopped its worker.
    """

    params: dict[str, Any]
    cause: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Tuning(SummarisedResult):
    """What `tune` returns.

    Attributes:
        name: The bot's name.
        params: The tuned values, by name. They are the starting ones if no others played.
        hands: The hands of the whole run, without those of candidates that had to be stopped.
        gain_bb_per_hand: What `params` won more than the starting values, on deals that the search
            did not use. None until that is measured, or if either failed there.
        ci95: The 95% interval of `gain_bb_per_hand`.
        gained: Whether that interval is above zero.
        changed_nothing: Whether the two won exactly the same in that test.
        bb_per_hand: The rate of `params` in that test.
        start_bb_per_hand: The rate of the starting values in that test.
        test_hands: The hands that each of the two played in it.
        config: A config of the tuned bot, which any run takes. None if the run stopped early, or
            if no config can stand for the bot.
        parameters: Each parameter, the one that matters most first.
        rounds: The search's progress.
        candidates: How many sets of values have been played.
        failed: Those of them that failed.
        warnings: What else bears on the result, such as an opponent's errors.
        against: The names of the opponents.
        players: The seats at a table.
        seed: The seed that repeats the run.
        partial: Whether the run stopped early.
    """

    name: str
    params: dict[str, Any]
    hands: int
    gain_bb_per_hand: float | None
    ci95: Interval | None
    gained: bool
    changed_nothing: bool
    bb_per_hand: float | None
    start_bb_per_hand: float | None
    test_hands: int
    config: dict[str, Any] | None
    parameters: list[TunedParameter]
    rounds: list[SearchRound]
    candidates: int
    failed: list[FailedCandidate]
    warnings: list[str]
    against: list[str]
    players: int
    seed: int
    partial: bool

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self)

    def _frame_rows(self) -> list[dict[str, Any]]:
        return [asdict(parameter) for parameter in self.parameters]

    def _headline(self) -> str:
        return f"{counted(len(self.params), 'parameter')}, {counted(self.hands, 'hand')}"

    def _summary(self) -> Summary:
        heading = (
            f"{self.name} against {', '.join(self.against)} at {self.players} seats: "
            f"{counted(self.hands, 'hand')}, {counted(len(self.rounds), 'round')}, seed {self.seed}"
        )
        if self.partial:
            heading = f"PARTIAL: {heading}"
        sections = [self._table()] if self.rounds else []
        return Summary(heading, sections, self._remarks(), self._verdict())

    def _table(self) -> Section:
        rows = [
            [
                _cell(each.range),
                _cell(as_typed(each.start)),
                _cell(as_typed(each.tuned)),
                _loss(each),
            ]
            for each in self.parameters
        ]
        labels = [(str(rank), each.name) for rank, each in enumerate(self.parameters, 1)]
        title = "Parameters, and what the worst value tried for each loses (bb per 100 hands)"
        return Section(title, ["Range", "Start", "Tuned", "Loss"], rows, labels, noun="Parameter")

    def _remarks(self) -> list[str]:
        said = []
        if idle := [each.name for each in self.parameters if each.changes_nothing]:
            said.append(f"No effect on any result was seen for {', '.join(idle)}.")
        limited = [
            each.name for each in self.parameters if each.is_at_limit and not each.changes_nothing
        ]
        if limited and self.gained:
            said.append(f"A wider range may gain more for {', '.join(limited)}.")
        if self.failed:
            first = self.failed[0]
            said.append(
                f"{len(self.failed):,} of {counted(self.candidates, 'candidate')} failed. "
                f"The first had {in_words(first.params)}: {first.cause}"
            )
        return said + self.warnings

    def _verdict(self) -> str:
        if self.gain_bb_per_hand is None or self.ci95 is None:
            if not self.partial:
                return "No gain could be measured, because of the failures."
            if self.rounds:
                return "These values have not been tested against the starting ones."
            return "No round was finished."
        hands = f"{self.test_hands:,} hands each that the search did not use"
        if self.changed_nothing:
            return f"No gain: the tuned and the starting values won exactly the same in {hands}."
        assert self.bb_per_hand is not None and self.start_bb_per_hand is not None
        low, high = self.ci95
        figures = (
            f"{per_100(self.gain_bb_per_hand)} big blinds per 100 hands ({per_100(low)} to "
            f"{per_100(high)} with 95% confidence), from {per_100(self.start_bb_per_hand)} to "
            f"{per_100(self.bb_per_hand)}, in {hands}"
        )
        if self.gained:
            return f"The tuned values gain {figures}."
        if high < 0:
            return f"No gain: the tuned values are worse, at {figures}. Keep the starting values."
        return (
            f"No gain was shown: the change is {figures}. Keep the starting values, or raise "
            "--max-hands."
        )


def in_words(values: dict[str, Any]) -> str:
    return ", ".join(f"{name}={as_typed(value)}" for name, value in values.items())


def per_100(bb_per_hand: float) -> str:
    return f"{100 * bb_per_hand:+z.1f}"


def _cell(text: str) -> str:
    return text if len(text) <= LONGEST_CELL else f"{text[: LONGEST_CELL - 1]}…"


def _loss(parameter: TunedParameter) -> str:
    probe = parameter.worst_probe
    if probe is None or probe.change_bb_per_hand is None:
        return "-"
    if parameter.changes_nothing:
        return "none"
    loss = f"{-100 * probe.change_bb_per_hand:z.1f}"
    if probe.ci95 is None:
        return loss
    return f"{loss} ±{100 * (probe.ci95[1] - probe.change_bb_per_hand):.1f}"
