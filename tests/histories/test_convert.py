"""`hands convert`, `hands show --spots`, and the formats of `generate`."""

import re

import pyarrow.parquet as pq
import pytest
from pokerkit import HandHistory
from support import FIVE_SIMPLE, arena_json, run_arena
from support.hand_samples import SAMPLES, outcomes, profits_by_name

import arena
from arena import Agent, Bet, Call, InputError, RunError, generate
from arena._util.outputs import Output
from arena.game.replay import decisions
from arena.game.spots import spot_lines
from arena.histories import formats
from arena.histories.formats import sniff
from arena.runs.hands.convert import convert_hands
from arena.runs.hands.run import Histories, export_decisions

CASH = SAMPLES / "stars-cash.txt"


def converted(source, path, format=None, hero=None, anonymize=False):
    convert_hands(Histories([str(source)], workers=0), str(path), format, hero, anonymize, False)
    return outcomes(path.read_bytes())


def generated(path, hands=12, seed=1, **options):
    generate(*FIVE_SIMPLE, output=path, num_games=hands, seed=seed, workers=0, **options)
    return path


def test_the_command_converts_what_is_valid_and_loses_no_file(tmp_path):
    output = tmp_path / "all.phhs.gz"
    command = ("hands", "convert", CASH, CASH, SAMPLES / "match.log", "-o", output)
    counts = arena_json(*command)
    assert (counts["hands"], counts["valid"], counts["repeated"]) == (5, 5, 2)
    assert len(outcomes(output.read_bytes())) == 5
    assert "--force" in run_arena(*command, status=2).stderr
    with pytest.raises(InputError, match="being read"):
        convert_hands(Histories([str(output)]), str(output), None, None, False, True)


def test_a_phh_file_of_one_hand_has_no_table(tmp_path, capsys):
    converted(SAMPLES / "stars-tournament.txt", tmp_path / "one.phh")
    assert HandHistory.loads((tmp_path / "one.phh").read_text()).level == 14
    converted(CASH, tmp_path / "two.phh")
    assert len(list(HandHistory.loads_all((tmp_path / "two.phh").read_text()))) == 2
    assert ".phhs" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["a.ohh", "a.phhs", "a.txt"])
def test_a_hero_keeps_only_the_cards_that_were_seen(tmp_path, name):
    source = generated(tmp_path / "source.ohh")
    full = outcomes(source.read_bytes())
    hero = full[0].names[0]
    for before, after in zip(full, converted(source, tmp_path / name, hero=hero), strict=True):
        shown = before.state.in_hand if before.state.went_to_showdown else ()
        seen = {name for seat, name in enumerate(before.names) if name == hero or seat in shown}
        assert {after.names[n] for n, cards in enumerate(after.state.hands) if cards} == seen
        assert after.info.hero == (hero if hero in before.names else None)
        assert profits_by_name(after) == profits_by_name(before)


def test_a_hero_who_is_in_no_hand_is_refused(tmp_path):
    with pytest.raises(InputError, match='did you mean "Ann"'):
        converted(CASH, tmp_path / "a.txt", hero="ann")
    assert not (tmp_path / "a.txt").exists()


@pytest.mark.parametrize("name", ["a.ohh", "a.phhs", "a.txt"])
def test_anonymizing_leaves_the_money_and_nothing_that_names_anyone(tmp_path, name):
    hands = converted(CASH, tmp_path / name, hero="Ann", anonymize=True)
    assert [profits_by_name(hand) for hand in hands] == [
        {"Hero": 1.55, "Player 1": 7.65, "Player 2": -0.1, "Player 3": -10},
        {"Hero": 2.7, "Player 1": -5},
    ]
    assert hands[0].number != hands[1].number
    assert not re.search("Ann|b:o b|Zo|Eve|Vesta|2300000000|:01:00", (tmp_path / name).read_text())


@pytest.mark.parametrize(
    ("name", "option", "format"),
    [
        ("x.phhs", None, "phh"),
        ("x.PHH", None, "phh"),
        ("x.txt", None, "pokerstars"),
        ("x.dat", None, "ohh"),
        ("x.txt", "ohh", "ohh"),
        ("x.ohh", "pokerstars", "pokerstars"),
    ],
)
def test_generate_writes_the_format_of_the_extension_or_the_option(tmp_path, name, option, format):
    data = generated(tmp_path / name, format=option, check=True).read_bytes()
    assert sniff(data) == format
    usual = outcomes(generated(tmp_path / "usual.ohh").read_bytes())
    assert [hand.key for hand in outcomes(data)] == [hand.key for hand in usual]


