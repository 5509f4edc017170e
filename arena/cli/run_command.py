"""Makes a command of a set of options, and plays its run."""

import functools
import gc
import inspect
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar

import typer

from arena._util.keywords import everyday_first
from arena._util.options import (
    Choice,
    Count,
    Declared,
    InReplay,
    Repeated,
    Switch,
    Typed,
    declared_in,
)
from arena.cli.options import declare_parameters, prints_to_stderr
from arena.errors import InputError, RunError
from arena.runs.options import AGENTS

if TYPE_CHECKING:
    from arena.runs.run import Run

FIELD_HELP = (
    "Directories, JSON files, inline JSON, .py files that define an Agent, trained files, or "
    "shipped agents: @shipped for all eight, or one such as @cfr."
)
FieldArgument = Annotated[list[str], typer.Argument(metavar="FIELD", help=FIELD_HELP)]
AgentArgument = Annotated[
    str,
    typer.Argument(metavar="AGENT", help="A JSON file, inline JSON, a .py bot or a trained file."),
]

_JSON = Declared(
    "json", bool, Switch(False, "Print the result as JSON.", in_replay=InReplay.REFUSED)
)
_REPLAY = Declared(
    "replay",
    int | None,
    Count(
        None,
        "Play and show only this hand of the run with this --seed.",
        metavar="HAND",
        heading=AGENTS,
    ),
)


class Printable(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


Result = TypeVar("Result", bound=Printable)


class Invocation:
    """A command as it was typed."""

    def __init__(
        self, words: list[str], typed: list[Typed], held: ExitStack, can_replay: bool
    ) -> None:
        """`words` are the command's name and its arguments."""
        self._words, self._typed, self._can_replay = words, typed, can_replay
        self.held = held
        """Open until the command ends, for a run's files."""
        self.options = {each.declared.keyword: _value_of(each) for each in typed}
        """The options that were given, by keyword."""
        self.as_json: bool = self.options.pop(_JSON.keyword, False)
        self.replay: int | None = self.options.pop(_REPLAY.keyword, None)

    def show(self, result: Any) -> None:
        from arena.display.console import print_json
        from arena.display.summary import print_result

        if self.as_json:
            print_json(result.to_dict())
        else:
            print_result(result)

    def play(
        self, build: "Callable[[], Run[Result]]", show: Callable[[Result], None] | None = None
    ) -> Result:
        """Build a run and show its result, or as much as there is if it stops early.

        With --replay, show that hand and exit.
        """
        from arena.cli.replay import check_replay, replay, replay_command
        from arena.display.console import note, note_saved_report
        from arena.runs.saved_results import REPORT

        if self.replay is not None:
            check_replay(self._typed)
        with prints_to_stderr():
            run = build()
        if self.replay is not None:
            replay(run, self.replay)
            raise typer.Exit
        run.open_stream()
        seed, show = run.setup.seed, show or self.show
        if self._can_replay:
            run.replay_hint = lambda hand: (
                f"To replay it: {replay_command(self._words, self._typed, seed, hand)}"
            )
        note(f"seed {seed}")
        gc.freeze()  # what is loaded by now stays to the end
        try:
            with prints_to_stderr():
                result = run.play()
        except (KeyboardInterrupt, RunError) as stop:
            if "partial" in vars(stop):
                show(vars(stop)["partial"])
            raise
        show(result)
        if directory := self.options.get("output_dir"):
            note_saved_report(Path(directory, REPORT))
        return result


def with_options(
    options: type, *, replay: bool = False
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command a flag for each option, and `--json`. It gets them as its `call`.

    The command's other parameters are its arguments.
    """
    declared = [each for each in declared_in(options) if each.option.has_flag]
    declared = everyday_first([*declared, _JSON, _REPLAY] if replay else [*declared, _JSON])

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def with_flags(**given: Any) -> None:
            values = [(each, given.pop(each.keyword)) for each in declared]
            typed = [Typed(each, value) for each, value in values if value is not None]
            with ExitStack() as held:
                call = Invocation([command.__name__, *_words(given)], typed, held, replay)
                if "progress" in options.__annotations__:
                    call.options["progress"] = True
                command(**given, call=call)

        parameters = inspect.signature(command).parameters.values()
        arguments = [each for each in parameters if each.name != "call"]
        declare_parameters(with_flags, arguments, {each.keyword: _flag(each) for each in declared})
        return with_flags

    return decorate


def _words(arguments: dict[str, str | list[str] | None]) -> list[str]:
    words = []
    for value in arguments.values():
        words += [value] if isinstance(value, str) else value or []
    return words


def _flag(declared: Declared) -> Any:
    """Typer's annotation for an option. It gives the text as typed, or None."""
    option, name = declared.option, declared.flag
    if isinstance(option, Switch):
        name = f"{name}/{option.off}" if option.off else name
        return Annotated[
            bool | None, typer.Option(name, help=option.help, rich_help_panel=option.heading)
        ]
    metavar, help = option.metavar, option.help
    if isinstance(option, Choice):
        metavar = "|".join(option.among)
    if isinstance(option, Repeated):
        help += " Repeat it for more."
    elif option.default is not None:
        default = option.default if isinstance(option.default, str) else f"{option.default:,}"
        help += f" Default: {default}."
        if declared.allows_none:
            metavar += "|none"
    names = [option.short, name] if option.short else [name]
    flag = typer.Option(*names, metavar=metavar, help=help, rich_help_panel=option.heading)
    if isinstance(option, Repeated):
        return Annotated[list[str] | None, flag]
    return Annotated[str | None, flag]


def _value_of(typed: Typed) -> Any:
    declared, text = typed
    if not isinstance(text, str):  # a switch, or a flag that may be repeated
        return text
    may_be_none = declared.allows_none and declared.option.default is not None
    if may_be_none and text.strip().lower() == "none":
        return None
    try:
        return declared.option.parsed(declared.flag, text)
    except InputError as error:
        if may_be_none:
            raise InputError(f'{error}; "none" turns it off') from None
        raise
