import json

import anyio
import pytest
from support import SAVED, play, table

from arena import (
    Agent,
    AllIn,
    Bet,
    Call,
    Correction,
    Deal,
    Fold,
    HoldemSimulation,
    InputError,
    Round,
    events,
)
from arena.agents import AllInAgent, CallingAgent, RandomAgent, ReplayAgent
from arena.historians import (
    DirectoryHistorian,
    FunctionHistorian,
    MemoryHistorian,
    NullHistorian,
    StatisticsHistorian,
)

DEAL = Deal(["AsAh", "KsKh"], "2c7d9hJs3d")


class Sleeper(RandomAgent):
    async def act(self, hand_id, state):
        await anyio.sleep(0)
        with anyio.move_on_after(0):
            await anyio.sleep(10)
        return await super().act(hand_id, state)


class Doing(Agent):
    def __init__(self, deed):
        self.deed = deed

    async def act(self, hand_id, state):
        return self.deed(state)


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_a_seed_gives_the_same_hand_whether_or_not_agents_wait(backend):
    finals = set()
    for seed in range(20):
        waited = HoldemSimulation(table(), [Sleeper() for _ in range(3)], seed=seed, strict=True)
        final = anyio.run(waited.run, backend=backend)
        assert final == play(table(), [RandomAgent() for _ in range(3)], seed=seed)
        finals.add(final)
    assert len(finals) == 20


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_a_hand_can_be_cancelled(backend):
    class Stuck(Agent):
        async def act(self, hand_id, state):
            await anyio.sleep_forever()

    async def main():
        with anyio.move_on_after(0.01) as scope:
            await HoldemSimulation(table(), [Stuck()] * 3).run()
        return scope.cancelled_caught

    assert anyio.run(main, backend=backend)


def test_cards_do_not_depend_on_the_play():
    checked = play(table(), [CallingAgent()] * 3, seed=5)
    shoved = play(table(), [AllInAgent()] * 3, seed=5)
    assert (checked.hands, checked.board) == (shoved.hands, shoved.board)


def test_states_that_an_agent_keeps_stay_as_they_were():
    kept = []
    keeper = Doing(lambda state: kept.append((state, repr(state))) or Call())
    play(table(), [keeper, CallingAgent(), keeper])
    assert len(kept) == 8
    assert all(repr(state) == then for state, then in kept)


def test_an_agent_can_play_a_hand_out_from_inside_act():
    class Dreamer(Agent):
        async def act(self, hand_id, state):
            guess = state.with_hands({1: "2s2h"})
            self.dream = await HoldemSimulation(guess, [CallingAgent()] * 3, seed=1).run()
            return Fold()

    dreamer, deal = Dreamer(), Deal(["AsAh"])
    final = play(table(), [dreamer, *[CallingAgent()] * 2], deal=deal, hide_cards=True, strict=True)
    assert dreamer.dream.is_complete
    assert dreamer.dream.hands[:2] == Deal(["AsAh", "2s2h"]).hands
    assert final.actions[0].kind == "fold"


@pytest.mark.parametrize(
    "deed", [lambda _: 1 / 0, lambda _: None, lambda _: "call", lambda _: Bet.__new__(Bet), exit]
)
def test_a_failing_agent_checks_if_free_and_folds_otherwise(deed):
    simulation = HoldemSimulation(table([50, 50]), [ReplayAgent(["call", 4]), Doing(deed)])
    failed = [move for move in anyio.run(simulation.run).actions if move.seat == 1]
    assert [move.kind for move in failed] == ["check", "check", "fold"]
    assert {move.correction for move in failed} == {Correction.ERROR}
    assert [seat for seat, _ in simulation.errors] == [1, 1, 1]


