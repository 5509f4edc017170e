"""Makes a function that does a command's work speak Python: keywords, where it would say flags."""

import functools
import inspect
import re
import textwrap
from collections.abc import Callable, Mapping
from typing import ParamSpec, TypeVar

from arena._util.options import Declared, Switch, declared_in, flag_for
from arena.errors import InputError

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")

# A flag that starts a word, and any number or placeholder that follows it as its value.
_FLAG = re.compile(r"(?<![^\s(])(?P<flag>--[a-z-]+)(?![\w./-]*\w)(?: (?P<value>\d+|[A-Z]+)\b)?")


def errors_name_keywords(
    function: Callable[Parameters, Returned],
) -> Callable[Parameters, Returned]:
    """Messages are written once, with flags. This turns those of the function into its keywords."""
    spellings = {}
    for name, parameter in inspect.signature(function).parameters.items():
        spellings[flag_for(name)] = f"{name}=True" if parameter.default is False else name
    return _respelling(function, spellings)


def takes_options(
    options: type,
) -> Callable[[Callable[Parameters, Returned]], Callable[Parameters, Returned]]:
    """For a function with `**options`: `help` lists each of them, and errors name its keyword."""

    def decorate(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
        declared = declared_in(options)
        spellings = _spellings(declared)
        wrapper = _respelling(function, spellings)
        vars(wrapper)["__signature__"] = _signature(function, declared)
        wrapper.__doc__ = f"{inspect.getdoc(function)}\n\n{_documented(declared, spellings)}"
        return wrapper

    return decorate


def _respelling(
    function: Callable[Parameters, Returned], spellings: Mapping[str, str]
) -> Callable[Parameters, Returned]:
    @functools.wraps(function)
    def wrapper(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Returned:
        try:
            return function(*arguments, **keywords)
        except InputError as error:
            if isinstance(error.args[0], str):
                error.args = (_respelled(error.args[0], spellings),)
            raise

    return wrapper


def _respelled(text: str, spellings: Mapping[str, str]) -> str:
    def respell(found: re.Match[str]) -> str:
        keyword = spellings.get(found["flag"])
        if keyword is None:
            return found[0]
        return f"{keyword}={found['value']}" if found["value"] else keyword

    # "force=True must be True or False" would make no sense.
    return re.sub(r"=True(?= must be| was)", "", _FLAG.sub(respell, text))


def _spellings(declared: list[Declared]) -> dict[str, str]:
    spellings = {}
    for each in declared:
        spellings[each.flag] = each.keyword
        if isinstance(each.option, Switch):
            spellings[each.flag] = f"{each.keyword}=True"
            if each.option.off:
                spellings[each.option.off] = f"{each.keyword}=False"
    return spellings


def _signature(function: Callable[..., object], declared: list[Declared]) -> inspect.Signature:
    signature = inspect.signature(function)
    own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
    added = [
        inspect.Parameter(
            each.keyword,
            inspect.Parameter.KEYWORD_ONLY,
            default=each.option.default,
            annotation=each.type,
        )
        for each in everyday_first(declared)
        if each.keyword not in signature.parameters
    ]
    return signature.replace(parameters=[*own, *added])


def _documented(declared: list[Declared], spellings: Mapping[str, str]) -> str:
    lines = ["Args:"]
    for each in everyday_first(declared):
        text = f"{each.keyword}: {_respelled(each.option.help, spellings)}"
        lines += textwrap.wrap(text, 96, initial_indent=" " * 4, subsequent_indent=" " * 8)
    return "\n".join(lines)


def everyday_first(declared: list[Declared]) -> list[Declared]:
    """The options without a heading, then those of each heading together."""
    headings = list(dict.fromkeys([None, *(each.option.heading for each in declared)]))
    return sorted(declared, key=lambda each: headings.index(each.option.heading))
