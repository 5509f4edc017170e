"""`Agent.note`, from the decision to each place that shows it."""

import json
import re
from dataclasses import dataclass

import anyio
import pytest
from support import run_arena, table
from support.bot_sources import bot, write
from support.browser import chromium, texts
from support.play_table import open_table

from arena import Agent, Call, Historian, HoldemSimulation, compare, league
from arena.agents import CallingAgent

MARKUP = "</script><img src=x onerror=alert(1)>"
EXPLAINER = f"""
import anyio
from arena import Agent, Call, Historian

class Explainer(Agent, Historian):
    def __init__(self):
        self.note("said while built")

    def historian(self):
        return self

    async def record_action(self, hand_id, state, event):
        self.note("said while listening")

    async def act(self, hand_id, state):
        self.note(f"decision {{len(state.actions)}} holding {{state.hole_cards[0]}}")
        await anyio.sleep(0)
        self.note("{MARKUP}\\x1b[2J")
        return Call()
"""


class Noting(Agent):
    def __init__(self, *texts):
        self.texts = texts

    async def act(self, hand_id, state):
        for text in self.texts:
            self.note(text)
        return Call()


def notes_of(*agents, **options):
    simulation = HoldemSimulation(table([100] * len(agents)), agents, seed=1, **options)
    final = anyio.run(simulation.run)
    assert final.is_complete
    return simulation.notes


def hands_in(report):
    """Each example hand's decisions, as (seat, note)."""
    decisions = []
    for steps in re.finditer(r'"steps":', text := report.read_text()):
        found, _ = json.JSONDecoder().raw_decode(text, steps.end())
        decisions.append([(each["seat"], each.get("botNote")) for each in found if "spot" in each])
    return decisions


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path, {"explainer.py": EXPLAINER})


def test_a_note_belongs_to_its_decision():
    assert notes_of(Noting("why", 0.5), CallingAgent()) == dict.fromkeys([0, 3, 5, 7], "why\n0.5")
    assert notes_of(CallingAgent(), CallingAgent()) is None


def test_a_note_is_bounded_and_can_be_saved():
    note = notes_of(Noting("\ud800", *["x" * 700] * 500), CallingAgent())[0]
    assert note == "?\n" + "x" * 700 + "\n" + "x" * 700 + "\n" + "x" * 595 + "…"


def test_a_failed_decision_keeps_its_note():
    class Failing(Agent):
        async def act(self, hand_id, state):
            self.note("about to divide")
            return 1 / 0

    assert notes_of(Failing(), CallingAgent()) == {0: "about to divide"}


def test_rivals_and_historians_see_the_same_hand_with_and_without_notes():
    class Watcher(Agent, Historian):
        def __init__(self):
            self.seen = []

        def historian(self):
            return self

        async def record_action(self, hand_id, state, event):
            self.seen.append((state.__reduce__(), event))

        async def act(self, hand_id, state):
            self.seen.append(state.__reduce__())
            return Call()

    seen = []
    for agent in (Noting("a secret"), Noting()):
        rival, historian = Watcher(), Watcher()
        notes_of(agent, rival, historians=[historian])
        seen.append((rival.seen, historian.seen))
    assert seen[0] == seen[1]


def test_a_bot_may_have_a_note_of_its_own():
    @dataclass
    class WithField(Agent):
        note: list
        size: int  # a default for `note` would make this an error

        async def act(self, hand_id, state):
            self.note.append(self.size)
            return Call()

    own = WithField([], 3)
    assert notes_of(own, Noting("why"), strict=True) == dict.fromkeys([1, 2, 4, 6], "why")
    assert own.note == [3] * 4


@pytest.mark.parametrize("isolate", [False, True])
@pytest.mark.slow
def test_a_report_has_each_note_at_its_decision_after_a_resume(folder, isolate):
    field = folder / "explainer.py", "@calling"
    options = {"seed": 1, "workers": 0, "isolate": isolate, "output_dir": folder / "out"}
    compare(*field, num_games=20, **options)
    (folder / "out" / "report.html").unlink()
    compare(*field, num_games=20, resume=True, **options)
    hands = hands_in(folder / "out" / "report.html")
    assert len(hands) >= 2
    for decisions in hands:
        assert len({seat for seat, note in decisions if note}) == 1
        noted = {index: note for index, (_, note) in enumerate(decisions) if note}
        assert len(noted) == 4
        for index, note in noted.items():
            assert re.fullmatch(rf"decision {index} holding ..\n{re.escape(MARKUP)}\x1b\[2J", note)


@pytest.mark.slow
def test_the_replayer_shows_a_note_as_text(folder):
    compare(folder / "explainer.py", "@calling", num_games=5, workers=0, output_dir=folder / "out")
    with chromium() as browser:
        page = browser.new_page(offline=True)
        page.goto((folder / "out" / "report.html").as_uri())
        page.locator(".hand-link:visible").first.click()
        page.wait_for_selector("#replayer .bot-note")
        assert [MARKUP in text for text in texts(page, "#replayer .bot-note")] == [True] * 4
        assert not page.locator("#replayer img").count()


@pytest.mark.parametrize("command, hand", [("compare", 0), ("tournament", 1001)])
def test_replay_prints_notes_as_comments(folder, command, hand):
    arguments = command, "explainer.py", "@calling", "-s", 1, "--replay", hand, "--workers", 0
    printed = run_arena(*arguments, cwd=folder).stdout
    assert printed.count("  #   decision ") == printed.count(f"  #   {MARKUP}\\x1b[2J\n") == 4


@pytest.mark.slow
def test_play_shows_notes_once_the_hand_is_over(folder):
    with open_table("explainer.py", "-s", 1, cwd=folder) as client:
        client.act("call")
        client.act("bet", 20)
        assert client.at_turn()["choices"] and "holding" not in str(client.received)
        steps = client.call_down()["hand"]["steps"]
        notes = [step["botNote"] for step in steps if "botNote" in step]
        assert re.match(r"decision 1 holding [2-9TJQKA][cdhs]\n", notes[0])


@pytest.mark.slow
def test_play_blanks_the_cards_of_a_bot_that_did_not_show_them(folder):
    raiser = bot("self.note(f'holding {state.hole_cards[0]}')\nreturn AllIn()")
    with open_table("raiser.py", "-s", 1, cwd=write(folder, {"raiser.py": raiser})) as client:
        client.act("call")
        steps = client.act("fold")["hand"]["steps"]
    assert [step["botNote"] for step in steps if "botNote" in step] == ["holding ??"]


@pytest.mark.slow
def test_a_league_publishes_no_note(folder):
    league(folder / "explainer.py", "@calling", num_games=3, workers=0, output_dir=folder / "out")
    files = [file for file in (folder / "out").rglob("*") if file.is_file()]
    assert len(files) >= 4 and not any(b"holding" in file.read_bytes() for file in files)
