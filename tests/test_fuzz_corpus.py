"""The fuzz targets without the fuzzer: on their corpus, past faults included, and on noise."""

import copy
import importlib
import json
import random
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

sys.path.append(str(ROOT / "fuzz"))
CORPUS = sorted((ROOT / "fuzz" / "corpus").glob("*/*"))
ODD_VALUES = [
    None,
    "",
    [],
    {},
    True,
    -1,
    0,
    1,
    2,
    1e-320,
    1e-9,
    1 / 3,
    1e15,
    1e27,
    10**30,
    "\ud800",
]


def check(target, data):
    importlib.import_module(f"targets.{target}").check(data)


@pytest.mark.parametrize("path", CORPUS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_the_corpus_shows_no_fault(path):
    check(path.parent.name, path.read_bytes())


@given(st.binary(min_size=30, max_size=120))
def test_any_bytes_play_a_valid_hand(data):
    check("play", data)


@given(st.text("AKT92cdsoh10+-,| ", max_size=20))
def test_any_text_is_cards_or_is_refused(text):
    check("cards", text.encode())


@given(
    path=st.sampled_from([path for path in CORPUS if path.parent.name not in ("play", "cards")]),
    place=st.floats(0, 1),
    cut=st.integers(0, 3),
    added=st.text('0159-.e"{}[],:\n\\', max_size=3),
)
def test_a_damaged_file_is_read_or_refused(path, place, cut, added):
    data = path.read_bytes()
    at = int(place * len(data))
    check(path.parent.name, data[:at] + added.encode() + data[at + cut :])


def places_in(part):
    for key in part if isinstance(part, dict) else range(len(part)):
        yield part, key
        if isinstance(part[key], dict | list):
            yield from places_in(part[key])


def with_wrong_values(rng):
    """Valid JSON that is not quite a hand, which changes to single bytes seldom give."""
    name = rng.choice(["own-side-pot", "own-walk", "foreign-unknown-cards"])
    hand = json.loads((ROOT / "fuzz" / "corpus" / "reader" / name).read_bytes())
    for _ in range(rng.randint(1, 3)):
        places = list(places_in(hand["ohh"]))
        part, key = rng.choice(places)
        alike = [other[at] for other, at in places if at == key]
        part[key] = copy.deepcopy(rng.choice(rng.choice([alike, ODD_VALUES])))
        if rng.random() < 0.2:
            del part[key]
    return json.dumps(hand).encode()


def test_a_hand_with_wrong_values_is_read_or_refused():
    for seed in range(300):
        check("reader", with_wrong_values(random.Random(seed)))
