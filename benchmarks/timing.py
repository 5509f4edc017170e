"""How every benchmark measures: work per CPU-second, in turns with its peer, as a median ratio."""

import os
import random
import statistics
import time
from collections.abc import Callable

# Container images often set this, and then every timed command would compile all that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

Work = Callable[[], float]
"""Does some work and returns how much: hands, trials or iterations."""

Clock = Callable[[], float]


def cpu_seconds() -> float:
    """CPU time of this process and of the children that it has waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def rate(work: Work, clock: Clock = cpu_seconds) -> float:
    started = clock()
    amount = work()
    return amount / (clock() - started)


def versus(
    label: str, ours: Work, peer: Work, target: str, repeats: int = 3, clock: Clock = cpu_seconds
) -> float:
    """Time both in turns, print a row, and return the median of our rate over the peer's."""
    pairs, before = [], rate(peer, clock)
    for _ in range(repeats):  # the peer runs on both sides, as the machine's speed drifts
        mine, after = rate(ours, clock), rate(peer, clock)
        pairs.append((mine, statistics.geometric_mean([before, after])))
        before = after
    ratio = statistics.median(mine / theirs for mine, theirs in pairs)
    mine, theirs = (statistics.median(column) for column in zip(*pairs, strict=True))
    print(f"{label:<44} {mine:>13,.0f} / {theirs:>11,.0f} = {ratio:7.2f}  ({target})", flush=True)
    return ratio


def open_spiel_holdem(seats: int, bets: str = "fullgame"):
    import pyspiel

    blinds = "2 1" if seats == 2 else " ".join(["1", "2", *["0"] * (seats - 2)])
    return pyspiel.load_game(
        "universal_poker",
        {
            "betting": "nolimit",
            "bettingAbstraction": bets,
            "numPlayers": seats,
            "numRounds": 4,
            "blind": blinds,
            "firstPlayer": "2 1 1 1" if seats == 2 else "3 1 1 1",
            "numSuits": 4,
            "numRanks": 13,
            "numHoleCards": 2,
            "numBoardCards": "0 3 1 1",
            "stack": " ".join(["200"] * seats),
        },
    )


def yardstick(hands: int = 20_000) -> float:
    """The work whose rate is S: OpenSpiel checking three seats down to a showdown."""
    game, rng, deck = open_spiel_holdem(3), random.Random(1), range(52)
    for _ in range(hands):
        state, cards = game.new_initial_state(), rng.sample(deck, 11)
        while not state.is_terminal():
            state.apply_action(cards.pop() if state.is_chance_node() else 1)
        state.returns()
    return hands
