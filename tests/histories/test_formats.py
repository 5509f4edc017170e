"""Whole files in each format: our samples, and real ones where they are at hand."""

import gzip
import tomllib

import pytest
from support import shared_data
from support.hand_samples import SAMPLES, only_hand, outcomes, profits_by_name

from arena.histories.convert import Conversion
from arena.histories.formats import WRITERS, encode
from arena.histories.hand_info import Tournament
from arena.histories.phh.writer import as_tables
from arena.histories.reader import entries, history_files
from arena.histories.summary import LeftOut, replay_entry

CY = "Cy\n[second]\nO'Neil"
PROFITS = {
    "misread/covering-bet-marked-all-in.ohh": [{"Ann": 2, "Bob": -2}],
    "misread/short-raise-to-opponents-stack.ohh": [{"Ann": 40, "Bob": -40}],
    "misread/minimum-bet-written-as-call.ohh": [{"Ann": -2, "Bob": 2}],
    "misread/newcomer-between-button-and-blind.ohh": [{"Ann": 0, "Bob": 3, "Cy": -1, "Di": -2}],
    "stars-cash.txt": [
        {"Ann": 1.55, "b:o b": 7.65, "Cy (2)": -0.1, "Zoë": -10},
        {"Ann": 2.7, "b:o b": -5},
    ],
    "stars-tournament.txt": [{"Ann": 480, "Bob": -600, "Cy": 120}],
    "gg.txt": [
        {"Hero": 3.5, "24e6": 3.5, "69bd": -1},
        {"Hero": 8.5, "24e6": -11},
        {"Hero": 1850, "24e6": -1850},
    ],
    "live.phhs": [
        {"Ann": -100, "Bob": -350, CY: 450},
        {"p1": 6.5, "p2": -6.5},
        {"Ann": -1, "Bob": -2, "Cy": 6, "Di": -4},
    ],
    "match.log": [
        {"Ann": -300, "Bob": 300},
        {"Bob": 20000, "Ann": -20000},
        {"Ann": -50, "Bob": -650, "Cy": 700},
    ],
}
TEXTS = [name for name in PROFITS if not name.startswith("misread")]


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def profits_in(data):
    return [hand if isinstance(hand, LeftOut) else profits_by_name(hand) for hand in outcomes(data)]


@pytest.mark.parametrize("name", PROFITS)
def test_a_sample_gives_its_profits(name):
    assert profits_in(sample(name)) == PROFITS[name]


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("name", PROFITS)
def test_a_sample_keeps_its_money_and_cards_in_every_format(name, format):
    hands = outcomes(sample(name))
    text = b"".join(encode(hand, format) for hand in hands)
    again = outcomes(as_tables(text, 1) if format == "phh" else text)
    assert [profits_by_name(hand) for hand in again] == PROFITS[name]
    for before, after in zip(hands, again, strict=True):
        assert after.state.boards == before.state.boards
        assert [*filter(None, after.state.hands)] == [*filter(None, before.state.hands)]
        assert (after.info.currency, after.info.hero) == (before.info.currency, before.info.hero)


FORMS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "a BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "a code fence": lambda text: f"```text\n{text}```\n".encode(),
    "a comment in Japanese first": lambda text: f"# 吾のハンド\n{text}".encode(),
    "blank lines first, none last": lambda text: f"\n\n{text.rstrip()}".encode(),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", TEXTS)
def test_a_file_reads_the_same_however_it_was_saved(name, form):
    assert profits_in(FORMS[form](sample(name))) == PROFITS[name]


def test_files_that_were_joined_are_parted():
    text = sample("stars-tournament.txt").rstrip()
    for between in ("", "\ufeff", "\n", "\n\n*********** # 2 **************\n"):
        assert (
            profits_in(f"Your hands:\n{text}{between}{text}") == 2 * PROFITS["stars-tournament.txt"]
        )
    single = sample("live.phhs").partition("[third]\n")[2]
    assert profits_in(single * 2) == 2 * PROFITS["live.phhs"][2:]


