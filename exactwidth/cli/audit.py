"""The `audit` command."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from exactwidth.cli import options
from exactwidth.files import check_outputs, make_folder, write_atomically
from exactwidth.report import console
from proofs_check.errors import InputError

commands = typer.Typer()

_TARGETS = "Claims files, .tex files or bundled papers. By default: sample-width and boolean-combinations."
_ONLY = "Run only these steps; * stands for any text. A theorem brings the steps that it rests on."


@commands.command()
def audit(
    targets: Annotated[list[str] | None, typer.Argument(metavar="[TARGET]...", help=_TARGETS)] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the audit as one offline page.")] = None,
    latex: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the findings for a referee report.")] = None,
    certificates: options.Certificates = None,
    force: options.Force = False,
    only: Annotated[list[str] | None, typer.Option(metavar="ID,ID", help=_ONLY)] = None,
    in_full: Annotated[bool, typer.Option("--all", help="Show every step and minor finding in full.")] = False,
    suggest: Annotated[bool, typer.Option("--suggest", help="Print a marker for each unmarked display.")] = False,
    jobs: Annotated[int | None, typer.Option(metavar="J", help="How many steps run at once.")] = None,
    timeout: options.OptionalTimeout = None,
    allow_inputs: options.AllowInputs = None,
    as_json: options.Json = False,
) -> None:
    """Check each step of a paper, with the gravest findings first.

    The exit code is 1 if a decided step differs from its `expect`, else 3 if a step is unknown, else 0. A row
    that cannot be read gives 2, after the others have been checked.
    """
    if suggest:
        if html or latex or certificates or only:
            raise InputError("--suggest runs no step, so it takes none of --html, --latex, --certificates and --only")
        return _suggest(targets or [], allow_inputs or [], as_json)
    from exactwidth.audits.auditing import audit_papers, read_targets
    from exactwidth.cluster import job_count
    from exactwidth.report.terminal.audits import progress_bar, show_audit

    if certificates is not None:
        make_folder(certificates)
    papers = read_targets(targets or None, allow_inputs or ())
    inputs = [*map(Path, targets or ()), *(file for paper in papers for file in paper.files)]
    check_outputs({"--html": html, "--latex": latex}, inputs, force)
    with progress_bar() as progress:
        result = audit_papers(papers, options.names(only), timeout, job_count(jobs), progress)
    for paper in result.papers:
        for warning in paper.paper.warnings:
            console.warn(warning)
    written = []
    if certificates is not None:
        from exactwidth.audits.certificate_files import write_certificates

        count = write_certificates(result, certificates, inputs, force)
        written.append(f"Certificates written to {certificates}: {count}.")
    if html is not None:
        from exactwidth.report.html.audits import audit_page

        write_atomically(html, audit_page(result))
        written.append(f"Wrote {html}.")
    if latex is not None:
        from exactwidth.report.latex.audits import referee_report

        write_atomically(latex, referee_report(result))
        written.append(f"Wrote {latex}.")
    if as_json:
        console.print_json(result.to_json())
    else:
        show_audit(result, in_full)
        console.show(*written)
    if faults := [outcome.step.fault for outcome in result if outcome.step.fault]:
        raise InputError("\n".join(faults))
    raise typer.Exit(result.exit_code)


def _suggest(targets: list[str], allow_inputs: list[Path], as_json: bool) -> None:
    from exactwidth.audits.targets import is_manuscript
    from exactwidth.manuscripts.marked.contents import Suggestion
    from exactwidth.manuscripts.marked.steps import read_manuscript
    from exactwidth.manuscripts.marked.suggestions import suggest
    from exactwidth.report.terminal.audits import show_suggestions

    if not targets or not all(is_manuscript(Path(target)) for target in targets):
        raise InputError("--suggest is for manuscripts; name a .tex file, as in: exactwidth audit paper.tex --suggest")
    suggestions: list[Suggestion] = []
    for target in targets:
        manuscript = read_manuscript(Path(target), allow_inputs)
        suggestions += suggest(manuscript)
        for warning in manuscript.warnings:
            console.warn(warning)
    if as_json:
        console.print_json({"suggestions": [asdict(suggestion) for suggestion in suggestions]})
    else:
        show_suggestions(suggestions)