def test_an_unknown_format_is_refused_before_the_file_is_touched(tmp_path):
    with pytest.raises(InputError, match='did you mean "pokerstars"'):
        generated(tmp_path / "x", format="stars")
    assert not (tmp_path / "x").exists()


@pytest.mark.parametrize("name", ["x.phhs", "x.txt.gz"])
def test_appending_gives_what_one_longer_run_gives(tmp_path, name):
    whole = outcomes(generated(tmp_path / f"whole-{name}").read_bytes())
    generated(generated(tmp_path / name, 5), 7, append=True)
    assert [hand.key for hand in outcomes((tmp_path / name).read_bytes())] == [h.key for h in whole]
    if name == "x.phhs":
        assert len(list(HandHistory.loads_all((tmp_path / name).read_text()))) == 12
    with pytest.raises(InputError, match="not Open Hand History"):
        generated(tmp_path / name, append=True, format="ohh")


def test_appending_refuses_a_lone_phh_hand_and_a_damaged_ending(tmp_path):
    with pytest.raises(InputError, match="single hand"):
        generated(generated(tmp_path / "x.phh", 1), append=True)
    torn = generated(tmp_path / "x.txt").read_bytes()[:-700]
    (tmp_path / "x.txt").write_bytes(torn)
    with pytest.raises(InputError, match="cannot append"):
        generated(tmp_path / "x.txt", append=True)
    assert (tmp_path / "x.txt").read_bytes() == torn


def test_runs_have_numbers_of_their_own_and_a_hand_is_still_found_by_its_place(tmp_path):
    one, other = (generated(tmp_path / f"{seed}.txt", 20, seed) for seed in (1, 2))
    numbers = [hand.number for path in (one, other) for hand in outcomes(path.read_bytes())]
    assert len(set(numbers)) == 40
    assert max(map(int, numbers)) < 2**63
    (shown,) = arena_json("hands", "show", other, "--hand", 17, "--spots")["hands"]
    assert shown["game_number"] == numbers[36]
    assert shown["lines"][0].startswith("Hand 17:")
    assert [line.strip() for line in shown["lines"] if "spot(" in line] == shown["spots"] != []


@pytest.mark.parametrize("name", ["stars-cash.txt", "stars-tournament.txt", "gg.txt", "live.phhs"])
def test_a_spot_line_rebuilds_its_decision(name):
    for hand in outcomes((SAMPLES / name).read_bytes()):
        for line, (before, _) in zip(spot_lines(hand.state), decisions(hand.state), strict=True):
            assert eval(line, {"spot": arena.spot}) == before.with_hands(hand.state.hands)


def test_generate_writes_the_table_that_export_would(tmp_path):
    with Output(tmp_path / "exported.parquet") as output:
        export_decisions(Histories([str(generated(tmp_path / "x.ohh", 60))], workers=0), output)
    direct = pq.read_table(generated(tmp_path / "x.parquet", 60))
    assert direct.equals(pq.read_table(output.path), check_metadata=True)
    with pytest.raises(InputError, match="force=True"):
        generated(tmp_path / "x.parquet")
    with pytest.raises(InputError, match="cannot be appended"):
        generated(tmp_path / "x.parquet", append=True)


def test_generate_leaves_out_a_hand_that_is_too_long_and_fails(tmp_path, monkeypatch, capsys):
    class Raiser(Agent):
        async def act(self, hand_id, state):
            return Bet(state.min_bet) if hand_id % 2 and state.can_raise else Call()

    monkeypatch.setattr(formats, "MAX_HAND_BYTES", 500_000)
    table = {"max_raises": None, "min_stack_bb": 12_000, "max_stack_bb": 12_000, "max_players": 2}
    with pytest.raises(RunError, match="could not be saved") as raised:
        generate(Raiser, output=tmp_path / "x.ohh", num_games=4, workers=0, **table)
    assert len(outcomes((tmp_path / "x.ohh").read_bytes())) == raised.value.partial.hands == 2
    assert "is not saved" in capsys.readouterr().err
