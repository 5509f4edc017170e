import json
import pickle
import random
import signal
import subprocess
import threading
import time
import zipfile

import pytest
from support import ARENA, arena_json, run_arena, table

from arena import AllIn, Bet, Blueprint, Call, Fold, InputError, train_blueprint
from arena.cards.ranges import CLASS_COMBOS
from arena.cli import train_blueprint as command
from arena.game.replay import deal_public
from arena.solvers.blueprint.abstractions import game_of
from arena.solvers.blueprint.settings import Settings
from arena.solvers.pushfold import PushFold, PushFoldStrategy, solve_pushfold

SMALL = {"bets": "fcpa", "buckets": 8, "stack": 20, "seed": 5, "workers": 1}
SMALL_FLAGS = [word for name, value in SMALL.items() for word in (f"--{name}", str(value))]


def push_fold_strategy(path, iterations, **options):
    result = train_blueprint(
        path, iterations, checkpoint_every=10**9, bets="pushfold", stack=10, seed=1, **options
    )
    first = deal_public(table([20, 20]), ())
    one_of_each = [combos[0] for combos in CLASS_COMBOS]
    spots = [result.blueprint.range_strategy(state) for state in (first, first.apply(AllIn()))]
    assert [actions for actions, _ in spots] == [[Fold(), AllIn()], [Fold(), Call()]]
    return PushFoldStrategy(*(chances[one_of_each, 1] for _, chances in spots))


@pytest.mark.slow
def test_push_fold_converges_on_the_exact_solution(tmp_path):
    game = PushFold(10)
    exact = solve_pushfold(game)
    early = push_fold_strategy(tmp_path / "early", 200_000, workers=1)
    late = push_fold_strategy(tmp_path / "late", 20_000_000, workers=1)
    assert game.exploitability(late) < 0.001 < 0.005 < game.exploitability(early)
    assert game.value(late) == pytest.approx(game.value(exact), abs=0.0005)
    assert abs(late.push - exact.push).mean() < 0.03 > abs(late.call - exact.call).mean()


def test_threads_converge_too(tmp_path):
    strategy = push_fold_strategy(tmp_path / "file", 2_000_000, workers=3)
    assert PushFold(10).exploitability(strategy) < 0.01


@pytest.mark.parametrize(("players", "bets"), [(2, "default"), (3, "fcpa"), (4, "50%,3x")])
def test_the_tree_is_the_engines_game(players, bets):
    tree = game_of(Settings(players=players, stack=25, bets=bets)).tree
    rng = random.Random(players)
    for _ in range(300):
        node, state = 0, table([2500] * players, small_blind=50, big_blind=100)
        while (state := deal_public(state, (0, 1, 2, 3, 4))).to_act is not None:
            street, position, pot, owed, children, added = tree.node(node)
            assert (street, position) == (max(0, len(state.board) - 2), state.position_index())
            assert (pot, owed) == (state.pot, state.to_call)
            assert state.can_raise == (added[-1] > owed)
            choice = rng.choices(range(len(added)), [1 + 5 * (x == owed) for x in added])[0]
            bet = Bet(state.bets[state.to_act] + added[choice])
            node, state = children[choice], state.apply(Fold() if added[choice] < owed else bet)
            assert state.actions[-1].correction is None
        assert tree.node(node)[2:5] == (state.pot + sum(state.winnings), 0, [])


