"""Whether a run uses AIVAT. The choice never depends on a clock, so a seed repeats the result."""

from dataclasses import replace

from arena._util.numbers import switch
from arena.errors import InputError
from arena.runs.setup import Setup

FEW_HANDS = 20_000  # up to here AIVAT costs under a minute, and the bot is probably slow
REMOTE = ("http", "acpc")


def obstacle_to_aivat(setup: Setup, adjust: bool) -> str | None:
    if setup.stakes.max_players != 2:
        return "is for two seats; add -p 2"
    if not setup.stating_range:
        return "needs an agent with `range_strategy`, such as @pro"
    return None if adjust else "does not go with --no-adjust"


def choose_aivat(setup: Setup, asked: bool | None, adjust: bool, few_hands: bool) -> bool:
    """If it is used, cards are hidden: the estimate assumes that nobody saw another's."""
    obstacle = obstacle_to_aivat(setup, adjust)
    if asked is None:
        others = [config.type for config in setup.configs if config.type != "pro"]
        remote = bool(others) and all(kind in REMOTE for kind in others)
        slow = remote or (few_hands and setup.play_options.hide_cards)
        # A user's own `range_strategy` may be only approximate, so it is trusted only if asked.
        pros = [number for number, config in enumerate(setup.configs) if config.type == "pro"]
        if obstacle or not (slow and pros):
            return False
        setup.stating_range = pros
    elif not switch("--aivat", asked):
        return False
    elif obstacle:
        raise InputError(f"--aivat {obstacle}")
    setup.play_options = replace(setup.play_options, hide_cards=True)
    return True
