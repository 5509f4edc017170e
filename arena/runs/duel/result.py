"""What `duel` returns, and its verdict in words."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from arena.display.summary import Summary
from arena.runs.scoring.result import Comparison
from arena.stats import ledger_tables, remarks
from arena.stats.standing import Interval

Verdict: TypeAlias = Literal["a", "b", "undecided"]
GateOutcome: TypeAlias = Literal["passed", "worse", "too_short"]


@dataclass(frozen=True, kw_only=True, repr=False)
class Duel(Comparison):
    """What `duel` returns: a `Comparison`, and which of its two agents is better.

    Attributes:
        a: The name of the first agent.
        b: The name of the second agent.
        verdict: Which of them is better with 95% confidence: "a", "b" or "undecided".
        difference: A's big blinds per hand less B's. None before the first game, or if one failed
            too often.
        ci95: The 95% interval of `difference`. It holds although the duel chose when to stop.
        fixed_length: Whether `hands` was fixed beforehand. `ci95` is then a paired t interval.
        extra_hands: The hands that were played besides `hands`, from points where the two parted.
        min_hands: The hands before which there is no verdict.
        gate: With a gate, "passed", "worse" or "too_short". None without one, or if one failed to
            play.
        margin: With a gate, the big blinds per hand by which A may be worse and still pass.
        hands_needed: For a gate that was too short, about how many hands it needs if `difference`
            holds.
    """

    a: str
    b: str
    verdict: Verdict
    difference: float | None
    ci95: Interval | None
    fixed_length: bool
    extra_hands: int
    min_hands: int
    gate: GateOutcome | None
    margin: float | None
    hands_needed: int | None

    def _summary(self) -> Summary:
        """The verdict speaks for the ranks, so nothing is said of those."""
        said = self._about_method()
        if self.extra_hands:
            said.append(
                f"Where the two parted, {self.extra_hands:,} extra hands on other cards made the "
                "adjusted figures more precise."
            )
        said += self._about_agents()
        verdict = self._verdict()
        if self.gate:
            verdict += f" {self._about_gate()}"
        return Summary(self._heading(), ledger_tables.sections(self.agents), said, verdict)

    def _verdict(self) -> str:
        if not self.games:
            return "Undecided: no game was finished."
        a, b = self[self.a], self[self.b]
        if self.difference is None:
            causes = [
                f"{line.label} {remarks.failures(line)}" for line in (a, b) if not line.ranked
            ]
            return f"No verdict: {' '.join(causes)}"
        if self.hands < self.min_hands or self.ci95 is None:
            return self._too_early()
        if self.partial and self.fixed_length:
            return (
                f"Undecided: a duel of fixed length has a verdict only at its end. {self._so_far()}"
            )
        low, high = self.ci95
        if self.verdict == "undecided":
            return self._undecided(low, high)
        better, worse = (a, b) if self.verdict == "a" else (b, a)
        least, most = sorted((abs(low), abs(high)))
        return (
            f"{better.label} is better than {worse.label} by {abs(self.difference):.3g} big blinds "
            f"per hand (the gap between their rates: {least:.3g} to {most:.3g} with 95% "
            f"confidence), decided after {self.hands:,} hands."
        )

    def _too_early(self) -> str:
        said = f"Undecided after {self.hands:,} hands: a verdict needs at least {self.min_hands:,}."
        if not self.partial:
            said += f" {how_to_lengthen(self.fixed_length, stateful=self.stretch is not None)}"
        return f"{said} {self._so_far()}"

    def _so_far(self) -> str:
        said = (
            f"So far the rate of {self[self.a].label} less that of {self[self.b].label} is "
            f"{self.difference:+.3g} big blinds per hand"
        )
        if self.ci95:
            low, high = self.ci95
            said += f" (roughly {low:+.3g} to {high:+.3g})"
        return f"{said}."

    def _undecided(self, low: float, high: float) -> str:
        gaps = [
            f"{self[name].label} could still be better by up to {gap:.3g}"
            for name, gap in ((self.a, high), (self.b, -low))
            if gap > 0
        ]
        said = (
            f"Undecided after {self.hands:,} hands: with 95% confidence, "
            f"{', and '.join(gaps)} big blinds per hand."
        )
        if not self.partial and not self.gate:
            said += f" Raise {length_flag(self.fixed_length)} to narrow that."
        return said

    def _about_gate(self) -> str:
        name = self[self.a].label
        if self.gate == "too_short":
            said = "The gate fails: the run was too short."
            if self.hands_needed is None:
                return f"{said} The difference is so near the limit that no estimate can be given."
            return f"{said} At this difference it needs about {self.hands_needed:,} hands."
        if not self.margin:
            return "The gate passes." if self.gate == "passed" else "The gate fails."
        limit = f"by more than {self.margin:g} big blinds per hand"
        if self.gate == "passed":
            return f"The gate passes: {name} is not worse {limit}."
        return f"The gate fails: {name} is worse {limit}."


def length_flag(fixed_length: bool) -> str:
    return "--hands" if fixed_length else "--max-hands"


def how_to_lengthen(fixed_length: bool, stateful: bool) -> str:
    flag = length_flag(fixed_length)
    return f"Raise {flag} or lower --stretch." if stateful else f"Raise {flag}."
