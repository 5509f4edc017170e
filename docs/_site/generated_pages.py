"""A Sphinx extension for what the site has and GitHub lacks: a menu, the flags and the API.

Each comes from something that exists anyway: the README's tables, the command line's help, and
the modules that api.md lists.
"""

import re
import shutil
from enum import Enum
from importlib import import_module
from pathlib import Path

import typer.main
from sphinx.errors import SphinxError

import arena
from arena.cli.app import COMMANDS, build_app

ROOT = Path(__file__).resolve().parents[2]
API = "docs/reference/api"
COMMAND_LINE = "docs/reference/command-line"
MODULE_PAGES = "docs/api"  # written for each build, and ignored by git
LIBRARY_BASES = "object, int, str, tuple, BaseException, Enum, Env, VectorEnv, AECEnv, Generic"
LISTED_MODULE = re.compile(r"^\| `(arena[\w.]*)` \|", re.MULTILINE)


def setup(app):
    app.connect("config-inited", write_module_pages)
    app.connect("source-read", extend_page)
    app.connect("autodoc-skip-member", skip_member)
    app.connect("build-finished", write_index)


def extend_page(app, name, source):
    if name == app.config.root_doc:
        source[0] += menu(source[0])
    elif name == COMMAND_LINE:
        source[0] += commands()
    elif name == API:
        pages = [f"/{MODULE_PAGES}/{module}" for module in LISTED_MODULE.findall(source[0])]
        source[0] = LISTED_MODULE.sub(rf"| [`\1`](/{MODULE_PAGES}/\1.rst) |", source[0])
        source[0] += toctree(pages)


def toctree(entries, caption=None):
    options = [":hidden:", f":caption: {caption}"] if caption else [":hidden:"]
    return "\n".join(["", "```{toctree}", *options, "", *entries, "```", ""])


def menu(readme):
    """A section for each table of pages in the README."""
    sections, listed = [], set()
    for caption, rows in re.findall(r"^\| (\w+) \| Topic \|\n((?:\|.*\n)+)", readme, re.MULTILINE):
        links = re.findall(r"^\| \[(.*?)\]\((.*?)\)", rows, re.MULTILINE)
        listed |= {ROOT / page for _, page in links}
        entries = [f"{title.replace('`', '')} <{page}>" for title, page in links]
        sections.append(toctree(entries, caption))
    missing = [str(page.relative_to(ROOT)) for page in set(ROOT.glob("docs/**/*.md")) - listed]
    if missing:
        raise SphinxError(f"add {', '.join(missing)} to a table of pages in README.md")
    return "".join(sections)


def commands():
    """What `--help` says, as a table for each command."""
    root = typer.main.get_command(build_app())
    lines = ["", "## Commands"]
    for words in COMMANDS:
        command = root
        for word in words.split():
            command = command.commands[word]
        lines += ["", f"### arena {words}", "", command.help, ""]
        lines += ["| Argument | Meaning |", "| --- | --- |"]
        lines += [parameter_row(each) for each in command.params if not each.hidden]
    return "\n".join(lines)


def parameter_row(parameter):
    if parameter.param_type_name == "argument":
        usage = parameter.metavar or parameter.name.upper()
    else:
        usage = ", ".join(parameter.opts + parameter.secondary_opts)
        if parameter.metavar and not parameter.is_flag:
            usage += f" {parameter.metavar}"
    meaning = parameter.help or ""
    if parameter.default not in (None, False, ""):
        meaning += f" Default: {parameter.default}."
    cells = [f"`{usage}`", meaning]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def write_module_pages(app, config):
    folder = ROOT / MODULE_PAGES
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for module in LISTED_MODULE.findall((ROOT / f"{API}.md").read_text()):
        lines = [module, "=" * len(module), ""]
        names = import_module(module).__all__
        repeated = [] if module == "arena" else sorted(set(arena.__all__) & set(names))
        if repeated:
            links = ", ".join(f":py:obj:`~arena.{name}`" for name in repeated)
            lines += [f"This module also has {links}.", ""]
        lines += [
            f".. automodule:: {module}",
            "   :members:",
            f"   :inherited-members: {LIBRARY_BASES}",
        ]
        if repeated:
            lines.append(f"   :exclude-members: {', '.join(repeated)}")
        (folder / f"{module}.rst").write_text("\n".join(lines))


def skip_member(app, what, name, member, skip, options):
    """Show an enum's members, which have no docstrings. Hide fields that `Attributes:` lists."""
    if isinstance(member, Enum):
        return False
    if str(member.__doc__).startswith("Alias for field number"):
        return True
    return None


def write_index(app, error):
    """The front page is the README, and a web server looks for index.html."""
    shutil.rmtree(ROOT / MODULE_PAGES)
    if error is None:
        shutil.copy(app.outdir / "README.html", app.outdir / "index.html")