def test_strict_raises_an_agents_error():
    with pytest.raises(ZeroDivisionError):
        play(table(), [Doing(lambda _: 1 / 0)] * 3, strict=True)


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Deal(["AsAh", "AsKd"]), "As appears twice"),
        (lambda: Deal(["As"]), "two cards"),
        (lambda: Deal(board="2c3c4c5c6c7c"), "at most five"),
        (lambda: play(table(), [CallingAgent()]), "1 agents for a table of 3"),
        (lambda: play(table().deal("2c2d"), [CallingAgent()] * 3, deal=DEAL), "the state has 2c2d"),
    ],
)
def test_a_bad_set_up_is_refused(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


def corrected_all_in(historian):
    agents = [ReplayAgent([Bet(500)], name="A"), ReplayAgent([AllIn()], name="B")]
    return play(table([100, 40], ante=1), agents, deal=DEAL, historians=[historian], hand_id=7)


def test_every_event_in_order_after_the_state_has_moved():
    corrected_all_in(memory := MemoryHistorian())
    rounds = [event.round for event in memory.events if isinstance(event, events.RoundAdvance)]
    assert rounds == list(Round)[1:]
    told = [name for event in memory.events if (name := type(event).__name__) != "RoundAdvance"]
    assert " ".join(told) == (
        "GameStart PlayerSit PlayerSit ForcedBet ForcedBet HoleCards HoleCards ForcedBet ForcedBet "
        f"FailedAction PlayedAction PlayedAction ReturnedBet {'BoardCard ' * 5}Award"
    )
    first = {type(event): (state, event) for _, state, event in reversed(memory.records)}
    state, shove = first[events.PlayedAction]
    assert shove == (Round.PREFLOP, 0, "raise", 98, 5, 103, 2, 99, 2, 97, 1, 99, (1,), (0,))
    assert state.pot == 103
    assert first[events.FailedAction][1] == (0, Bet(500), Correction.ABOVE_STACK, shove, None)
    assert first[events.ReturnedBet][1] == (0, 60)
    assert first[events.Award][1] == (0, 80, 0, 80)
    assert first[events.Award][0].stacks == (140, 0)


def test_a_historian_that_raises_is_dropped_and_the_hand_goes_on():
    calls, memory = [], MemoryHistorian()
    historians = [FunctionHistorian(lambda *told: calls.append(told) or 1 / 0), memory]
    with pytest.warns(RuntimeWarning, match="FunctionHistorian.*ZeroDivisionError"):
        final = play(table(), [CallingAgent()] * 3, historians=[NullHistorian(), *historians])
    assert len(calls) == 1
    assert memory.records[-1].state == final
    with pytest.raises(ZeroDivisionError):
        play(table(), [CallingAgent()] * 3, historians=historians, strict=True)


@pytest.mark.parametrize("hide_cards", [False, True])
def test_an_agents_own_historian_sees_what_the_agent_may(hide_cards):
    own, public = MemoryHistorian(), MemoryHistorian()
    watcher = CallingAgent()
    watcher.historian = lambda: own
    play(table([9, 9]), [watcher, CallingAgent()], historians=[public], hide_cards=hide_cards)
    assert len(own.records) == len(public.records)
    assert any(state.hands[1] for _, state, _ in own.records) != hide_cards
    assert (events.HoleCards(1, ()) in own.events) == hide_cards


def test_a_historian_hears_only_what_it_listens_to():
    memory = MemoryHistorian()
    memory.listens_to = (events.BoardCard,)
    corrected_all_in(memory)
    assert tuple(event.card for event in memory.events) == DEAL.board


def test_the_directory_historian_keeps_its_format_and_overwrites_nothing(tmp_path):
    for _ in range(2):
        corrected_all_in(DirectoryHistorian(tmp_path))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["7-2.json", "7.json"]
    saved = json.loads((SAVED / "events-v1.json").read_text())
    assert json.loads((tmp_path / "7.json").read_text()) == saved


def test_the_statistics_historian_tells_namesakes_apart():
    statistics = StatisticsHistorian()
    for _ in range(300):
        play(table([10, 10]), [CallingAgent()] * 2, deal=DEAL, historians=[statistics])
    ledger = statistics.ledger()
    assert ledger.hands == 300
    assert (ledger["CallingAgent"].profit, ledger["CallingAgent (2)"].profit) == (600, -600)
