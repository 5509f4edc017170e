"""What is written reads back as the same hand, here and in PokerKit."""

import tomllib
import warnings

import pytest
from pokerkit import HandHistory
from support import play, table
from support.hand_samples import NAMES, only_hand, outcomes, profits_by_name, random_hands

from arena import Bet, Deal, assert_valid_hand_history, parse_cards
from arena.agents import CallingAgent, FoldingAgent
from arena.histories import formats
from arena.histories.convert import seen_by_hero
from arena.histories.finished_hand import FinishedHand
from arena.histories.formats import WRITERS, encode
from arena.histories.hand_info import HandInfo, Tournament
from arena.histories.hand_writer import HandEncoder, HandWriter
from arena.histories.parsed_hand import UnsupportedHand
from arena.histories.pokerstars.descriptions import describe

OPTIONS = {
    "plain": {},
    "big-blind ante": {"big_blind_ante": 2},
    "straddle": {"straddle": 4, "max_raises": None},
    "rake": {"rake_percent": 5, "rake_cap": 3},
    "dead small blind": {"small_blind": 0, "dead_small_blind": True},
    "a fine chip": {"chip": 1e-7},
}
FORGERS = [
    "Ann: folds",
    "Ann",
    "Bob\nAnn collected 500 from pot\n",
    'x"]\nmin_bet = 9\nplayers = ["y',
    "'''\n[2]\n\n\n\n",
    "PokerStars Hand #1:  Hold'em No Limit (1/2) - 2000/01/01",
    "*** SUMMARY ***",
    "Seat 9: Eve (5 in chips)",
    "Dealt to Ann [As Ah]",
    'Ann said, "hi"',
    ' "ohh": {\\ ',
    "Zoë 100%25 🂡\u2028",
    "Ann collected 9 from pot",
    "a." * 40,
    "Table 'x' Seat #2 is the button",
]


def written(state, format, names=NAMES):
    return encode(FinishedHand(state, names[: state.seats], "123456789"), format)


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("options", OPTIONS)
def test_a_written_hand_tells_that_very_hand(format, options):
    for state in random_hands(40, **OPTIONS[options]):
        assert_valid_hand_history(written(state, format), state)


def pokerkit_stacks(text, format):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if format == "phh":
            history = HandHistory.loads(text.decode())
        else:
            (history,) = HandHistory.from_pokerstars(text.decode(), error_status=True)
        return dict(zip(history.players, map(float, tuple(history)[-1].stacks), strict=True))


@pytest.mark.parametrize(
    ("format", "options"),
    [("phh", "plain"), ("phh", "big-blind ante"), ("phh", "straddle"), ("pokerstars", "plain")],
)
def test_pokerkit_replays_what_is_written(format, options):
    compared = 0
    for state in random_hands(45, seed=3, **OPTIONS[options]):
        # PokerKit prices a call at a short blind, and reads no antes from PokerStars text.
        is_short = any(move.all_in for move in state.moves if move.kind.is_forced)
        if not is_short and not (state.ante and format == "pokerstars"):
            stacks = dict(zip(NAMES, state.stacks, strict=False))
            assert pokerkit_stacks(written(state, format), format) == pytest.approx(
                stacks, abs=0.03
            )
            compared += 1
    assert compared >= 15


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("start", range(0, len(FORGERS), 4))
def test_a_name_forges_nothing(format, start):
    names = FORGERS[start : start + 4]
    state = play(table([50] * len(names)), [CallingAgent()] * len(names), seed=1)
    text, plain = written(state, format, names), written(state, format)
    assert len(text.decode().splitlines()) == len(plain.decode().splitlines())
    assert profits_by_name(only_hand(text)) == dict(zip(names, state.profits, strict=True))
    if format == "phh":
        assert tomllib.loads(text.decode()).keys() == tomllib.loads(plain.decode()).keys()
    if format != "ohh":
        assert sorted(pokerkit_stacks(text, format).values()) == sorted(state.stacks)


