"""The options of a league, checked."""

import json
import math
from dataclasses import replace
from typing import Any

from arena._util.numbers import real_number, switch, whole_number
from arena.errors import InputError
from arena.isolation.connection import Limits
from arena.runs.isolating import limits_from
from arena.runs.league.entries import digest_of
from arena.runs.setup import MAX_STRETCH, Setup, SharedOptions
from arena.runs.stretches import GROWING, Stretches

DEFAULT_TIME_BANK, DEFAULT_LINE_UPS, MAX_GAMES = 60.0, 200, 1_000_000


class LeagueOptions(SharedOptions, total=False):
    """Each is the command-line flag of the same name."""

    num_games: int
    players: int | None
    line_ups: int
    time_bank: float
    adjust: bool
    force: bool
    sandbox: str | None
    no_sandbox: bool
    allow_remote: bool
    max_memory: int | None


class LeagueSettings:
    """`by_flag` has every setting that a match depends on, except the seed and the seats."""

    def __init__(self, options: dict[str, Any]) -> None:
        self.games = whole_number("--num-games", options.pop("num_games", 1000), 1, MAX_GAMES)
        players, stretch = options.pop("players", None), options.pop("stretch", None)
        self.players = None if players is None else whole_number("--players", players, 2, 16)
        self.line_ups = whole_number("--line-ups", options.pop("line_ups", DEFAULT_LINE_UPS), 1)
        self.time_bank = real_number("--time-bank", options.pop("time_bank", DEFAULT_TIME_BANK))
        if not 0 < self.time_bank < math.inf:
            raise InputError(f"--time-bank must be above 0 seconds, not {self.time_bank}")
        self.adjust = switch("--adjust", options.pop("adjust", True))
        stretch = None if stretch is None else whole_number("--stretch", stretch, 1, MAX_STRETCH)
        self.stretches = Stretches([stretch]) if stretch else GROWING
        self.limits = _limits(options)
        shared = {key: options[key] for key in options if key not in ("sandbox", "max_memory")}
        self.setup = Setup([], (2, 2), shared | {"hide_cards": True})
        table = self.setup.settings()
        settings = {key: table[key] for key in table if key not in ("players", "seed")}
        settings |= {"num_games": self.games, "time_bank": self.time_bank, "stretch": stretch}
        settings |= {"adjust": self.adjust, "act_timeout": self.limits.act_timeout}
        settings |= {"max_memory": self.limits.max_memory // 10**6}
        # Confinement is no setting: an honest entry plays the same with and without it.
        settings["sandbox"] = digest_of(self.limits.sandbox)[:8] if self.limits.sandbox else ""
        # 10 and 10.0 are one setting.
        self.by_flag = json.loads(json.dumps(settings), parse_float=_plain_number)


def _limits(options: dict[str, Any]) -> Limits:
    no_sandbox = switch("--no-sandbox", options.pop("no_sandbox", False))
    allow_remote = switch("--allow-remote", options.pop("allow_remote", False))
    limits = limits_from(options, in_league=True)
    if no_sandbox and limits.sandbox:
        raise InputError("--sandbox and --no-sandbox contradict each other; give one of them")
    return replace(limits, confined=not (no_sandbox or limits.sandbox), allow_remote=allow_remote)


def _plain_number(text: str) -> float:
    return int(float(text)) if float(text).is_integer() else float(text)
