import gzip
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import play, table
from support.hand_samples import encoded, game_numbers, random_hands

from arena import InputError, RunError
from arena.agents import CallingAgent
from arena.historians import OpenHandHistoryHistorian
from arena.histories.hand_file import HandFile

STATES = list(random_hands(40))
THREE = encoded(STATES[:3])
WRITE_FOREVER = """
import resource, signal, sys
from arena.errors import RunError
from arena.histories.hand_file import HandFile
signal.signal(signal.SIGINT, signal.default_int_handler)
hands, path, limit = open(sys.argv[1], "rb").read(), sys.argv[2], int(sys.argv[3])
resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
try:
    with HandFile(path) as file:
        while True:
            file.write(hands)
except RunError as error:
    sys.exit(str(error))
except KeyboardInterrupt:
    print(file.hands_written, file=sys.stderr)
"""


def writer(tmp_path, path, limit=1 << 29, hands=None, stdout=subprocess.PIPE):
    (tmp_path / "batch").write_bytes(hands or encoded(STATES))
    command = [sys.executable, "-P", "-c", WRITE_FOREVER, tmp_path / "batch", path, str(limit)]
    return subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, bufsize=0)


def append_one(path):
    with HandFile(path, append=True) as file:
        file.write(encoded(STATES[:1], file.ending.highest_number + 1))
    return path.read_bytes()


def test_an_existing_file_needs_append_or_force(tmp_path):
    path = tmp_path / "a.ohh"
    path.touch()
    with HandFile(path) as file:
        file.write(THREE)
    with pytest.raises(InputError, match=r"--append.*--force"):
        HandFile(path)
    with pytest.raises(InputError, match="not both"):
        HandFile(path, append=True, force=True)
    assert game_numbers(append_one(path)) == [1, 2, 3, 4]
    with HandFile(path, force=True) as file:
        file.write(encoded(STATES[:1], file.ending.highest_number + 1))
    assert game_numbers(path.read_bytes()) == [1]


def test_a_path_that_cannot_be_written_is_refused_at_once(tmp_path):
    for path in (tmp_path, tmp_path / "missing" / "a.ohh"):
        with pytest.raises(InputError, match="directory"):
            HandFile(path)


def test_two_runs_cannot_share_a_file(tmp_path):
    with HandFile(tmp_path / "a.ohh") as file:
        file.write(THREE)
        with pytest.raises(InputError, match="being written"):
            HandFile(tmp_path / "a.ohh", force=True)
    assert (tmp_path / "a.ohh").read_bytes() == THREE


def test_appending_mends_a_tear_anywhere(tmp_path):
    path = tmp_path / "a.ohh"
    for size in [*range(12), *range(12, len(THREE), 37), *range(len(THREE) - 5, len(THREE))]:
        path.write_bytes(THREE[:size])
        whole = THREE[: size + 2].count(b"}}\n\n")
        assert game_numbers(append_one(path)) == list(range(1, whole + 2)), size


