"""The commands `simplify`, `solve`, `sharpen`, `minimise`, `maximise` and `unroll`."""

from typing import Annotated, Any

import typer

from exactwidth.cli import options
from exactwidth.report.console import exit_code, print_json, warn

commands = typer.Typer()


def _reading(
    let: list[str] | None, functions: list[str] | None, log_base: str | None, sorts: options.Sorts
) -> dict[str, Any]:
    return {"let": let or (), "functions": functions or (), "log_base": log_base, "warn": warn, **sorts}


def _finish(answer: Any, as_json: bool) -> None:
    from exactwidth.report.terminal.algebra import show_answer

    if as_json:
        print_json(answer.to_json())
    else:
        show_answer(answer)
    raise typer.Exit(exit_code(answer.verdict))


@commands.command(context_settings=options.FORMULA_SETTINGS)
@options.with_sorts
def simplify(
    expression: Annotated[str, options.formula("EXPR", "In plain text, Unicode or LaTeX.")],
    upper: Annotated[bool, typer.Option("--upper", help="Find a tidy upper bound with the same growth.")] = False,
    lower: Annotated[bool, typer.Option("--lower", help="Find a tidy lower bound with the same growth.")] = False,
    given: options.Given = None,
    integers: options.Integers = None,
    let: options.Let = None,
    functions: options.Functions = None,
    log_base: options.LogBase = None,
    timeout: options.Timeout = 10,
    as_json: options.Json = False,
    *,
    sorts: options.Sorts,
) -> None:
    """Find a simpler equal expression, or a tidy bound, and prove it."""
    from proofs_check import algebra

    reading = _reading(let, functions, log_base, sorts)
    _finish(
        algebra.simplify(expression, given or (), integers or (), timeout, upper=upper, lower=lower, **reading), as_json
    )


@commands.command(context_settings=options.FORMULA_SETTINGS)
@options.with_sorts
def solve(
    claim: Annotated[str, options.formula("CLAIM", "In plain text, Unicode or LaTeX.")],
    variable: Annotated[str | None, typer.Option("--for", metavar="NAME", help="The variable to solve for.")] = None,
    given: options.Given = None,
    integers: options.Integers = None,
    let: options.Let = None,
    functions: options.Functions = None,
    log_base: options.LogBase = None,
    timeout: options.Timeout = 10,
    as_json: options.Json = False,
    *,
    sorts: options.Sorts,
) -> None:
    """Find where a claim holds, and prove it."""
    from proofs_check import algebra

    reading = _reading(let, functions, log_base, sorts)
    _finish(algebra.solve(claim, variable, given or (), integers or (), timeout, **reading), as_json)


@commands.command(context_settings=options.FORMULA_SETTINGS)
@options.with_sorts
def sharpen(
    claim: Annotated[str, options.formula("CLAIM", "With a name in the place of the constant.")],
    variable: Annotated[str | None, typer.Option("--for", metavar="NAME", help="The name of the constant.")] = None,
    given: options.Given = None,
    integers: options.Integers = None,
    let: options.Let = None,
    functions: options.Functions = None,
    log_base: options.LogBase = None,
    timeout: options.Timeout = 10,
    as_json: options.Json = False,
    *,
    sorts: options.Sorts,
) -> None:
    """Find the best constant in a claim, and prove that it is the best."""
    from proofs_check import algebra

    reading = _reading(let, functions, log_base, sorts)
    _finish(algebra.sharpen(claim, variable, given or (), integers or (), timeout, **reading), as_json)


def _add_deriving(name: str, metavar: str, example: str, variable_help: str, summary: str) -> None:
    def command(
        formula: Annotated[str, options.formula(metavar, example)],
        variable: Annotated[str | None, typer.Option("--for", metavar="NAME", help=variable_help)] = None,
        given: options.Given = None,
        integers: options.Integers = None,
        let: options.Let = None,
        functions: options.Functions = None,
        log_base: options.LogBase = None,
        timeout: options.Timeout = 10,
        as_json: options.Json = False,
        *,
        sorts: options.Sorts,
    ) -> None:
        from proofs_check import algebra

        reading = _reading(let, functions, log_base, sorts)
        _finish(getattr(algebra, name)(formula, variable, given or (), integers or (), timeout, **reading), as_json)

    commands.command(name, help=summary, context_settings=options.FORMULA_SETTINGS)(options.with_sorts(command))


_CHOSEN = "The variable to choose. The others are parameters."
_add_deriving(
    "minimise", "EXPR", "Such as a/eta + b*eta.", _CHOSEN, "Find the least value over a variable, and prove it."
)
_add_deriving(
    "maximise", "EXPR", "Such as s*t - s^2/2.", _CHOSEN, "Find the greatest value over a variable, and prove it."
)
_add_deriving(
    "unroll",
    "RELATION",
    "Such as a[t+1] <= a[t]/2 + b.",
    "The index; t if left out.",
    "Find a closed bound for a recursion, and prove it by induction.",
)
