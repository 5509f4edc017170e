"""Each option is declared once, and the flag, the keyword, the type and the help agree."""

import inspect
import typing

import pytest
from support import run_arena

import arena
from arena import InputError

VERBS = ["compare", "duel", "generate", "exploit", "rate", "tournament", "league", "leaks", "tune"]


@pytest.mark.parametrize("verb", VERBS)
def test_a_function_takes_the_keywords_of_its_type_and_the_command_has_their_flags(verb):
    function = getattr(arena, verb)
    written = inspect.signature(function.__wrapped__).parameters
    (options,) = typing.get_args(written["options"].annotation)
    typed = {*written, *options.__annotations__} - {"options"}
    assert typed == inspect.signature(function).parameters.keys()
    shown = run_arena(verb, "--help").stdout
    for keyword in typed - {"field", "agent", "bot", "a", "b", "progress"}:
        assert f"--{keyword.replace('_', '-')}" in shown
        assert f"{keyword}: " in function.__doc__


def test_an_option_of_another_run_is_no_keyword():
    with pytest.raises(TypeError, match="unexpected keyword argument 'ante'"):
        arena.tournament("@all_in", "@calling", ante=1)


def test_an_error_names_the_keyword_in_python_and_the_flag_in_a_shell():
    with pytest.raises(InputError, match=r"^resume=True needs an output directory \(output_dir\)$"):
        arena.compare("@all_in", "@calling", resume=True)
    with pytest.raises(InputError, match=r"^aivat=True is for two seats; add players=2$"):
        arena.compare("@all_in", "@calling", "@pro", aivat=True)
    with pytest.raises(InputError, match=r"^payouts has 3 prizes"):
        arena.icm([1, 2], [3, 2, 1])
    said = run_arena("compare", "@all_in", "@calling", "--resume", status=2).stderr
    assert said == "error: --resume needs an output directory (--output-dir)\n"


def test_a_files_name_is_not_taken_for_a_flag():
    with pytest.raises(InputError, match=r"^--force\.json: no such file"):
        arena.compare("--force.json", "@calling")


def test_progress_is_a_switch_in_exploit_too(capsys, monkeypatch):
    monkeypatch.setattr("arena.display.console.PLAIN_LINE_SECONDS", 0)
    arena.exploit("@folding", 4, probes=1, progress=True, workers=0)
    assert "of 4 hands" in capsys.readouterr().err


def test_help_has_the_everyday_flags_first_and_no_python_types():
    shown = run_arena("compare", "--help").stdout
    everyday = shown.partition("Options:")[2].partition("\n\n")[0]
    assert "--num-games" in everyday and "--rake-cap" not in everyday
    assert "\nThe table:\n" in shown and "<list" not in shown
