"""The HTML templates, and the scripts and styles that they put inline."""

from importlib.resources import files

import jinja2

from arena.display.console import as_text, counted


def template(name: str, package: str = "arena.report") -> jinja2.Template:
    """A template in the package's assets, which may also use those of the report."""
    folders = [files(each) / "assets" for each in (package, "arena.report")]

    def asset(name: str) -> str:
        found = next(folder / name for folder in folders if (folder / name).is_file())
        return found.read_text(encoding="utf-8")

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(asset),
        autoescape=True,
        optimized=False,  # each template is used once
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["asset"] = asset
    environment.filters.update(
        short=short,
        figure=_figure,
        signed=lambda value: _figure(value, "+"),
        brief=lambda value: _figure(value, "+", most_digits=2),
        count="{:,}".format,
        counted=counted,
        lines=lambda text: as_text(text, keep="\n"),
    )
    return environment.get_template(name)


def short(text: object, limit: int = 80) -> str:
    """Users' text, bounded. A long one loses its middle, since names often differ at the end."""
    shown = as_text(str(text))
    return shown if len(shown) <= limit else f"{shown[: limit - 13]}…{shown[-12:]}"


def _figure(value: float, sign: str = "", most_digits: int = 3) -> str:
    digits = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2 if abs(value) >= 0.1 else 3
    text = f"{value:{sign},.{min(digits, most_digits)}f}"
    return text.replace("-", "\N{MINUS SIGN}") if text.strip("+-0.") else "0"
