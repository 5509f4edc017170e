"""A run on a real pseudo-terminal, read through a terminal emulator."""

import os
import pty
import re
import signal
import subprocess
import termios
from contextlib import ExitStack, suppress

import pyte
import pytest
from support import ARENA

CHATTY = """
from arena import Agent, Call
class Chatty(Agent):
    async def act(self, hand_id, state):
        if hand_id % 4000 == 0 and len(state.board) == 5:
            print("said", hand_id)
        return Call()
"""


@pytest.mark.slow
def test_live_standings_make_way_for_prints_and_leave_no_trace(tmp_path):
    (tmp_path / "bot.py").write_text(CHATTY)
    screen, (ours, theirs) = pyte.Screen(80, 500), pty.openpty()
    termios.tcsetwinsize(theirs, (500, 80))
    stream, standings_under = pyte.ByteStream(screen), set()
    flags = ["-n", "1000000000", "-s", "1", "--workers", "1"]
    with subprocess.Popen(
        [*ARENA, "compare", tmp_path / "bot.py", "@calling", *flags],
        stdout=theirs,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
    ) as run:
        os.close(theirs)
        # Linux raises OSError once the other side has closed.
        with ExitStack() as cleanup, suppress(OSError):
            cleanup.callback(run.kill)  # or a failed test would wait for it for ever
            while data := os.read(ours, 65_536):
                # One read may both draw the standings and erase them.
                for part in re.split(rb"(?<= left)", data):
                    stream.feed(part)
                    if len(standings_under) == 2 or not part.endswith(b" left"):
                        continue
                    if re.search(r"(?s)\d Chatty.* left", text := "\n".join(screen.display)):
                        standings_under.add(text.count("said"))
                        if len(standings_under) == 2:
                            run.send_signal(signal.SIGINT)
    os.close(ours)
    lines = [line.strip() for line in screen.display if line.strip()]
    before = lines[: next(at for at, line in enumerate(lines) if line.startswith("PARTIAL"))]
    assert len(before) > 2
    assert before == ["seed 1", *(f"said {4000 * n}" for n in range(len(before) - 1))]