def test_a_hand_tells_its_currency_hero_time_and_tournament():
    cash, event = outcomes(sample("stars-cash.txt"))[0], only_hand(sample("stars-tournament.txt"))
    assert cash.info[:5] == ("PokerStars", "Vesta II", "2024-03-04T12:00:00Z", "EUR", "Ann")
    assert (event.info.currency, event.info.hero) == ("", "Bob")
    assert event.info.tournament == Tournament("3100000000", 14, 4.5, 0.5, "USD", bounty=5)
    assert outcomes(sample("gg.txt"))[2].info.tournament == Tournament("30358", 14, 5.25, 0, "USD")
    live = outcomes(sample("live.phhs"))[1]
    assert (live.number, live.info.date, live.info.currency) == (
        "77",
        "2024-07-02T00:00:00Z",
        "CAD",
    )


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("stars-cash.txt", "Ann: calls €0.30", "Ann: calls €0,30", 'cannot read the line "Ann: c'),
        ("stars-cash.txt", "Ann: calls €0.30", "Al: calls €0.30", "nobody at the table"),
        ("stars-cash.txt", "Ann: calls €0.30\n", "", "Ann is to act on the Preflop"),
        ("stars-cash.txt", "Rake €0.90", "Rake €0.80", "its wins and rake come to 23.95"),
        ("stars-cash.txt", "bet (€0.05)", "bet (€0.06)", "0.06 is returned, but 0.05"),
        (
            "stars-cash.txt",
            "b:o b collected",
            "Ann collected",
            "Ann wins 23.15, but the rules award",
        ),
        ("stars-cash.txt", "Total pot €24.05", "", "cut short"),
        ("stars-cash.txt", "Hand #230000000002: ", "Hand ", "first line is missing"),
        ("gg.txt", "[8h 7s 2c Qh] [Th]", "[8h 7s 2c Qh] [9h]", "the card 9h is already"),
        ("gg.txt", "total $10", "total $9", "the pots hold 111, but the bets come to 110"),
        ("live.phhs", "3650, 600]", "3750, 500]", "Bob wins 100, but the rules award 0"),
        ("live.phhs", "3650, 600]", "3650, 700]", "wins 700, but the rules award 600"),
        ("live.phhs", "cbr 2.5", "cbr 2,5", '"p2 cbr 2,5" is not an action'),
        ("live.phhs", "cbr 2.5", "cbr 1.5", "raised less than the minimum"),
        ("live.phhs", "'p4 f'", "'p5 f'", "not a player from p1 to p4"),
        ("live.phhs", "min_bet = 200", "min_bet = 2,00", "not valid TOML"),
        ("live.phhs", "min_bet = 200", "minbet = 200", 'did you mean "min_bet"'),
        ("live.phhs", "antes = [0, 0]\n", "antes = [0]\n", "antes has 1 entries for 2 players"),
        ("live.phhs", "[100, 100]", '[100, "x"]', "starting_stacks[1]: expected float, not 'x'"),
        ("live.phhs", "hand = 77", "_a" + ".a" * 4000 + " = 1", "not valid TOML: recursion"),
        ("match.log", "-300|300", "300|-300", "--stack 200"),
        ("match.log", "-300|300", "-300|200", "add up to -100"),
        ("match.log", "r300c/", "r300x/", "the line is not STATE:"),
    ],
)
def test_a_wrong_hand_is_named_and_costs_no_other(name, old, new, cause):
    assert old in sample(name)
    read = outcomes(sample(name).replace(old, new, 1))
    (wrong,) = [each for each in read if isinstance(each, LeftOut)]
    assert cause in wrong.problem.cause
    assert len(read) == len(PROFITS[name])


@pytest.mark.parametrize(
    ("name", "old", "new", "reason"),
    [
        ("stars-cash.txt", "Hold'em No Limit", "Omaha Pot Limit", "Omaha"),
        ("stars-cash.txt", "Hold'em No Limit", "Hold'em Limit", "fixed limit"),
        ("stars-cash.txt", "Hold'em No Limit", "6+ Hold'em No Limit", "short deck"),
        ("stars-cash.txt", "*** HOLE CARDS ***", "Hand cancelled", "a cancelled hand"),
        ("live.phhs", '"NT"', '"PO"', "Omaha"),
        ("live.phhs", "5_000", "inf", "unknown stacks"),
        ("match.log", "r300c/cr900f", "rc/crf", "fixed limit"),
    ],
)
def test_another_game_is_skipped_by_reason(name, old, new, reason):
    assert outcomes(sample(name).replace(old, new, 1))[0].reason == reason


@pytest.mark.parametrize(
    ("folder", "valid", "invalid"),
    [("phh", 92, 0), ("ggpoker", 333, 0), ("acpc", 1000, 0), ("pokerstars", 75, 4)],
)
def test_real_files_replay_and_convert(folder, valid, invalid):
    """Four of the PokerStars samples were made wrong on purpose, and many are repeats."""
    files = history_files([str(shared_data(f"histories/{folder}"))])
    read = {each.key or id(each): each for each in list(map(replay_entry, entries(files)))}.values()
    hands = [each for each in read if not isinstance(each, LeftOut)]
    assert len(hands) == valid
    assert sum(isinstance(each, LeftOut) and bool(each.problem) for each in read) == invalid
    for format in WRITERS:
        assert Conversion(format)(hands[:100])[1] == []


def test_the_wsop_hands_end_on_their_recorded_stacks_by_the_cards_alone():
    ends = []
    for path in shared_data("histories/phh").glob("wsop*/*.phh"):
        text, _, _ = path.read_text().partition("finishing_stacks")
        if "variant = 'NT'" in text:
            stacks = tomllib.loads(path.read_text())["finishing_stacks"]
            ends.append(list(only_hand(text).state.stacks) == stacks)
    assert ends == [True] * 11


@pytest.mark.parametrize(("old", "new"), [("\n", "\r"), (" ", "\xa0")])
def test_phh_with_other_line_ends_or_spaces_keeps_its_number_and_profits(old, new):
    text = encode(outcomes((SAMPLES / "live.phhs").read_bytes())[0], "phh").decode()
    clean, changed = only_hand(text), only_hand(text.replace(old, new))
    assert (changed.number, changed.profits) == (clean.number, clean.profits)
