"""The strength figures of docs/reference/cfr-agent.md: `python benchmarks/strength.py [PART...]`.

The parts are field, heads-up, exploit, deep and speed; the default is all of them.
"""

import asyncio
import sys
import time
from pathlib import Path

from timing import cpu_seconds

from arena import GameState, HoldemSimulation, compare, exploit, load_agent

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
FIELD = EXAMPLES / "configs"
CFR = FIELD / "cfr.json"
DEEP = EXAMPLES / "cfr_deep.json"
TIGHT_AGGRESSIVE = EXAMPLES / "bots" / "tight_aggressive.py"
SEED = 2026


def result(standing) -> str:
    low, high = standing.interval
    return f"{standing.name} {standing.rate:+.2f} ({low:+.2f} to {high:+.2f})"


def field() -> None:
    for players, games in (2, 500), (6, 10):
        ledger = compare(FIELD, num_games=games, players=players, seed=SEED, hide_cards=True)
        first, second = ledger.agents[:2]
        print(f"-p {players} -n {games}: {result(first)}, then {result(second)}")


def head_to_head(one: Path, other: Path, games: int) -> None:
    ledger = compare(one, other, num_games=games, players=2, seed=SEED, hide_cards=True)
    print(f"{result(ledger[load_agent(one).name])} against {other.stem}, {ledger.hands:,} hands")


def heads_up() -> None:
    for other in sorted(set(FIELD.glob("*.json")) - {CFR}):
        head_to_head(CFR, other, 1500)
    head_to_head(CFR, TIGHT_AGGRESSIVE, 10_000)
    head_to_head(CFR, EXAMPLES / "pro.json", 10_000)


def best_response(config: Path, hands: int, bets: bool) -> None:
    started = cpu_seconds()
    found = exploit(config, hands, bets=bets, seed=SEED)
    print(
        f"{found.name} loses {found.mbb_per_hand:+.0f} mbb ({found.ci95[0]:+.0f} to "
        f"{found.ci95[1]:+.0f}) to {'bets' if bets else 'fold/call'}, {hands:,} hands, "
        f"{cpu_seconds() - started:.0f} CPU-seconds"
    )


def exploitability() -> None:
    best_response(CFR, 6000, bets=False)
    best_response(CFR, 3000, bets=True)


def deep() -> None:
    head_to_head(DEEP, CFR, 600)


async def decision_time(config: Path, hands: int) -> None:
    agent, spent = load_agent(config), []
    act = agent.act

    async def timed(hand_id, state):
        started = time.process_time()
        action = await act(hand_id, state)
        spent.append(time.process_time() - started)
        return action

    agent.act = timed
    seats = [agent, load_agent(TIGHT_AGGRESSIVE)]
    for hand in range(hands):
        table = GameState([200, 200], small_blind=1, big_blind=2, dealer=hand % 2)
        await HoldemSimulation(table, seats, seed=hand, strict=True).run()
    print(f"{agent.name}: {1000 * sum(spent) / len(spent):.2f} ms a decision, heads-up")


def speed() -> None:
    asyncio.run(decision_time(CFR, 5000))
    asyncio.run(decision_time(DEEP, 200))


PARTS = {
    "field": field,
    "heads-up": heads_up,
    "exploit": exploitability,
    "deep": deep,
    "speed": speed,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"unknown part {unknown.pop()!r}: choose from {', '.join(PARTS)}")
    sys.stdout.reconfigure(line_buffering=True)
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
