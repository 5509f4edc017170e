"""Bytes as a config file: it is refused with a cause, or its agents play a valid hand."""

import tempfile
from pathlib import Path

from arena import GameState, InputError, load_field
from arena.agents.loading.config_text import read_json

from .playing import play_checked

# A mutated config of these types could run any installed code, or reach any host.
NEVER_LOADED = {"python", "http", "acpc"}
# A mutated search budget can be as long as it likes, so only these are asked to play.
QUICK = {"all_in", "calling", "folding", "preflop_chart", "random", "random_pot_control", "replay"}
TABLE = GameState([200, 31, 80], small_blind=1, big_blind=2)


def types_in(data):
    if isinstance(data, dict):
        return {str(data.get("type")).strip().lower()} if "type" in data else set()
    return set().union(*map(types_in, data)) if isinstance(data, list) else set()


def check(data):
    with tempfile.NamedTemporaryFile(suffix=".json", buffering=0) as file:
        file.write(data)
        try:
            types = types_in(read_json(Path(file.name)))
            if types & NEVER_LOADED:
                return
            agents = load_field(file.name)
        except InputError:
            return
    if types <= QUICK:
        play_checked(TABLE, (agents * 3)[:3], seed=len(data))
