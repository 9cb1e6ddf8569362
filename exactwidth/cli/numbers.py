"""The commands `prove`, `verify` and `read`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from exactwidth.cli import options
from exactwidth.cli.space_options import SpaceOptions, with_space_options
from exactwidth.files import check_outputs
from exactwidth.report.console import FAILS, HOLDS, UNKNOWN, exit_code, headline, print_json, show, warn

commands = typer.Typer()


@commands.command(context_settings=options.FORMULA_SETTINGS)
@options.with_sorts
def prove(
    claim: Annotated[str, options.formula("CLAIM", "In plain text, Unicode or LaTeX.")],
    given: options.Given = None,
    integers: options.Integers = None,
    let: options.Let = None,
    functions: options.Functions = None,
    log_base: options.LogBase = None,
    up_to: Annotated[
        list[str] | None,
        typer.Option("--up-to", metavar="m=40", help="Failing a proof, check every case up to this value."),
    ] = None,
    certificate: options.Certificate = None,
    force: options.Force = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show the proof in words.")] = False,
    explain_latex: Annotated[bool, typer.Option("--explain-latex", help="Show it as LaTeX for a paper.")] = False,
    timeout: options.Timeout = 10,
    as_json: options.Json = False,
    *,
    sorts: options.Sorts,
) -> None:
    """Prove or refute a claim about numbers."""
    from exactwidth.certificates import write_certificate
    from exactwidth.report.terminal.numbers import show_result
    from proofs_check.api.verdicts import REPAIR_SHARE, decide
    from proofs_check.notation import read_claim

    check_outputs({"--certificate": certificate}, force=force)
    read = read_claim(claim, given or (), integers or (), let or (), functions or (), log_base, warn=warn, **sorts)
    began, result = time.monotonic(), decide(read, timeout, up_to)
    data, more = result.to_json(), list[str]()
    if result.verdict in ("refuted", "undefined"):
        from proofs_check.algebra import repair

        mended = repair(read, result, min(timeout - (time.monotonic() - began), REPAIR_SHARE * timeout))
        data["repair"] = mended and mended.to_json()
        more += [mended.description] if mended else []
    if explain and result.certificate:
        from proofs_check.api.verdicts import explain as in_words

        data["explanation"] = list(in_words(result.certificate, dict(read.spellings)))
        more += ["", *data["explanation"]]
    if explain_latex and result.certificate:
        from proofs_check.api.verdicts import explain_in_latex

        data["explanation_latex"] = explain_in_latex(result.certificate, dict(read.spellings))
        more += ["", *data["explanation_latex"].splitlines()]
    if certificate and result.certificate and result.verdict in ("proved", "refuted"):
        write_certificate(certificate, result.certificate)
    elif certificate:
        cause = "the proof rests on Z3" if result.verdict == "proved" else f"the claim is {result.verdict}"
        warn(f"{certificate} was not written, because {cause}")
    if as_json:
        print_json(data)
    else:
        show_result(result, more)
    raise typer.Exit(exit_code(result.verdict))


@commands.command()
@options.with_sorts
@with_space_options
def verify(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The certificate of a proof or of a cover.")],
    claim: Annotated[str | None, typer.Option("--claim", metavar="C", help="Demand that it proves this.")] = None,
    given: options.Given = None,
    integers: options.Integers = None,
    let: options.Let = None,
    functions: options.Functions = None,
    log_base: options.LogBase = None,
    space: Annotated[
        Path | None, typer.Option("--space", metavar="SPACE", help="Demand that it is about this space.")
    ] = None,
    timeout: options.Timeout = 60,
    as_json: options.Json = False,
    *,
    reading: SpaceOptions,
    sorts: options.Sorts,
) -> None:
    """Replay a certificate, and print what it establishes."""
    from exactwidth import certificates
    from exactwidth.report.terminal.numbers import show_verification

    verification = certificates.verify(
        file,
        claim,
        given or (),
        integers or (),
        let=let or (),
        functions=functions or (),
        log_base=log_base,
        **sorts,
        space=reading.load(space) if space else None,
        timeout=timeout,
    )
    late = isinstance(verification, certificates.Unfinished) and verification.late
    if as_json:
        data = {key: getattr(verification, key) or None for key in ("reading", "reason")}
        assumed = {"assumes": list(assumes)} if (assumes := getattr(verification, "assumes", ())) else {}
        print_json({**data, "valid": verification.valid, **assumed})
    elif late:
        show(headline("unknown", str(verification.reason)))
    else:
        show_verification(verification)
    raise typer.Exit(HOLDS if verification.valid else UNKNOWN if late else FAILS)


@commands.command(context_settings=options.FORMULA_SETTINGS)
@options.with_sorts
def read(
    text: Annotated[str, options.formula("TEXT", "A statement or an expression.")],
    given: options.Given = None,
    integers: options.Integers = None,
    let: options.Let = None,
    functions: options.Functions = None,
    log_base: options.LogBase = None,
    as_json: options.Json = False,
    *,
    sorts: options.Sorts,
) -> None:
    """Show how a formula is understood."""
    from exactwidth.report.terminal.numbers import show_reading
    from proofs_check import notation
    from proofs_check.errors import InputError
    from proofs_check.kernel.terms import is_statement

    def as_claim() -> tuple[str, str, str]:
        claim = notation.read_claim(
            text, given or (), integers or (), let or (), functions or (), log_base, warn=warn, **sorts
        )
        return notation.reading(claim), notation.reading(claim, "unicode"), notation.reading(claim, "latex")

    warnings, term = list[str](), None
    try:
        term = notation.parse(
            text, functions=functions or (), let=let or (), log_base=log_base, warn=warnings.append, **sorts
        )
    except InputError as error:
        try:
            plain, unicode, latex = as_claim()  # It may carry conditions of its own, as in "x > 0 for x > 1".
        except InputError:
            raise error from None
    else:
        if given or integers or sorts or is_statement(term):
            plain, unicode, latex = as_claim()
        else:
            plain, unicode, latex = notation.to_plain(term), notation.to_unicode(term), notation.to_latex(term)
            for warning in warnings:
                warn(warning)
    if as_json:
        print_json({"reading": plain, "unicode": unicode, "latex": latex})
    else:
        show_reading(plain, unicode, latex, term)
