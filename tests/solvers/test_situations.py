"""Abstractions 2 and 3: their training, and how real decisions are mapped to trained situations."""

import random
import shutil
import zipfile
import zlib

import numpy as np
import pytest
from support import SAVED, table

from arena import AllIn, Bet, Blueprint, Call, Fold, InputError, parse_cards, train_blueprint
from arena._util.archive import open_archive, write_archive
from arena.cards.ranges import CLASS_COMBOS, combo_index
from arena.game.notation import state_after
from arena.game.replay import deal_public
from arena.solvers.blueprint.abstract_game import FORMAT, VERSION
from arena.solvers.blueprint.abstractions import game_of
from arena.solvers.blueprint.settings import Settings
from arena.solvers.blueprint.situations import mccfr as situation_cfr
from arena.solvers.blueprint.situations import tree as situation_tree
from arena.solvers.blueprint.situations.reading import read_situation
from arena.solvers.pushfold import PushFold, solve_pushfold

SMALL = {"abstraction": 2, "stack": 20, "buckets": 8, "seed": 5, "workers": 1}
FLOP = parse_cards("Kh8h3c")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("situations") / "mine.npz"
    return train_blueprint(path, 40_000, **SMALL).blueprint


def chances(blueprint, action, line, board=(), stacks=(40, 40)):
    actions, rows = blueprint.range_strategy(state_after(table(stacks), line, board))
    return rows[:, actions.index(action)]


@pytest.mark.parametrize(("players", "abstraction"), [(2, 2), (4, 2), (3, 3)])
def test_the_tree_is_the_engines_game_and_real_hands_have_its_situations(players, abstraction):
    tree = game_of(Settings(players=players, stack=30, abstraction=abstraction)).tree
    known = {features for features, *_ in tree.situations}
    rng = random.Random(players)
    for _ in range(300):
        node, state = 0, table([3000] * players, small_blind=50, big_blind=100, max_raises=4)
        while (state := deal_public(state, (0, 1, 2, 3, 4))).to_act is not None:
            _, position, pot, owed, children, added = tree.node(node)
            assert (position, pot, owed) == (state.position_index(), state.pot, state.to_call)
            assert read_situation(state, abstraction) in known
            choice = rng.choices(range(len(added)), [1 + 5 * (x == owed) for x in added])[0]
            bet = Bet(state.bets[state.to_act] + added[choice])
            node, state = children[choice], state.apply(Fold() if added[choice] < owed else bet)
            assert state.actions[-1].correction is None
        assert tree.node(node)[2:5] == (state.pot + sum(state.winnings), 0, [])


def test_a_situation_remembers_who_led_each_street():
    state = state_after(table([200, 200]), "3 call 50% call check", (*FLOP, 0))
    at = read_situation(state, 2)
    assert (at.street, at.owes, at.position, at.preflop_raises) == (2, 0, 0, 1)
    assert (at.preflop_lead, at.flop_lead) == (2, 0)


@pytest.mark.parametrize("line", ["2.5 call call {}", "2.5 call call {} call"])
def test_in_abstraction_3_the_size_of_a_bet_changes_only_the_price(line):
    sizes = ("40%", "100%", "300%", "allin")
    states = [state_after(table([200] * 3), line.format(size), FLOP) for size in sizes]
    situations = [read_situation(state, 3) for state in states]
    assert len({at.price for at in situations}) > 1
    assert len({at._replace(price=0, all_in=0) for at in situations[:3]}) == 1


def test_training_finds_the_exact_answer_to_a_short_all_in(trained):
    game, one_of_each = PushFold(4), [combos[0] for combos in CLASS_COMBOS]
    pushes = chances(trained, AllIn(), "", stacks=(8, 8))[one_of_each]
    calls = chances(trained, Call(), "allin", stacks=(8, 8))[one_of_each]
    gains = game.call_gains(pushes)
    assert (np.maximum(gains, 0) - calls * gains).sum() < 0.02 * abs(gains).sum()
    assert abs(calls - solve_pushfold(game).call).mean() < 0.25


def test_a_bet_between_two_sizes_is_mapped_pseudo_harmonically(trained):
    small, between, large = (
        chances(trained, Fold(), f"call check {size}%", FLOP) for size in (75, 100, 150)
    )
    assert small.mean() < large.mean() - 0.03
    assert between == pytest.approx(7 / 12 * small + 5 / 12 * large)


def test_a_bet_below_every_size_is_mixed_with_never_folding(trained):
    usual, tiny = (chances(trained, Fold(), f"4.5 call {size}", FLOP) for size in ("33%", "1"))
    assert usual.max() > 0.5
    assert tiny == pytest.approx(usual * (1 / 9 * 1.33) / (0.33 * 10 / 9), abs=0.002)


def test_an_all_in_far_above_every_size_is_called_by_little_but_the_best_hands(trained):
    calls = chances(trained, Call(), "allin", stacks=(8000, 8000))
    assert calls[combo_index(*parse_cards("AsAd"))] == 1 and calls.mean() < 0.02
    assert chances(trained, Call(), "allin").mean() > 0.15


