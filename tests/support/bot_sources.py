"""Bots as source text, for tests that must not import them."""

import re
import textwrap

from support import ROOT


def bot(act="return Call()", top="", members=""):
    act, members = (textwrap.dedent(part).strip() for part in (act, members))
    return (
        f"from arena import Agent, AllIn, Bet, Call, Fold, RunError\n"
        f"{textwrap.dedent(top)}\nclass MyBot(Agent):\n"
        f"{textwrap.indent(members, '    ')}\n    async def act(self, hand_id, state):\n"
        f"{textwrap.indent(act, ' ' * 8)}\n"
    )


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def documented_sandbox():
    return re.search(r'SANDBOX="(.*?)"', (ROOT / "docs/guides/isolation.md").read_text(), re.S)[1]
