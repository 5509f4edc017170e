from datetime import UTC, datetime

import pytest
from support.hand_samples import SAMPLES

from arena import InputError, read_hands

MISREAD = SAMPLES / "misread"


def test_a_hand_has_its_players_state_and_profits():
    (hand,) = read_hands(MISREAD / "gg-tax-not-taken.txt")
    assert hand.players == hand.state.names == ("aa01", "bb02", "Hero")
    assert (hand.profits, hand.state.profits) == ((-1, -0.05, 0.9), (-1, -0.05, 1.05))
    assert (hand.number, hand.hero, hand.currency) == ("RC900000003", "Hero", "USD")
    assert hand.time == datetime(2024, 4, 2, 10, 11, 12, tzinfo=UTC)


def test_several_files_come_by_time():
    paths = [MISREAD / "raises-to.txt", str(MISREAD / "allin-then-folds.txt")]
    assert [hand.time.month for hand in read_hands(paths)] == [3, 5]


def test_what_is_left_out_is_a_warning_or_an_error():
    with pytest.warns(UserWarning, match=r"three\.txt"):
        assert len(list(read_hands(MISREAD / "unread-hands"))) == 2
    with pytest.raises(InputError, match=r"three\.txt"):
        list(read_hands(MISREAD / "unread-hands", strict=True))


def test_a_log_takes_its_stakes(tmp_path):
    (log := tmp_path / "a.log").write_text("STATE:0:f:AsAd|5dJd:1|-1:Bob|Ann\n")
    (hand,) = read_hands(log, small_blind=1, big_blind=2, stack_bb=50)
    assert (hand.state.stacks, hand.time) == ((101, 99), None)


@pytest.mark.parametrize(("path", "cause"), [("none.ohh", "no such file"), (3, "path")])
def test_a_bad_path_is_refused_at_the_call(path, cause):
    with pytest.raises(InputError, match=cause):
        read_hands(path)
