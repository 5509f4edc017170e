"""The tables that a bot is rated at."""

from arena._util.options import flag_for
from arena.agents.config import AgentConfig
from arena.display.console import note
from arena.game.stakes import Stakes
from arena.runs.rating.figures import table_name
from arena.runs.rating.job import BOT
from arena.runs.rating.options import RateOptions
from arena.runs.setup import Setup, TableRefusedError


def table_sizes(options: RateOptions) -> list[int]:
    if options["players"]:
        return [options["players"]]
    return [6] if options["straddle"] else [2, 6]  # heads-up, nobody straddles


def setups_for(configs: list[AgentConfig], options: RateOptions) -> dict[str, Setup]:
    """A setup for each table that the bot can play, by name. It fixes the seed in `options`."""
    setups, refusals = {}, {}
    for seats in table_sizes(options):
        name = table_name(seats)
        try:
            setups[name] = setup = Setup(configs, seats, {**options, "hide_cards": True})
        except TableRefusedError as refusal:
            refusals[name] = refusal
            continue
        options["seed"] = setup.seed
        if not setup.stateful:
            options["stretch"] = None  # that it has no effect has been said
    if not setups:
        raise next(iter(refusals.values()))
    for name, reason in refusals.items():
        note(f"leaving out {name}: {reason}")
    return setups


def unusual_stakes(setup: Setup) -> str | None:
    """In words, how the table differs from the one at which the shipped agents were rated."""
    chosen, own = setup.stakes.settings(), setup.configs[BOT].own_table()
    if own and all(chosen.get(key, value) == value for key, value in own.options().items()):
        return str(own)
    usual = Stakes(min_players=2, max_players=2).settings()
    flags = [
        f"{flag_for(key)} {'none' if value is None else format(value, '.12g')}"
        for key, value in chosen.items()
        if value != usual[key]
    ]
    return " ".join(flags) or None
