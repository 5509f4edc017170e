"""What a league's options come to, and which of them its matches depend on."""

import json
from dataclasses import replace

from arena.errors import InputError
from arena.isolation.connection import Limits
from arena.runs.isolating import limits_from
from arena.runs.league.chat_entries import key_addresses
from arena.runs.league.entries import digest_of
from arena.runs.league.options import LeagueOptions
from arena.runs.setup import USUAL_PLAYERS, Setup
from arena.runs.stretches import GROWING, Stretches


class LeagueSettings:
    """`by_flag` has every setting that a match depends on, except the seed and the seats."""

    def __init__(self, options: LeagueOptions) -> None:
        self.games, self.players = options["num_games"], options["players"]
        self.line_ups, self.time_bank = options["line_ups"], options["time_bank"]
        self.adjust = options["adjust"]
        stretch = options["stretch"]
        self.stretches = Stretches([stretch]) if stretch else GROWING
        self.limits = _limits(options)
        # The entries load later, each with limits of its own, so this setup seats nobody.
        own = {"stretch": None, "sandbox": None, "max_memory": None}
        self.setup = Setup([], self.players or USUAL_PLAYERS, {**options, **own})
        settings = {
            **self.setup.stakes.settings(),
            "hide_cards": True,
            "num_games": self.games,
            "time_bank": self.time_bank,
            "stretch": stretch,
            "adjust": self.adjust,
            "act_timeout": self.limits.act_timeout,
            "max_memory": self.limits.max_memory // 10**6,
            # Confinement is no setting: an honest entry plays the same with and without it.
            "sandbox": digest_of(self.limits.sandbox)[:8] if self.limits.sandbox else "",
        }
        # 10 and 10.0 are one setting.
        self.by_flag = json.loads(json.dumps(settings), parse_float=_plain_number)


def _limits(options: LeagueOptions) -> Limits:
    limits = limits_from(options, in_league=True)
    if options["no_sandbox"] and limits.sandbox:
        raise InputError("--sandbox and --no-sandbox contradict each other; give one of them")
    is_confined = not (options["no_sandbox"] or limits.sandbox)
    allow_remote = options["allow_remote"]
    addresses = key_addresses(options["share_key_with"], allow_remote)
    return replace(limits, confined=is_confined, allow_remote=allow_remote, key_addresses=addresses)


def _plain_number(text: str) -> float:
    return int(float(text)) if float(text).is_integer() else float(text)