def test_the_tree_offers_each_distinct_size_of_its_menu():
    def after(tree, *choices):
        node = 0
        for choice in choices:
            node = tree.node(node)[4][choice]
        return tree.node(node)[5]

    default = game_of(Settings()).tree
    assert after(default) == [0, 50, 200, 9950]
    assert after(default, 1, 0) == [0, 100, 200, 9900]  # 20%, 33% and 52% all come to about 1 bb
    assert after(default, 2, 1) == [0, 100, 165, 260, 500, 9750]
    mixed = Settings(bets="FCPA river = 75, 3x")
    assert mixed.bets == "100%,r100% river=75%,3x" == Settings(bets=mixed.bets).bets
    assert after(game_of(mixed).tree, 1, 0, 0, 0, 0, 0) == [0, 150, 9900]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bets": "half"}, "not a bet size"),
        ({"bets": "0.5"}, "half the pot is 50%"),
        ({"bets": "1.5x"}, "below the minimum"),
        ({"bets": "rivr=50%"}, 'did you mean "river"'),
        ({"bets": "flop=50% flop=75%"}, "twice"),
        ({"bets": ",".join(f"{n}0%" for n in range(1, 11))}, "at most 9 bet sizes"),
        ({"abstraction": 2, "bets": "fcpa"}, "bets is for abstraction 1"),
        ({"abstraction": 4}, "from 1 to 3"),
        ({"players": 7}, "players must be from 2 to 6"),
        ({"stack": float("nan")}, "stack must be"),
        ({"buckets": 2.5}, "buckets cannot be"),
        ({"bucket": 2}, 'did you mean "buckets"'),
        ({"floor": True, "prune": True}, "choose one"),
        ({"workers": 0, "bets": "pushfold"}, "from 1, not 0"),
        ({"resume": True}, "cannot read it"),
        ({"max_memory": 200 * 10**6}, "needs up to 304 MB of memory, but 200 MB is available"),
        ({"players": 6, "bets": "default", "max_memory": 10**7}, "too large"),
    ],
)
def test_bad_settings_are_refused_before_any_work(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        train_blueprint(tmp_path / "file", **options)
    assert not list(tmp_path.iterdir())


def test_each_option_changes_the_training(tmp_path):
    pools = set()
    for options in ({}, {}, {"linear": False}, {"prune": False}, {"floor": True}, {"seed": 6}):
        train_blueprint(tmp_path / "file", 20_000, force=True, **SMALL | options)
        with zipfile.ZipFile(tmp_path / "file") as archive:
            pools.add(archive.read("pool.npy"))
    assert len(pools) == 5


def test_storage_grows_with_what_is_visited(tmp_path):
    few = train_blueprint(tmp_path / "few", 1, seed=1).blueprint
    more = train_blueprint(tmp_path / "more", 300, seed=1).blueprint
    assert 0 < 10 * few.infosets < more.infosets
    assert 3 * (tmp_path / "few").stat().st_size < (tmp_path / "more").stat().st_size


def start_training(path):
    """A real process, returned once it has written a checkpoint."""
    flags = ["-o", path, "-i", "1000000000", "-c", "7001", *SMALL_FLAGS]
    process = subprocess.Popen(
        [*ARENA, "train", "blueprint", *flags], stderr=subprocess.PIPE, text=True
    )
    while not path.exists() and process.poll() is None:
        time.sleep(0.01)
    return process


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_resumes_to_the_very_same_file(tmp_path, stop):
    stopped, straight = tmp_path / "stopped.npz", tmp_path / "straight.npz"
    process = start_training(stopped)
    process.send_signal(stop)
    message = process.communicate()[1]
    saved = Blueprint.load(stopped).iterations
    if stop == signal.SIGINT:
        assert process.returncode == 130 and f"holds {saved:,} iterations" in message
    else:
        assert saved % 7001 == 0
    (tmp_path / f".stopped.npz.{process.pid}.tmp").write_text("half a checkpoint")

    total = saved + 10_000
    flags = ["-o", stopped, "-i", total, "--resume", "--workers", 1]
    result = arena_json("train", "blueprint", *flags)
    assert (result["iterations"], result["resumed_from"], result["seed"]) == (total, saved, 5)
    assert 0 < result["infosets"] <= result["possible_infosets"]
    assert result["iterations_per_second"] == pytest.approx(10_000 / result["seconds"])
    train_blueprint(straight, total, **SMALL)
    assert stopped.read_bytes() == straight.read_bytes()
    assert set(tmp_path.iterdir()) == {stopped, straight}


def test_an_interrupt_saves_the_work_since_the_last_checkpoint(tmp_path):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_blueprint(
            tmp_path / "file", 10**12, checkpoint_every=10**12, progress=interrupt, **SMALL
        )
    assert Blueprint.load(tmp_path / "file").iterations > 0


def test_an_interrupt_as_a_thread_starts_still_waits_for_it_before_saving(tmp_path, monkeypatch):
    started = []

    def start_and_interrupt(thread, start=threading.Thread.start):
        thread.run = lambda run=thread.run: (time.sleep(0.2), run())
        start(thread)
        started.append(thread)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(threading.Thread, "start", start_and_interrupt)
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell may ignore it
    with pytest.raises(KeyboardInterrupt):
        train_blueprint(tmp_path / "file", bets="pushfold", workers=1)
    signal.signal(signal.SIGINT, inherited)
    assert [thread.is_alive() for thread in started] == [False]


def test_the_command_says_the_cost_first_and_the_outcome_last(tmp_path):
    flags = ["-i", 500, "-p", 3, "--bets", "flop=50%", "--bets", "fcpa", "--export", "small.npz"]
    done = run_arena("train", "blueprint", *flags, cwd=tmp_path)
    assert "100%,r100% flop=50%, 16 buckets" in done.stderr and "MB of memory" in done.stderr
    assert all(word in done.stdout for word in ("Time", "Information sets", "Memory", "seed"))
    assert Blueprint.load(tmp_path / "small.npz").settings.players == 3


@pytest.fixture
def trained(tmp_path):
    train_blueprint(tmp_path / "mine.npz", 1000, **SMALL)
    return tmp_path / "mine.npz"


def test_a_file_is_not_lost_or_continued_as_something_else(trained):
    before, export = trained.read_bytes(), trained.with_name("export.npz")
    Blueprint.load(trained).save(export)
    for path, options, cause in [
        (trained, {}, "exists"),
        (trained, {"resume": True, "buckets": 9}, "trained with buckets 8, not 9"),
        (trained, {"resume": True, "bets": "default"}, "trained with bets"),
        (trained, {"resume": True, "iterations": 10}, "already has 1,000"),
        (export, {"resume": True}, "no regrets"),
    ]:
        with pytest.raises(InputError, match=f"{path.name}.*{cause}"):
            train_blueprint(path, **options)
    assert train_blueprint(trained, 1000, resume=True, **SMALL).resumed_from == 1000
    assert trained.read_bytes() == before


def test_an_export_replaces_only_an_earlier_export(trained):
    before, other = trained.read_bytes(), trained.with_name("other.npz")
    Blueprint.load(trained).save(other)
    for resume in (False, True):
        with pytest.raises(InputError, match=r"mine\.npz already exists"):
            command.train_blueprint(other, export=trained, resume=resume)
    assert trained.read_bytes() == before
    command.train_blueprint(trained, 1100, export=other, resume=True, workers=1)
    assert Blueprint.load(other).iterations == 1100


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for member, data in members.items():
            archive.writestr(member, change(data) if member == name else data)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("header.json", lambda data: data.replace(b'"version":1', b'"version":4'), "version 4"),
        ("header.json", lambda data: data.replace(b'"stack":20', b'"stack":90'), "betting tree"),
        ("header.json", lambda data: json.dumps({"format": "other"}), "not a holdem-arena"),
        ("header.json", lambda data: b"[]", "damaged"),
        ("blocks.npy", lambda data: data[:128] + b"\x07" * 8 + data[136:], "another game"),
        ("blocks.npy", lambda data: pickle.dumps([1]), "damaged"),
        ("pool.npy", lambda data: data[:-400], "another game"),
        ("pool.npy", lambda data: data * 50, "damaged"),
        ("pool.npy", lambda data: data[:-4] + b"\xff" * 4, "damaged"),
    ],
)
def test_a_mismatched_file_is_refused_by_name(trained, name, change, cause):
    rewrite(trained, name, change)
    for read in (Blueprint.load, lambda path: train_blueprint(path, 2000, resume=True)):
        with pytest.raises(InputError, match=f"mine.npz: .*{cause}"):
            read(trained)


def test_damage_anywhere_is_refused_or_harmless(trained):
    whole, rng = trained.read_bytes(), random.Random(1)
    state = deal_public(table([40, 40]), ())
    expected = Blueprint.load(trained).range_strategy(state)[1]
    places = [*rng.sample(range(len(whole)), 20), *range(0, 500, 5), *range(-250, 0, 2)]
    flipped = [whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at:][1:] for at in places]
    refused = 0
    for data in [b"", whole[:100], whole[:-30], *flipped]:
        trained.write_bytes(data)
        try:
            assert (Blueprint.load(trained).range_strategy(state)[1] == expected).all()
        except InputError as error:
            refused += "mine.npz" in str(error)
    assert refused > 100
