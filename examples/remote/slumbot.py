"""Plays any agent against Slumbot, heads-up at 200 big blinds, and saves the hands.

python examples/remote/slumbot.py my_bot.py -n 1000 -o slumbot.ohh
arena hands stats slumbot.ohh

A simulation needs its cards in advance, so the hand is replayed for each of Slumbot's responses.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from typing import Any

import anyio
import httpx

from arena import (
    Action,
    Agent,
    Bet,
    Call,
    Deal,
    Fold,
    GameState,
    Historian,
    HoldemSimulation,
    InputError,
    Kind,
    RunError,
    events,
    load_agent,
)
from arena.historians import MemoryHistorian, OpenHandHistoryHistorian

URL = "https://slumbot.com/slumbot/api"
OURS, THEIRS = 0, 1  # the seats
LETTERS = {Kind.FOLD: "f", Kind.CHECK: "k", Kind.CALL: "c"}
Response = dict[str, Any]


class Slumbot:
    def __init__(self, client: httpx.AsyncClient) -> None:
        self.client, self.session = client, dict[str, str]()

    async def post(self, endpoint: str, **body: str) -> Response:
        reply = await self.client.post(endpoint, json=self.session | body)
        if not reply.is_success or "error_msg" in reply.json():
            raise RunError(f"Slumbot refused {endpoint} ({reply.status_code}): {reply.text:.300}")
        response: Response = reply.json()
        if response.get("token"):  # it may change at any time
            self.session["token"] = response["token"]
        return response


class Relay(Historian):
    """Tells the agent's own historian each event once, however often the hand is replayed."""

    def __init__(self, historian: Historian) -> None:
        self.listens_to, self.sees_showdown = historian.listens_to, historian.sees_showdown
        self.historian, self.heard, self.told = historian, 0, 0
        historian.take_seat(OURS)

    def take_seat(self, seat: int) -> None:
        self.heard = 0

    async def record_action(self, hand_id: int, state: GameState, event: events.Event) -> None:
        self.heard += 1
        if self.heard > self.told:
            self.told = self.heard
            await self.historian.record_action(hand_id, state, event)


class OurTurnError(Exception):
    """Stops a replay where the response ends. Its argument is the state that our agent sees."""


class Scripted(Agent):
    def __init__(self, name: str, script: Iterator[str], relay: Relay | None = None) -> None:
        self.name, self.script, self.relay = name, script, relay

    def historian(self) -> Historian | None:
        return self.relay

    async def act(self, hand_id: int, state: GameState) -> Action:
        word = next(self.script, None)
        if word is None:
            raise OurTurnError(state)
        if word.startswith("b"):
            return Bet(int(word[1:]))  # the street's total, as in the arena
        return Fold() if word == "f" else Call()


async def replay(
    response: Response, hand_id: int, name: str, relay: Relay | None, memory: MemoryHistorian
) -> GameState:
    """The state at our turn, or at the end of the hand."""
    dealer = OURS if response["client_pos"] == 1 else THEIRS
    start = GameState(
        [20_000, 20_000], small_blind=50, big_blind=100, dealer=dealer, max_raises=None, chip=1
    )
    hands = ["".join(response.get(key) or []) or None for key in ("hole_cards", "bot_hole_cards")]
    script = iter(re.findall(r"b\d+|[fck]", response["action"]))
    seats = [Scripted(name, script, relay), Scripted("Slumbot", script)]
    deal = Deal(hands, "".join(response["board"]))
    try:
        return await HoldemSimulation(
            start, seats, historians=[memory], deal=deal, strict=True, hand_id=hand_id
        ).run()
    except OurTurnError as turn:
        state: GameState = turn.args[0]
        return state


async def play_hand(slumbot: Slumbot, agent: Agent, hand_id: int, file: Historian) -> float:
    """What the agent won, in big blinds."""
    own = agent.historian()
    relay = Relay(own) if own else None
    response = await slumbot.post("new_hand")
    while True:
        memory = MemoryHistorian()
        state = await replay(response, hand_id, agent.name, relay, memory)
        if state.is_complete:
            break
        move = state.apply(await agent.act(hand_id, state)).actions[-1]  # made legal by the rules
        response = await slumbot.post("act", incr=LETTERS.get(move.kind, f"b{move.total:.0f}"))

    is_shown = bool(response.get("bot_hole_cards"))  # if not, the replay made its cards up
    if state.profits[OURS] != response.get("winnings") or (state.went_to_showdown and not is_shown):
        raise RunError(f"the hand {response['action']} does not explain Slumbot's result")
    for _, after, event in memory.records:
        await file.record_action(hand_id, after if is_shown else after.seen_by(OURS), event)
    return state.profits[OURS] / state.big_blind


async def main(options: argparse.Namespace) -> None:
    agent = load_agent(options.agent)
    if agent.sees_all_cards:
        raise InputError(f"{agent.name} reads every seat's cards, and Slumbot hides its own")
    with OpenHandHistoryHistorian(options.output, append=options.append) as file:
        agent.shared = await agent.open()
        try:
            async with httpx.AsyncClient(base_url=options.url, timeout=60) as client:
                slumbot, won = Slumbot(client), 0.0
                for hand_id in range(options.hands):
                    won += await play_hand(slumbot, agent, hand_id, file)
        finally:
            await agent.close()
    print(f"{agent.name} won {won:+,.1f} big blinds in {options.hands:,} hands")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Play an agent against Slumbot.")
    parser.add_argument("agent", help="anything that `arena rate` takes")
    parser.add_argument("-n", "--hands", type=int, default=100)
    parser.add_argument("-o", "--output", default="slumbot.ohh")
    parser.add_argument("--append", action="store_true", help="add to an existing file")
    parser.add_argument("--url", default=URL)
    try:
        anyio.run(main, parser.parse_args())
    except (InputError, RunError, httpx.HTTPError) as error:
        sys.exit(f"{type(error).__name__}: {error}")
