"""No agent sees another's cards unless it declares that, or the run opens them."""

import json

import anyio
import pytest
from support import arena_json, play, run_arena, table

from arena import (
    Agent,
    Call,
    Historian,
    InputError,
    Tournament,
    compare,
    duel,
    exploit,
    generate,
    league,
    rate,
    tournament,
)
from arena.agents import CallingAgent
from arena.env.gym import HoldemEnv
from arena.events import FailedAction, HoleCards

QUICK = {"seed": 1, "workers": 0}
PEEKER = """
from arena import Agent, AllIn, Fold

class Peeker(Agent):
    async def act(self, hand_id, state):
        best = max(max(hand[0].rank, hand[1].rank) for hand in state.hands)
        return AllIn() if best in [card.rank for card in state.hole_cards] else Fold()
"""
DECLARED = PEEKER.replace("    async", "    sees_all_cards = True\n\n    async")


def spy(**attributes):
    """A class, and the set of how many hands it was shown at once."""
    shown = set()

    class Spy(Agent):
        async def act(self, hand_id, state):
            shown.add(sum(map(bool, state.hands)))
            return Call()

    return type("Spy", (Spy,), attributes), shown


RUNS = {
    "simulation": lambda bot, **options: play(table((9, 9)), [bot(), CallingAgent()], **options),
    "sit-and-go": lambda bot, **options: anyio.run(
        Tournament([bot(), CallingAgent()], stack=40, **options).run
    ),
    "compare": lambda bot, **options: compare(bot, "@calling", num_games=2, **QUICK, **options),
    "duel": lambda bot, **options: duel(bot, "@calling", max_hands=4, **QUICK, **options),
    "tournament": lambda bot, **options: tournament(
        bot, "@calling", num_games=1, stack=40, **QUICK, **options
    ),
    "generate": lambda bot, **options: generate(
        bot, "@calling", output="h.ohh", force=True, num_games=4, max_players=2, **QUICK, **options
    ),
}


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_cards_are_hidden_unless_opened_or_declared(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for attributes, options, hands in [
        ({}, {}, 1),
        ({}, {"hide_cards": False}, 2),
        ({"sees_all_cards": True}, {}, 2),
    ]:
        bot, shown = spy(**attributes)
        run(bot, **options)
        assert shown == {hands}


def test_an_opponent_in_an_environment_sees_only_its_own():
    bot, shown = spy()
    env = HoldemEnv(opponents=[bot])
    env.reset(seed=1)
    while not env.step(1)[2]:
        pass
    assert shown == {1}


def test_a_declaration_shows_the_cards_to_nobody_else_and_cannot_be_made_later():
    (declared, _), (other, shown) = spy(sees_all_cards=True), spy()

    class Later(other):
        async def act(self, hand_id, state):
            self.sees_all_cards = True
            return await super().act(hand_id, state)

    compare(declared, Later, num_games=5, **QUICK)
    assert shown == {1}


def test_a_state_that_a_bot_keeps_stays_as_it_was_shown_and_so_do_its_historians_events():
    kept, told = [], []

    class Keeper(Agent, Historian):
        async def act(self, hand_id, state):
            kept.append((state, repr(state)))
            if state.board:
                raise ValueError
            return Call()

        def historian(self):
            return self

        async def record_action(self, hand_id, state, event):
            told.extend(event.cards if isinstance(event, HoleCards) else ())

    final = play(table(), [Keeper(), CallingAgent(), CallingAgent()], seed=1)
    assert all(final.hands) and tuple(told) == final.hands[0]
    assert len(kept) == 4 and all(repr(state) == text for state, text in kept)
    assert all(state.hands == (final.hands[0], (), ()) for state, _ in kept)


@pytest.mark.parametrize("command", ["compare", "tournament"])
@pytest.mark.slow
def test_the_output_says_that_cards_were_open_or_who_saw_them(command, tmp_path):
    (tmp_path / "bot.py").write_text(PEEKER)
    config = json.dumps({"type": "python", "class": "bot.py:Peeker", "sees_all_cards": True})
    flags = "@calling", "-n", 3, "--workers", 0, "-o", "out"
    for bot, more, said in [
        ("bot.py", ["--open-cards"], "Every agent saw every seat"),
        (config, [], "Peeker sees all cards"),
    ]:
        assert said in run_arena(command, bot, *flags, *more, cwd=tmp_path).stdout
        assert said in (tmp_path / "out/results.md").read_text()
        assert said in (tmp_path / "out/report.html").read_text()
        saved = json.loads((tmp_path / "out/results.json").read_text())
        assert saved["open_cards"] == bool(more)
        assert any(line["sees_all_cards"] for line in saved["agents"]) != bool(more)


@pytest.mark.slow
def test_what_hides_cards_from_all_refuses_a_bot_that_declares_them(tmp_path):
    (bot := tmp_path / "bot.py").write_text(DECLARED)
    for refused in [
        lambda: compare(bot, "@calling", hide_cards=True),
        lambda: compare(bot, "@calling", isolate=True),
        lambda: rate(bot),
        lambda: exploit(bot),
    ]:
        with pytest.raises(InputError, match="Peeker reads every seat's cards"):
            refused()
    (problem,) = league(bot, "@calling", dry_run=True, workers=0).disqualified
    assert problem.cause == "it reads every seat's cards"
    with pytest.raises(InputError, match="leave out hide_cards=False"):
        compare("@calling", "@all_in", isolate=True, hide_cards=False)


@pytest.mark.parametrize("flags", [[], ["--isolate"]])
@pytest.mark.slow
def test_a_bot_that_fails_on_a_hidden_hand_is_told_why(tmp_path, flags):
    (tmp_path / "bot.py").write_text(PEEKER)
    result = arena_json("compare", "bot.py", "@calling", "-n", 2, *flags, cwd=tmp_path)
    assert "other seats' cards are hidden" in result["agents"][-1]["first_error"]


@pytest.mark.parametrize("mistake", [lambda cards: {}[cards], str], ids=["raised", "returned"])
def test_a_rivals_failure_does_not_give_away_its_cards(mistake):
    told = []

    class Clumsy(Agent):
        async def act(self, hand_id, state):
            return mistake(state.hole_cards)

    class Listening(CallingAgent, Historian):
        listens_to = (FailedAction,)

        def historian(self):
            return self

        async def record_action(self, hand_id, state, event):
            told.append((event.tried, event.error))

    play(table((9, 9)), [Clumsy(), Listening()])
    assert set(told) == {(None, "the agent failed")}


def test_another_failure_is_not_blamed_on_the_cards():
    class Broken(Agent):
        async def act(self, hand_id, state):
            return state.hole_cards[2]

    line = compare(Broken, "@calling", num_games=1, **QUICK)["Broken"]
    assert "IndexError" in line.first_error and "are hidden" not in line.first_error


def test_a_saved_run_goes_on_as_it_began(tmp_path):
    (bot := tmp_path / "bot.py").write_text(PEEKER)
    options = {"output_dir": tmp_path / "out", **QUICK}
    compare(bot, "@calling", num_games=5, hide_cards=False, **options)
    extended = compare(bot, "@calling", num_games=9, resume=True, **options)
    assert extended == compare(bot, "@calling", num_games=9, hide_cards=False, **QUICK)
    with pytest.raises(InputError, match="hide_cards was False, and is now True"):
        compare(bot, "@calling", num_games=9, resume=True, hide_cards=True, **options)
