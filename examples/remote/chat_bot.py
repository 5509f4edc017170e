"""A bot that asks a language model, through any OpenAI-compatible chat endpoint.

export OPENAI_BASE_URL=http://127.0.0.1:8080/v1 OPENAI_MODEL=my-model  # and OPENAI_API_KEY
arena duel examples/remote/chat_bot.py examples/configs/calling.json --max-hands 200 --workers 1
"""

import json
import os
import re

from arena import Action, Agent, AllIn, Bet, Call, Fold, GameState, InputError
from arena.agents.remote.http_endpoint import Endpoint

RULES = (
    "You play no-limit Texas hold'em to win chips. "
    "End your answer with one line, copied from the legal actions, with a number in place of N."
)


class ChatBot(Agent):
    def __init__(self, base_url: str | None = None, model: str | None = None) -> None:
        self.base_url = base_url or os.environ.get("OPENAI_BASE_URL", "")
        self.model = model or os.environ.get("OPENAI_MODEL", "")
        if not (self.base_url and self.model):
            raise InputError("set OPENAI_BASE_URL and OPENAI_MODEL, or give both in params")

    async def open(self) -> Endpoint:
        """An Endpoint retries, waits out rate limits, and stops the run if the server is gone."""
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        endpoint = Endpoint(
            f"{self.base_url.rstrip('/')}/chat/completions",
            {"Authorization": f"Bearer {key}"} if key else {},
            has_secrets=bool(key),
            timeout=3600,  # --act-timeout limits each decision
            retries=3,
            max_reply_bytes=2**22,
        )
        endpoint.keep_connections()
        return endpoint

    async def close(self) -> None:
        await self.shared.close()

    async def act(self, hand_id: int, state: GameState) -> Action:
        messages = [
            {"role": "system", "content": RULES},
            {"role": "user", "content": describe(state)},
        ]
        request = {"model": self.model, "messages": messages, "seed": self.rng.getrandbits(31)}
        reply = json.loads(await self.shared.post(json.dumps(request).encode(), self.name))
        return read_answer(reply["choices"][0]["message"]["content"], state)


def describe(state: GameState) -> str:
    """The hand in words. It reads `hole_cards`, never `hands`, which has every seat's."""
    legal = ["fold", "call"] if state.to_call else ["check"]
    if state.can_raise:
        legal += [f"raise to N (from {state.min_bet:.10g} to {state.max_bet:.10g})", "all in"]
    stacks = (f"{state.position(seat)} {state.stacks[seat]:.10g}" for seat in state.in_hand)
    moves = (
        f"{move.round}: {state.position(move.seat)} {move.kind}"
        + (f" to {move.total:.10g}" if move.amount and not move.kind.is_dead else "")
        + (f" {move.amount:.10g}" if move.kind.is_dead else "")
        for move in state.moves
    )
    rules = state.rules
    cap = "" if rules.rake_cap is None else f", at most {rules.rake_cap:.10g},"
    rake = f"The house takes {rules.rake_percent:g}%{cap} of a pot that reaches the flop."
    lines = [
        *([rake] if rules.rake_percent else []),
        *moves,
        f"You are {state.position()} and hold {' '.join(map(str, state.hole_cards))}.",
        f"Board: {' '.join(map(str, state.board)) or 'none yet'}. Stacks: {', '.join(stacks)}.",
        f"The pot is {state.pot:.10g}, and it costs {state.to_call:.10g} to stay in.",
        f"Legal actions: {'; '.join(legal)}",
    ]
    return "\n".join(lines)


def read_answer(answer: str, state: GameState) -> Action:
    """The last action that the model names. Naming none is an error, which the ledger counts."""
    pattern = r"\b(fold|check|call|all.in)\b|\b(?:raise|bet)(?: to)? \$?(\d[\d,]*(?:\.\d+)?)"
    named = re.findall(pattern, answer.lower())
    if not named:
        raise ValueError(f"the model named no action: {answer[:200]!r}")
    word, total = named[-1]
    if total:
        return Bet(max(state.min_bet, float(total.replace(",", ""))))
    if word == "fold" or (word == "check" and state.to_call):
        return Fold()
    return Call() if word in ("check", "call") else AllIn()