def test_an_all_in_keeps_its_size_at_a_deep_table_and_against_a_short_raiser(trained):
    actions, _ = trained.range_strategy(state_after(table([2000, 2000]), "", ()))
    assert AllIn() not in actions and actions[-1] == Bet(40)
    actions, _ = trained.range_strategy(state_after(table([40, 2000, 2000]), "2.2", ()))
    assert actions[-1] == Bet(40)


def test_a_resumed_run_writes_the_same_file_also_once_the_pool_is_full(tmp_path, monkeypatch):
    monkeypatch.setattr(situation_cfr, "VISITS_PER_ROW", (0, 5, 5, 5))
    monkeypatch.setattr(situation_cfr, "FINER_FLOATS", 100_000)
    train_blueprint(tmp_path / "straight", 1500, **SMALL)
    train_blueprint(tmp_path / "resumed", 700, **SMALL)
    train_blueprint(tmp_path / "resumed", 1500, resume=True, workers=1)
    assert (tmp_path / "straight").read_bytes() == (tmp_path / "resumed").read_bytes()
    assert set(np.load(tmp_path / "resumed")["details"]) == {0, 1, 2, 3}


def pool_checksum(path, **options):
    train_blueprint(path, 1000, **SMALL | options)
    return zlib.crc32(np.load(path)["pool"])


# These checksums come from a trainer that took one hand at a time, without vector instructions.
@pytest.mark.parametrize(
    ("options", "checksum"),
    [({}, 839852385), ({"players": 4}, 3151469848), ({"floor": True, "linear": False}, 1879862868)],
)
def test_a_seed_gives_the_same_regrets_on_every_cpu(tmp_path, monkeypatch, options, checksum):
    monkeypatch.setattr(situation_cfr, "VISITS_PER_ROW", (0, 5, 5, 5))
    assert pool_checksum(tmp_path / "file", **options) == checksum


def test_the_widest_rows_are_trained_like_the_others(tmp_path, monkeypatch):
    def three_first_raises(at, players, room, openings):
        return True, [50, 75, 100] if at.street + at.raises <= 1 and room > 100 else []

    monkeypatch.setattr(situation_tree, "options", three_first_raises)
    assert pool_checksum(tmp_path / "file") == 1088950833


def test_saved_files_still_open(tmp_path):
    full, export = (Blueprint.load(SAVED / f"blueprint-v2{end}.npz") for end in ("", "-export"))
    assert full.iterations == export.iterations == 20_000
    calls = [chances(blueprint, Call(), "allin", stacks=(12, 12)) for blueprint in (full, export)]
    assert calls[0] == pytest.approx(calls[1], abs=0.04) and 0.3 < calls[0].mean() < 0.7
    copy = shutil.copy(SAVED / "blueprint-v2.npz", tmp_path)
    assert train_blueprint(copy, 20_100, resume=True).resumed_from == 20_000


def test_a_saved_file_of_abstraction_3_opens_and_resumes(tmp_path):
    full, export = (Blueprint.load(SAVED / f"blueprint-v3{end}.npz") for end in ("", "-export"))
    calls = [chances(blueprint, Call(), "allin", stacks=(8, 8)) for blueprint in (full, export)]
    assert calls[0] == pytest.approx(calls[1], abs=0.04) and 0.5 < calls[0].mean() < 1
    copy = shutil.copy(SAVED / "blueprint-v3.npz", tmp_path)
    assert train_blueprint(copy, 20_100, resume=True).resumed_from == 20_000


def test_each_option_changes_the_training(tmp_path):
    pools = set()
    for options in ({}, {}, {"linear": False}, {"prune": False}, {"floor": True}, {"seed": 6}):
        train_blueprint(tmp_path / "file", 500, force=True, **SMALL | options)
        with zipfile.ZipFile(tmp_path / "file") as archive:
            pools.add(archive.read("pool.npy"))
    assert len(pools) == 5


@pytest.mark.parametrize(
    ("exported", "name", "change"),
    [
        (False, "blocks", lambda array: array + 10**9),
        (False, "details", lambda array: array + 1),
        (False, "visits", lambda array: array[1:]),
        (False, "pool", lambda array: array[:-8]),
        (True, "shares", lambda array: array[:-1]),
        (True, "features", lambda array: array + 4),
        (True, "calls", lambda array: array[1:]),
        (True, "sizes", lambda array: array * np.nan),
        (True, "details", lambda array: array + 1),
    ],
)
def test_tables_that_do_not_fit_are_refused_by_name(tmp_path, exported, name, change):
    path = tmp_path / "mine.npz"
    blueprint = train_blueprint(path, 100, **SMALL).blueprint
    if exported:
        blueprint.save(path)
    with open_archive(path, FORMAT, VERSION) as archive:
        header, arrays = archive.header, {name: archive.array(name) for name in archive.names}
    write_archive(path, header, arrays | {name: change(arrays[name])})
    with pytest.raises(InputError, match=r"mine\.npz: damaged"):
        Blueprint.load(path)
