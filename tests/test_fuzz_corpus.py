"""The fuzz targets without the fuzzer: on their corpus, past faults included, and on noise."""

import importlib
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

sys.path.append(str(ROOT / "fuzz"))
CORPUS = sorted((ROOT / "fuzz" / "corpus").glob("*/*"))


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
    path=st.sampled_from([path for path in CORPUS if path.parent.name in ("reader", "config")]),
    place=st.floats(0, 1),
    cut=st.integers(0, 3),
    added=st.text('0159-.e"{}[],:\n\\', max_size=3),
)
def test_a_damaged_file_is_read_or_refused(path, place, cut, added):
    data = path.read_bytes()
    at = int(place * len(data))
    check(path.parent.name, data[:at] + added.encode() + data[at + cut :])
