"""Typer decides how the help looks, and some of its versions drop or garble parts of it."""

import pytest
import typer.main
from support import run_arena

from arena.cli.app import COMMANDS, build_app


@pytest.mark.slow
def test_every_command_shows_the_help_of_every_argument_and_option():
    root = typer.main.get_command(build_app())
    for words in COMMANDS:
        command = root
        for word in words.split():
            command = command.commands[word]
        shown = "".join(run_arena(*words.split(), "--help").stdout.split())
        assert "\\[" not in shown
        for parameter in command.params:
            assert parameter.hidden or "".join((parameter.help or "").split()) in shown, words


def test_an_argument_keeps_its_help():
    assert "inline JSON" in " ".join(run_arena("compare", "--help").stdout.split())
