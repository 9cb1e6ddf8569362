"""The commands `simplify`, `solve`, `sharpen`, `minimise`, `maximise` and `unroll`, which share their options."""

from collections.abc import Sequence
from inspect import Parameter
from typing import Annotated, Any

import typer

from exactwidth.cli import options
from exactwidth.files import make_folder
from exactwidth.report.console import exit_code, print_json, show, warn

commands = typer.Typer()

_ANY_NOTATION = "In plain text, Unicode or LaTeX."


def _add(name: str, summary: str, metavar: str, about: str, flags: Sequence[Parameter]) -> None:
    """The command for the function of this name in `proofs_check.algebra`. `flags` are its own keyword arguments."""

    def command(
        formula: Annotated[str, options.formula(metavar, about)],
        *,
        own: dict[str, Any],
        given: options.Given = None,
        integers: options.Integers = None,
        let: options.Let = None,
        functions: options.Functions = None,
        log_base: options.LogBase = None,
        certificates: options.Certificates = None,
        force: options.Force = False,
        timeout: options.Timeout = 10,
        as_json: options.Json = False,
        sorts: options.Sorts,
    ) -> None:
        from exactwidth.certificates import write_folder
        from exactwidth.report.terminal.algebra import show_answer
        from proofs_check import algebra

        if certificates is not None:
            make_folder(certificates)
        reading = {"given": given or (), "integers": integers or (), "let": let or (), "functions": functions or ()}
        question = getattr(algebra, name)
        answer = question(formula, **own, **reading, **sorts, log_base=log_base, timeout=timeout, warn=warn)
        written = []
        if certificates is not None:
            numbered = enumerate(answer.proofs, 1)
            files = [(f"{name}.{number}", proof.certificate) for number, proof in numbered if proof.certificate]
            written.append(f"Certificates written to {certificates}: {write_folder(certificates, files, force=force)}.")
        if as_json:
            print_json(answer.to_json())
        else:
            show_answer(answer)
            show(*written)
        raise typer.Exit(exit_code(answer.verdict))

    whole = options.with_sorts(options.with_flags(command, "own", flags, dict))
    commands.command(name, help=summary, context_settings=options.FORMULA_SETTINGS)(whole)


def _variable(text: str) -> list[Parameter]:
    annotation = Annotated[str | None, options.option("--for", "NAME", text)]
    return [Parameter("variable", Parameter.KEYWORD_ONLY, default=None, annotation=annotation)]


def _bound(side: str) -> Parameter:
    flag = options.option(f"--{side}", None, f"Find a tidy {side} bound with the same growth.")
    return Parameter(side, Parameter.KEYWORD_ONLY, default=False, annotation=Annotated[bool, flag])


_CHOSEN = _variable("The variable to choose. The others are parameters.")
_add(
    "simplify",
    "Find a simpler equal expression, or a tidy bound, and prove it.",
    "EXPR",
    _ANY_NOTATION,
    [_bound("upper"), _bound("lower")],
)
_add(
    "solve", "Find where a claim holds, and prove it.", "CLAIM", _ANY_NOTATION, _variable("The variable to solve for.")
)
_add(
    "sharpen",
    "Find the best constant in a claim, and prove it best.",
    "CLAIM",
    "With a name in the place of the constant.",
    _variable("The name of the constant."),
)
_add("minimise", "Find the least value over a variable, and prove it.", "EXPR", "Such as a/eta + b*eta.", _CHOSEN)
_add("maximise", "Find the greatest value over a variable, and prove it.", "EXPR", "Such as s*t - s^2/2.", _CHOSEN)
_add(
    "unroll",
    "Find a closed bound for a recursion, and prove it by induction.",
    "RELATION",
    "Such as a[t+1] <= a[t]/2 + b.",
    _variable("The index; t if left out."),
)
