from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from arena import InputError
from arena._util.numbers import parse_count, real_number, whole_number

COUNTS = {
    5000: ["5000", " +5000 ", "5,000", "5_000", "5 000", "5'000", "5k", "5 K", "5e3", "5000.0"],
    2_500_000: ["2.5M", "2,500,000", "2.500.000", "2500k", "2.5e6", "2.5E+06"],
    1234: ["1.234k", "01234"],
    -3: ["-3"],
    2**64 + 1: [str(2**64 + 1)],
}


@pytest.mark.parametrize("count", COUNTS)
def test_counts_as_people_type_them(count):
    assert [parse_count(text) for text in COUNTS[count]] == [count] * len(COUNTS[count])


@pytest.mark.parametrize("text", ["5.000", "2,5", "2,5k", "1,500k", "5,00", "0,500", "1,000.000"])
def test_an_ambiguous_count_is_refused_with_the_cause(text):
    with pytest.raises(InputError, match="could mark decimals or thousands"):
        parse_count(text)


@pytest.mark.parametrize(
    "text", ["", "k", "2.5", "1e-2", "1e999999999", "inf", "5 5", "1.2.3", "5kk", "9" * 5000]
)
def test_other_text_is_no_count(text):
    with pytest.raises(InputError, match="is not a whole number such as"):
        parse_count(text)


def test_limits_are_named():
    with pytest.raises(InputError, match="5k is not a whole number from 1 to 4,096"):
        parse_count("5k", 1, 4096)
    with pytest.raises(InputError, match="games must be a whole number from 1, not 0"):
        whole_number("games", 0, 1)


@pytest.mark.parametrize("kind", [int, float, np.uint8, np.float32, np.array, Decimal, Fraction])
def test_any_kind_of_number_becomes_a_plain_one(kind):
    assert repr(whole_number("n", kind(7))) == "7"
    assert repr(real_number("n", kind(7))) in ("7", "7.0")
    assert whole_number("n", Decimal(2**63 + 1)) == 2**63 + 1


@pytest.mark.parametrize("value", ["7", None, True, np.True_, [7], np.ones(2), 1j, Decimal("sNaN")])
def test_other_types_are_refused(value):
    for check in (whole_number, real_number):
        with pytest.raises(InputError, match="n must be a"):
            check("n", value)


@pytest.mark.parametrize("value", [2.5, Decimal("2.5"), float("nan"), Decimal("1e999999")])
def test_a_number_that_is_not_whole_is_refused(value):
    with pytest.raises(InputError, match="whole number"):
        whole_number("n", value)
