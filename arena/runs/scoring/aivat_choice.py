"""Whether a run uses AIVAT. The choice never depends on a clock, so a seed repeats the result."""

from arena.errors import InputError
from arena.runs.setup import Setup

FEW_HANDS = 100_000  # up to here AIVAT costs about ten CPU-seconds, whatever the bots cost


def obstacle_to_aivat(setup: Setup, adjust: bool) -> str | None:
    if setup.stakes.max_players != 2:
        return "is for two seats; add --players 2"
    if not setup.stating_range:
        return "needs an agent with `range_strategy`, such as @pro"
    if setup.open_cards:
        return "assumes that nobody sees another's cards, so it does not go with --open-cards"
    if setup.seeing_all_cards:
        return f"assumes that nobody sees another's cards, but {setup.seeing_all_cards[0]} does"
    if not adjust:
        return "does not go with --no-adjust"
    return None


def choose_aivat(setup: Setup, asked: bool | None, adjust: bool, few_hands: bool) -> list[int]:
    """The agents whose stated ranges it uses. Without any, it is off."""
    obstacle = obstacle_to_aivat(setup, adjust)
    if asked:
        if obstacle:
            raise InputError(f"--aivat {obstacle}")
        return setup.stating_range
    if asked is False or obstacle:
        return []
    others = [config for config in setup.configs if config.type != "pro"]
    all_are_remote = bool(others) and all(config.is_remote for config in others)
    if not (few_hands or all_are_remote):
        return []
    # A user's own `range_strategy` may be only approximate, so it is trusted only if asked.
    return [number for number, config in enumerate(setup.configs) if config.type == "pro"]
