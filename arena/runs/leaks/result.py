"""What `leaks` returns, and its sentences."""

import textwrap
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from arena.display.console import counted
from arena.display.summary import WIDTH, SummarisedResult, Summary
from arena.runs.leaks.words import listed
from arena.stats.standing import Interval

OPPONENTS_NAMED = 4


@dataclass(frozen=True, kw_only=True)
class Gain:
    """What the bot won by playing otherwise, on deals that did not suggest it.

    Attributes:
        gain_bb_per_hand: In big blinds per hand dealt, with the luck of the cards taken out.
        ci95: Its 95% interval, or None if the run is too short to tell.
    """

    gain_bb_per_hand: float
    ci95: Interval | None


@dataclass(frozen=True, kw_only=True)
class LeakExample:
    """A hand in which the change won more.

    Attributes:
        hand: Its number.
        spot_line: The call of `spot` that rebuilds the decision, as the bot saw it.
        played: What the bot did there, such as "check".
        better: What it did with the change, such as "bet 4.5 bb".
        played_profit_bb: What the hand won as it was played.
        better_profit_bb: What it won with the change.
    """

    hand: int
    spot_line: str
    played: str
    better: str
    played_profit_bb: float
    better_profit_bb: float


@dataclass(frozen=True, kw_only=True)
class Leak(Gain):
    """A habit, and a change to it that wins. The intervals of all leaks hold together.

    Attributes:
        spot: Where it happens, in words.
        streets: The streets of that spot, such as ["turn", "river"].
        played: What the bot does there: "fold", "check", "call", "bet", "raise" or "all_in".
        better: What wins more, as one of the same words.
        habit: `played` in words, with its size and frequency where they matter.
        advice: `better` in words, with its size.
        starting_hands: Before the flop, the spot's hands, such as ["KTs", "A9o"]. Otherwise None.
        percent_of_hands: How many of the hands dealt the change alters.
        examples: Up to three of those.
    """

    spot: str
    streets: list[str]
    played: str
    better: str
    habit: str
    advice: str
    starting_hands: list[str] | None
    percent_of_hands: float
    examples: list[LeakExample]

    def __str__(self) -> str:
        return f"{self.spot}: {self.habit}. {self.advice} wins {per_100(self)} bb/100."


@dataclass(frozen=True, kw_only=True, repr=False)
class Leaks(SummarisedResult):
    """What `leaks` returns.

    Attributes:
        name: The bot's name.
        against: The names of its opponents. The advice holds against these.
        players: The seats at the table.
        seed: The seed that repeats the run.
        hands: The hands that were dealt. Most were played several times.
        calls: How often the bot was asked to act, in all of those plays.
        leaks: The changes that clearly win, the largest gain first.
        together: What all of them win at once. None if the run stopped before that, or if the bot
            is not judged.
        changes_measured: How many changes were measured, the leaks among them.
        errors: The decisions that the bot failed to make in its usual play.
        corrections: Its illegal actions there, which the rules corrected.
        judged: False if it failed over a tenth of its decisions, and so gets no advice.
        remarks: What qualifies the list, in sentences.
        partial: Whether the run stopped early.
    """

    name: str
    against: list[str]
    players: int
    seed: int
    hands: int
    calls: int
    leaks: list[Leak]
    together: Gain | None
    changes_measured: int
    errors: int
    corrections: int
    judged: bool
    remarks: list[str]
    partial: bool

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self)

    def _frame_rows(self) -> list[dict[str, Any]]:
        return [asdict(leak) for leak in self.leaks]

    def _summary(self) -> Summary:
        heading = f"Leaks of {self.name} {field_of(self)}, {counted(self.hands, 'hand')}"
        heading += f", seed {self.seed}"
        if self.partial:
            heading = f"PARTIAL: {heading}"
        said = ["", *numbered(self.leaks, with_spot_lines=True), conclusion(self), *self.remarks]
        return Summary(heading, remarks=said)


def field_of(result: Leaks) -> str:
    """Such as "against Calling and Random, at 3 seats"."""
    named = result.against
    if len(named) > OPPONENTS_NAMED:
        named = [counted(len(named), "opponent")]
    return f"against {listed(named, 'and')}, {table_of(result)}"


def table_of(result: Leaks) -> str:
    return "heads-up" if result.players == 2 else f"at {result.players} seats"


def in_100_hands(gain: Gain) -> tuple[str, str | None]:
    """The gain and its margin in big blinds per 100 hands, with the digits that they deserve."""
    amount = 100 * gain.gain_bb_per_hand
    if gain.ci95 is None:
        return f"{amount:+,.0f}", None
    margin = 100 * (gain.ci95[1] - gain.ci95[0]) / 2
    digits = 0 if margin >= 2 and abs(amount) >= 10 else 1
    return f"{amount:+,.{digits}f}", f"{margin:,.{digits}f}"


def per_100(gain: Gain) -> str:
    amount, margin = in_100_hands(gain)
    return amount if margin is None else f"{amount} ± {margin}"


def numbered(leaks: Sequence[Leak], with_spot_lines: bool) -> list[str]:
    """The list as a summary's remarks."""
    said = []
    for number, leak in enumerate(leaks, 1):
        # A figure stays on one line.
        figure = f"{per_100(leak)} bb/100"
        text = f"{number}. {leak}".replace(figure, figure.replace(" ", "\0"))
        lines = textwrap.fill(text, WIDTH, subsequent_indent="   ", break_on_hyphens=False)
        said.append(lines.replace("\0", " "))
        if with_spot_lines:
            said += [f"   {example.spot_line}" for example in leak.examples[:1]]
            said.append("")
    return said


def conclusion(result: Leaks) -> str:
    if not result.judged:
        return "No advice: the bot failed too many of its decisions."
    if result.together is None:
        return "The run stopped before all of its changes were measured."
    if not result.leaks:
        return (
            f"No change stood out from chance in {counted(result.hands, 'hand')}. "
            "More hands find smaller leaks."
        )
    if len(result.leaks) == 1:
        return "No other change stood out from chance."
    changes = "Both changes" if len(result.leaks) == 2 else f"All {len(result.leaks)} changes"
    if result.together.ci95 is None:
        return f"{changes} together: too few hands to tell."
    return f"{changes} together win {per_100(result.together)} bb/100."
