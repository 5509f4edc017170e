"""Tournaments: speed beside `compare`, ICM beside PokerKit, and how often an interval holds.

Usage: python benchmarks/tournaments.py [speed] [icm] [coverage]
"""

import sys
from functools import partial

from hands import FIVE, arena
from timing import versus

from arena import icm, tournament


def speed():
    for players, tournaments, games in ((3, 12_000, 5000), (5, 8000, 2000)):
        shared = *FIVE, "-p", players, "--workers", 1
        versus(
            f"hands, {players} seats: tournament / compare",
            partial(arena, "tournament", *shared, "-n", tournaments),
            partial(arena, "compare", *shared, "-n", games),
            "at least 0.5",
        )


def icm_speed():
    from pokerkit import calculate_icm

    def calls(count, function, *arguments):
        return len([function(*arguments) for _ in range(count)])

    stacks = range(1000, 17_000, 1000)
    peer = partial(calls, 20, calculate_icm, [50, 30, 20], stacks)
    for payouts, count in (([50, 30, 20], 1000), (range(16, 0, -1), 10)):
        label = f"ICM, 16 players, {len(payouts)} paid / PokerKit, 3 paid"
        versus(label, partial(calls, count, icm, stacks, payouts), peer, "no target")


def coverage():
    for players in (3, 5):
        play = partial(tournament, *FIVE, players=players, workers=0)
        truth = play(num_games=30_000, seed=0)
        for games, runs in ((10, 300), (100, 200)):
            lines = [
                line for seed in range(runs) for line in play(num_games=games, seed=seed + 1).agents
            ]
            held = sum(
                line.ci95[0] <= truth[line.name].prize_share <= line.ci95[1] for line in lines
            )
            print(
                f"{players} seats, {games} tournaments: {held / len(lines):.1%} of {len(lines):,}"
            )


ROWS = {"speed": speed, "icm": icm_speed, "coverage": coverage}

if __name__ == "__main__":
    for row in sys.argv[1:] or ROWS:
        ROWS[row]()