def test_appending_mends_a_torn_gzip_file(tmp_path):
    path, packed = tmp_path / "a.ohh.gz", gzip.compress(THREE) + gzip.compress(encoded(STATES, 4))
    kept = []
    for size in (5, 200, len(gzip.compress(THREE)) + 3, len(packed) // 2, len(packed) - 2):
        path.write_bytes(packed[:size])
        numbers = game_numbers(append_one(path))
        assert numbers == list(range(1, len(numbers) + 1))
        kept.append(len(numbers) - 1)
    assert kept[:3] == [0, 0, 3]
    assert 3 < kept[3] < kept[4] == 43


def test_appending_goes_past_the_highest_number_of_an_indented_file(tmp_path):
    hands = [json.loads(encoded(STATES[:1], number)) for number in (90, 7, 8)]
    text = "\r\n\r\n".join(json.dumps(hand, indent=2) for hand in hands)
    (tmp_path / "a.ohh").write_text(text[:-50], encoding="utf-8-sig")
    kept, added = append_one(tmp_path / "a.ohh").split(b'{"ohh"')
    assert kept.count(b"game_number") == 2
    assert game_numbers(b'{"ohh"' + added) == [91]


@pytest.mark.parametrize(
    "content",
    [
        b"my notes\n",
        b'{"type": "random"}',
        b'{"type": "ran',
        b"[1, 2]",
        b"[]",
        b"[" + THREE,
        THREE + b"my notes",
        THREE.decode().encode("utf-16"),
        gzip.compress(b"my notes"),
    ],
    ids=range(9),
)
def test_appending_leaves_any_other_file_alone(tmp_path, content):
    (tmp_path / "a.ohh").write_bytes(content)
    with pytest.raises(InputError, match="cannot append"):
        HandFile(tmp_path / "a.ohh", append=True)
    assert (tmp_path / "a.ohh").read_bytes() == content


@pytest.mark.parametrize("name", ["a.ohh", "a.OHH.GZ", "-"])
def test_a_full_disk_leaves_the_hands_that_fit(tmp_path, name):
    path = tmp_path / name
    with path.open("wb") as redirected:
        process = writer(tmp_path, name if name == "-" else path, 20_000, stdout=redirected)
        message = process.communicate()[1].decode()
    hands = len(game_numbers(path.read_bytes()))
    assert f"File too large; {hands} whole hands" in message
    assert path.stat().st_size > 15_000
    assert (path.read_bytes()[:1] == b"{") == (name != "a.OHH.GZ")


def test_a_closed_pipe_is_named(tmp_path):
    with writer(tmp_path, "-") as process:
        process.stdout.read(10)
        process.stdout.close()
        assert "closed the pipe" in process.stderr.read().decode()


def test_ctrl_c_completes_the_hand_that_is_in_a_pipe(tmp_path):
    longer_than_a_pipe = THREE.replace(b"P0", b"P" * 300_000)
    process = writer(tmp_path, "-", hands=longer_than_a_pipe)
    first = process.stdout.read(1)
    process.send_signal(signal.SIGINT)
    rest, count = process.communicate()
    assert len(game_numbers(first + rest)) == int(count) > 0


def test_ctrl_c_does_not_wait_for_a_stalled_reader(tmp_path):
    with writer(tmp_path, "-", hands=encoded(random_hands(9, most_seats=2))) as process:
        first = process.stdout.read(1)
        time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        process.wait()
        assert len(game_numbers(first + process.stdout.readall())) == int(process.stderr.read())


def test_ctrl_c_leaves_whole_hands_in_a_file(tmp_path):
    path = tmp_path / "a.ohh.gz"
    process = writer(tmp_path, path)
    while not (path.exists() and path.stat().st_size):
        time.sleep(0.002)
    process.send_signal(signal.SIGINT)
    count = int(process.communicate()[1])
    assert len(game_numbers(path.read_bytes())) == count


def test_a_fifo_takes_hands(tmp_path):
    os.mkfifo(tmp_path / "fifo")
    with ThreadPoolExecutor() as threads:
        received = threads.submit((tmp_path / "fifo").read_bytes)
        with HandFile(tmp_path / "fifo") as file:
            file.write(encoded(STATES))
    assert received.result() == encoded(STATES)


def test_the_historian_numbers_and_saves_each_hand_as_it_ends(tmp_path):
    path, agents = tmp_path / "a.ohh", [CallingAgent("Zoë")] * 2
    for expected in ([1, 2], [1, 2, 3, 4]):
        with OpenHandHistoryHistorian(path, append=True) as historian:
            for _ in range(2):
                play(table([50, 50]), agents, historians=[historian], seed=1, strict=True)
            assert game_numbers(path.read_bytes()) == expected
    players = json.loads(path.read_text().splitlines()[0])["ohh"]["players"]
    assert [player["name"] for player in players] == ["Zoë", "Zoë (2)"]
    with pytest.raises(RunError, match="closed"):
        play(table([50, 50]), agents, historians=[historian], strict=True)
