"""Rates the shipped agents, and rewrites the scale that `arena rate` shows.

Run it whenever @pro or one of them changes. A test compares `sample` with a short run of its own.
"""

import json
import sys

from arena import rate
from arena.runs.rating.figures import SCALE_FILE

HANDS = int(sys.argv[1]) if sys.argv[1:] else 200_000
AGENTS = {
    "@cfr": HANDS // 5,
    **dict.fromkeys(("@tight_aggressive", "@preflop_chart", "@pot_control"), HANDS),
    **dict.fromkeys(("@folding", "@calling", "@random"), HANDS // 2),
}

scale = {}
for name, hands in AGENTS.items():
    rating, short = (
        rate(name, size, exploit_hands=0, leak_hands=0, aivat=False, seed=1) for size in (hands, 24)
    )
    scale[name] = {"sample": [short.heads_up.real_bb_per_hand, short.six_max.real_bb_per_hand]}
    for key, table in (("heads_up", rating.heads_up), ("six_max", rating.six_max)):
        rounded = [round(figure, 4) for figure in (table.bb_per_hand, *table.ci95)]
        scale[name][key] = {"bb_per_hand": rounded[0], "ci95": rounded[1:], "hands": table.hands}
    print(name, scale[name], flush=True)
SCALE_FILE.write_text(json.dumps(scale, indent=1) + "\n")
