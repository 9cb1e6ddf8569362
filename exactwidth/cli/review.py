"""The `review` command."""

from pathlib import Path
from typing import Annotated

import typer

from exactwidth.cli import options
from exactwidth.cli.options import option
from exactwidth.files import check_outputs, make_folder, write_atomically
from exactwidth.report import console

commands = typer.Typer()


@commands.command()
def review(
    paper: Annotated[Path, typer.Argument(metavar="PAPER", help="A .tex file, or Markdown or text with $ and $$.")],
    at: Annotated[list[str] | None, option("--at", "FILE:LINE", "Check only this line's links. Repeatable.")] = None,
    in_full: Annotated[bool, typer.Option("--all", help="Show every link, not only the suspects.")] = False,
    html: Annotated[Path | None, option("--html", "FILE", "Write the review as one offline page.")] = None,
    latex: Annotated[Path | None, option("--latex", "FILE", "Write the suspects for a referee report.")] = None,
    certificates: options.Certificates = None,
    force: options.Force = False,
    timeout: options.OptionalTimeout = None,
    jobs: Annotated[int | None, option("--jobs", "J", "How many links run at once. By default, one a core.")] = None,
    scheduler: Annotated[str | None, option("--scheduler", "ADDRESS", "Run on this Dask cluster.")] = None,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither use nor keep earlier results.")] = False,
    allow_inputs: options.AllowInputs = None,
    as_json: options.Json = False,
) -> None:
    """Check a manuscript's displays, and report the probable slips.

    The time limit is for each link. The exit code is 1 if a link is suspect, else 0.
    """
    from exactwidth.manuscripts.loading import load
    from exactwidth.report.terminal.reviews import show_review
    from exactwidth.review.running.reviewing import Settings, review_document

    document = load(paper, allow_inputs or ())
    if certificates is not None:
        make_folder(certificates)
    check_outputs({"--html": html, "--latex": latex}, document.files, force)
    with console.transient_bar("reading") as update:
        settings = Settings(at or (), timeout, jobs, scheduler, not no_cache)
        result = review_document(
            document,
            settings,
            update and (lambda done, total: update(description="links", completed=done, total=total)),
        )
    for warning in result.warnings:
        console.warn(warning)
    written = []
    if certificates is not None:
        from exactwidth.review.running.certificate_files import write_certificates

        count = write_certificates(result, certificates, document.files, force)
        written.append(f"Certificates written to {certificates}: {count}.")
    if html is not None:
        from exactwidth.report.html.reviews import review_page

        write_atomically(html, review_page(document, result))
        written.append(f"Wrote {html}.")
    if latex is not None:
        from exactwidth.report.latex.reviews import referee_report

        write_atomically(latex, referee_report(document, result))
        written.append(f"Wrote {latex}.")
    if as_json:
        console.print_json(result.to_json())
    else:
        show_review(document.title, result, in_full or bool(at))
        console.show(*written)
    raise typer.Exit(console.FAILS if result.suspects else console.HOLDS)