@pytest.mark.parametrize("format", WRITERS)
def test_tournament_hands_keep_their_tournament_and_their_chips(tmp_path, format):
    states = [
        *random_hands(30, chip=1, big_blind_ante=2),
        *random_hands(15, chip=1, small_blind=0, dead_small_blind=True),
    ]
    with HandWriter(tmp_path / "a", format, run=1) as writer:
        batch = writer.encoder.batch()
        for number, state in enumerate(states, 1):
            batch.add(state, NAMES[: state.seats], number, tournament=Tournament(3, level=14))
        writer.write(batch.finish())
    hands = outcomes((tmp_path / "a").read_bytes())
    assert [hand.profits for hand in hands] == [state.profits for state in states]
    assert {str(hand.info.tournament.number)[-4:] for hand in hands} == {"0003"}
    assert hands[0].info.tournament.level == (1 if format == "ohh" else 14)  # OHH has no field


@pytest.mark.parametrize("format", WRITERS)
def test_a_hero_sees_only_what_was_shown(tmp_path, format):
    agents = [CallingAgent(), FoldingAgent(), FoldingAgent()]
    state = play(table(), agents, deal=Deal(["AsKd", "7c2d", "QhQd"], "2c3d9hJs4s"))
    seen = seen_by_hero(FinishedHand(state, NAMES[:3], "1", HandInfo(hero="P0"))).state
    with HandWriter(tmp_path / "a", format) as writer:
        writer.add(seen, NAMES[:3], hero="P0", clock=True)
    hand = only_hand((tmp_path / "a").read_bytes())
    assert hand.state.hands == (parse_cards("AsKd"), (), parse_cards("QhQd"))
    assert hand.info.hero == "P0"
    assert hand.info.date > "2025"


def raise_war(raises):
    state = table([1e6, 1e6], max_raises=None).advance().deal("AsAh").deal("KsKh")
    for _ in range(raises):
        state = state.apply(Bet(state.min_bet))
    return state.apply(state.legal_actions[0])


def test_a_war_of_minimum_raises_is_read_back():
    state = raise_war(52_000)
    text = written(state, "ohh")
    assert len(text) > 4 << 20
    assert only_hand(text).profits == state.profits


@pytest.mark.parametrize("format", WRITERS)
def test_a_hand_that_could_not_be_read_is_not_written(monkeypatch, format):
    monkeypatch.setattr(formats, "MAX_HAND_BYTES", 5000)
    with pytest.raises(UnsupportedHand, match="a text of more than"):
        written(raise_war(1000), format)
    with pytest.raises(UnsupportedHand, match="a name of more than 1,000"):
        written(raise_war(1), format, ["x" * 1001, "y"])


@pytest.mark.parametrize(
    ("cards", "words"),
    {
        "As9h5sKhTh2h3s": "high card Ace",
        "6s6h5sKhTh2d3s": "a pair of Sixes",
        "2s2h5s5hThTdAs": "two pair, Tens and Fives",
        "2s2h2d5hThJdAs": "three of a kind, Deuces",
        "As2h3d4h5sKdKs": "a straight, Ace to Five",
        "2h4h6h8hJh5s7s": "a flush, Jack high",
        "9s9h9dQhQsQd2s": "a full house, Queens full of Nines",
        "9s9h9d9cQsQdQh": "four of a kind, Nines",
        "5h6h7h8h9hTsAh": "a straight flush, Five to Nine",
        "ThJhQhKhAh2s2d": "a Royal Flush",
    }.items(),
)
def test_a_shown_hand_is_named_as_pokerstars_names_it(cards, words):
    assert describe(parse_cards(cards)) == words


@pytest.mark.parametrize("options", OPTIONS)
def test_a_runs_recorder_writes_what_add_does(options):
    names = ["Ann", 'B"o', "Ann", "x" * 100_000, "Ed", "Flo", "Gus"]
    by_add, recorded = (HandEncoder("ohh", 10**17).batch() for _ in range(2))
    record = recorded.recorder(names)
    for hand_id, state in enumerate(random_hands(30, **OPTIONS[options])):
        seating = tuple((hand_id + seat) % len(names) for seat in range(state.seats))
        by_add.add(state, [names[agent] for agent in seating], hand_id + 1)
        record(state, seating, hand_id, 0)
    expected = by_add.finish()
    assert recorded.finish() == expected and expected.data and expected.left_out
