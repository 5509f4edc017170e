"""Builds the Typer application from the table of commands in `app`."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

import arena

_SUMMARY = "A no-limit hold'em arena: seat your bots, and learn which is better and how surely."


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"holdem-arena {arena.__version__}")
        raise typer.Exit


def _arena(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


class _CommandWithHeadings(TyperCommand):
    """Its help has the everyday flags first, and the rest under their headings."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            record = parameter.get_help_record(ctx)
            if record is None:
                continue
            if parameter.param_type_name == "argument":
                name, help = record  # the name is followed by its Python type
                sections["Arguments"].append((name.partition(" <")[0], help))
            else:
                heading = getattr(parameter, "rich_help_panel", None) or "Options"
                sections.setdefault(heading, []).append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)


def _typer(summary: str, **options: Any) -> typer.Typer:
    return typer.Typer(
        help=summary,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # plain help prints in half the time
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        **options,
    )


def build_tree(sections: Mapping[str, Mapping[str, str]], groups: Mapping[str, str]) -> typer.Typer:
    summaries: dict[str, str] = {}

    class Sectioned(TyperGroup):
        def format_commands(self, ctx: Any, formatter: Any) -> None:
            width = max(map(len, summaries))
            for title, commands in sections.items():
                with formatter.section(title):
                    formatter.write_dl([(name.ljust(width), summaries[name]) for name in commands])

    app = _typer(_SUMMARY, cls=Sectioned, epilog="`arena COMMAND --help` shows a command's flags.")
    app.callback()(_arena)
    parents = {name: _typer(summary) for name, summary in groups.items()}
    for commands in sections.values():
        for words, home in commands.items():
            group, _, name = words.rpartition(" ")
            function = resolve_name(home)
            summaries[words] = " ".join((function.__doc__ or "").partition("\n\n")[0].split())
            parent = parents[group] if group else app
            parent.command(name, cls=_CommandWithHeadings, short_help=summaries[words])(function)
    for name, parent in parents.items():
        app.add_typer(parent, name=name)
    return app
