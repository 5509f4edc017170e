import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support import SAVED

from arena import InputError
from arena._util import output_kinds
from arena._util.archive import write_archive
from arena._util.outputs import Output, OutputDirectory

OURS = output_kinds.marked(b"ours")
HOLDER = """
import sys
from arena._util.outputs import Output

with Output("out") as output, output.open() as draft:
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(path, data=b"ours, new", **options):
    with Output(path, **options) as output:
        output.write(data)


def listing(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def test_only_an_empty_file_or_the_writers_own_kind_is_replaced_without_force():
    Path("out").touch()
    save("out", b"ours, old")
    with pytest.raises(InputError, match="out already exists: replace it with --force"):
        save("out")
    save("out", b"theirs", renews=OURS)
    with pytest.raises(InputError, match="holds something else"):
        save("out", renews=OURS)
    assert Path("out").read_bytes() == b"theirs"
    save("out", force=True)
    assert (Path("out").read_bytes(), listing()) == (b"ours, new", ["out"])


def test_force_replaces_neither_an_input_nor_a_read_only_file():
    save("out", b"old")
    Path("link").symlink_to("out")
    with pytest.raises(InputError, match="being read"):
        save("out", force=True, inputs=["-", "link"])
    Path("out").chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        save("link", force=True)
    assert (Path("out").read_bytes(), listing()) == (b"old", ["link", "out"])


def test_a_link_stays_and_its_target_keeps_its_permissions():
    Path("link").symlink_to("out")
    save("link", b"old")
    Path("out").chmod(0o600)
    save("link", force=True)
    assert Path("link").is_symlink() and Path("out").read_bytes() == b"ours, new"
    assert Path("out").stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to_and_stays_a_pipe():
    os.mkfifo("pipe")
    with pytest.raises(InputError, match="not a regular file"):
        Output("pipe", regular=True)
    with ThreadPoolExecutor() as pool, Output("pipe") as output:
        received = pool.submit(Path("pipe").read_bytes)
        write_archive(output.path, {}, {"a": np.arange(3)})
    write_archive(Path("file"), {}, {"a": np.arange(3)})
    assert received.result() == Path("file").read_bytes()
    assert Path("pipe").is_fifo()


def test_a_terminal_is_written_to():
    ours, theirs = os.openpty()
    save(os.ttyname(theirs))
    assert os.read(ours, 99) == b"ours, new"
    os.close(ours), os.close(theirs)


def test_a_second_writer_is_refused_until_the_first_is_killed_and_nothing_is_left():
    Path("link").symlink_to("out")
    with subprocess.Popen([sys.executable, "-c", HOLDER], stdin=-1, stdout=-1) as first:
        first.stdout.readline()
        for name in ("out", "link", "out"):
            with pytest.raises(InputError, match=f"{name} is being written by another run"):
                save(name, force=True)
        first.kill()
    assert len(listing()) == 3
    save("out")
    assert listing() == ["link", "out"]


def test_one_process_cannot_take_a_file_twice():
    with Output("out"), pytest.raises(InputError, match="already being written"):
        Output("./out")
    assert listing() == []


def test_the_path_is_fixed_at_the_start(tmp_path):
    Path("bot").mkdir()
    with Output("out") as output, OutputDirectory("run", {"a": OURS}) as directory:
        os.chdir("bot")
        output.write(b"ours")
        directory["a"].write(b"ours")
    assert (listing(), listing(tmp_path), listing("../run")) == ([], ["bot", "out", "run"], ["a"])


def test_a_failed_write_leaves_the_old_file():
    save(name := "x" * 255, b"old")
    with pytest.raises(KeyError), Output(name, force=True) as output, output.open() as file:
        file.write(b"half")
        raise KeyError
    assert (Path(name).read_bytes(), listing()) == (b"old", [name])


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        (".", "is a directory"),
        ("new/", "is a directory"),
        ("no/out", "the directory no does not exist"),
        ("loop", "symbolic links"),
        ("x" * 256, "too long"),
        (3, "must be a path"),
    ],
)
def test_a_path_that_cannot_be_written_is_refused_at_once(path, cause):
    Path("loop").symlink_to("loop")
    with pytest.raises(InputError, match=cause):
        Output(path)


def test_a_directory_is_refused_for_one_foreign_file_and_left_as_it_was():
    save("b", b"theirs")
    with pytest.raises(InputError, match="b already exists"):
        OutputDirectory(".", {"a": OURS, "b": OURS})
    assert listing() == ["b"]


def test_saved_files_are_of_their_own_kind_only():
    kinds = {
        "results-v1.json": output_kinds.RESULTS_JSON,
        "checkpoint-v1.npz": output_kinds.archive_of("holdem-arena compare checkpoint"),
    }
    for name, kind in kinds.items():
        assert [path.name for path in SAVED.glob("*-v1.*") if kind(path)] == [name]
