"""The options that several commands share, so that each has one name, one check and one line of help."""

import functools
import inspect
import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

#: For a command whose argument is a formula: `-x^2 <= 0` is then the formula, and not an unknown option.
FORMULA_SETTINGS = {"ignore_unknown_options": True}


def option(flag: str, metavar: str | None, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=text)


def formula(metavar: str, text: str) -> Any:
    """The argument of a command with FORMULA_SETTINGS. What looks like a mistyped option is refused as one."""

    def check(value: str) -> str:
        if re.match(r"--[a-z][a-z-]+(=|$)", value):
            raise typer.BadParameter(f"no such option: {value.partition('=')[0]}")
        return value

    return typer.Argument(metavar=metavar, help=text, callback=check)


def _positive_seconds(value: float | None) -> float | None:
    if value is not None and not (math.isfinite(value) and value > 0):
        raise typer.BadParameter("give a positive number of seconds, such as 10 or 0.5")
    return value


def _known_base(value: str | None) -> str | None:
    if value not in (None, "e", "2", "10"):
        raise typer.BadParameter("choose e, 2 or 10")
    return value


_TIMEOUT = typer.Option("--timeout", metavar="SECONDS", help="A hard time limit.", callback=_positive_seconds)

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Timeout = Annotated[float, _TIMEOUT]
OptionalTimeout = Annotated[float | None, _TIMEOUT]
Given = Annotated[list[str] | None, typer.Option("--given", metavar="H", help="A hypothesis. Repeatable.")]
Integers = Annotated[list[str] | None, typer.Option("--int", metavar="m,k", help="The variables that are integers.")]
Let = Annotated[
    list[str] | None,
    typer.Option("--let", metavar="DEFINITION", help='Such as "t = D/alpha" or "h(u) = u*ln(u)". Repeatable.'),
]
Functions = Annotated[
    list[str] | None,
    typer.Option(
        "--function",
        metavar="NAME",
        help="An unknown function, as N or N:KIND. The kinds are increasing, decreasing, convex, concave and metric.",
    ),
]
LogBase = Annotated[
    str | None, typer.Option("--log-base", metavar="e|2|10", help="What a bare log means.", callback=_known_base)
]
Certificate = Annotated[
    Path | None, typer.Option("--certificate", metavar="FILE", help="Write the certificate here, if there is a proof.")
]
Certificates = Annotated[Path | None, option("--certificates", "DIR", "Write each proof's certificate.")]
AllowInputs = Annotated[
    list[Path] | None, option("--allow-inputs", "DIR", "Let the manuscript input any file in here. Repeatable.")
]
Force = Annotated[bool, typer.Option("--force", help="Let an output replace a source file, though never an input.")]


#: The keyword argument of each flag that declares a sort, with the flag, an example and its help.
_SORTS = {
    "random": ("--random", "X,Y", "Random variables on one space."),
    "events": ("--event", "A,B", "Events."),
    "vectors": ("--vector", "x,g", "Real vectors of one dimension."),
    "matrices": ("--matrix", "A,B", "Real square matrices."),
    "sets": ("--set", "S,H", "Non-empty sets."),
    "independent": ("--independent", "X,Y", "Mutually independent; or one family. Repeatable."),
    "large": ("--large", "n", "What an asymptotic claim sends to infinity."),
}
Sorts = dict[str, Any]
Command = Callable[..., None]


def with_sorts(command: Command) -> Command:
    """Give a command the flags that declare sorts. It receives those given in its keyword parameter `sorts`."""
    flags = [
        inspect.Parameter(
            keyword, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[list[str] | None, option(*flag)]
        )
        for keyword, flag in _SORTS.items()
    ]
    return with_flags(command, "sorts", flags, lambda **values: {key: names for key, names in values.items() if names})


def with_flags(
    command: Command, keyword: str, flags: Sequence[inspect.Parameter], gather: Callable[..., Any]
) -> Command:
    """The command with these flags in place of its parameter `keyword`, which receives what `gather` makes of them."""
    parameters = [
        each.replace(kind=each.KEYWORD_ONLY)
        for own in inspect.signature(command, eval_str=True).parameters.values()
        for each in (flags if own.name == keyword else [own])
    ]

    @functools.wraps(command)
    def expanded(**arguments: Any) -> None:
        gathered = gather(**{flag.name: arguments.pop(flag.name) for flag in flags})
        command(**arguments, **{keyword: gathered})

    expanded.__dict__["__signature__"] = inspect.Signature(parameters)
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return expanded


def names(values: list[str] | None) -> tuple[str, ...]:
    """The items of a repeatable option that also takes commas: `--int m,k --int n` gives m, k and n."""
    return tuple(item.strip() for value in values or () for item in value.split(",") if item.strip())
