"""The `search` command."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from exactwidth.cli.options import (
    FORMULA_SETTINGS,
    Force,
    Given,
    Integers,
    Json,
    Let,
    LogBase,
    Timeout,
    formula,
    names,
    option,
)
from exactwidth.files import check_outputs
from exactwidth.report import console
from exactwidth.report.plots.images import image_format
from proofs_check.errors import InputError

commands = typer.Typer()


@commands.command(context_settings=FORMULA_SETTINGS, short_help="Find the smallest space on which a claim fails.")
def search(
    claim: Annotated[str, formula("CLAIM", "A statement in the vocabulary of spaces.")],
    point: Annotated[list[str] | None, option("--point", "x,y", "Names for points.")] = None,
    named_classes: Annotated[list[str] | None, option("--class", "k", "Names for classes.")] = None,
    given: Given = None,
    let: Let = None,
    integers: Integers = None,
    log_base: LogBase = None,
    classes: Annotated[str, option("--classes", "C", "How many classes there are; 2,3 tries both.")] = "2",
    empty_classes: Annotated[
        str, option("--empty-classes", "HOW", "forbid them, or put them at distance infinite or diameter.")
    ] = "forbid",
    over: Annotated[
        str | None,
        option(
            "--over",
            "FAMILY",
            "graphs, trees, integer:K, metrics, a file of spaces, or - for graph6 on standard input. "
            "By default metrics if the solver can take the claim, and otherwise integer:3.",
        ),
    ] = None,
    min_points: Annotated[int, option("--min-points", "N", "The smallest spaces.")] = 2,
    max_points: Annotated[
        int | None, option("--max-points", "N", "The largest spaces. By default, what takes a few seconds.")
    ] = None,
    random_points: Annotated[
        int | None, option("--random-points", "N", "Go on to N points with a random and local search.")
    ] = None,
    tries: Annotated[int, option("--tries", "T", "Spaces that the random search tries at each size.")] = 1000,
    seed: Annotated[int, option("--seed", "S", "The seed of the random search.")] = 0,
    jobs: Annotated[int, option("--jobs", "J", "Run on this many local processes.")] = 1,
    scheduler: Annotated[str | None, option("--scheduler", "ADDRESS", "Run on this Dask cluster.")] = None,
    checkpoint: Annotated[
        Path | None, option("--checkpoint", "FILE", "Record finished work here, and resume from it.")
    ] = None,
    plot: Annotated[Path | None, option("--plot", "FILE", "Draw the witness, as .svg, .png or .pdf.")] = None,
    force: Force = False,
    timeout: Timeout = 60,
    proof_timeout: Annotated[
        float, option("--proof-timeout", "SECONDS", "Try this long to prove a checked claim in general; 0 skips that.")
    ] = 3,
    as_json: Json = False,
) -> None:
    """Find the smallest counterexample to a claim about finite metric spaces, or say exactly where there is none.

    \b
    Spaces:      d(x,y)  diam  size  points  cover(r)  packing(r)
                 doubling()  vc_balls()
    Sets:        subsets(points)  ball(x,r)  x in S  size(S)  dist(x,S)
    Classifiers: h(x)  dist(x,k)  width(x)  f(k,x)  class_count  classes
                 function_cover(r)

    \b
    Example:
      exactwidth search "abs(f(k,x) - f(k,y)) <= 2*d(x,y)" --point x,y --class k
    """
    from exactwidth import conjectures
    from exactwidth.report.plots import spaces as pictures
    from exactwidth.report.terminal import searches

    counts = names([classes])
    if not all(count.isascii() and count.isdigit() and len(count) < 9 for count in counts):
        raise InputError(f"--classes {classes}: give a number of classes, such as 3; to name a class, use --class")
    if plot is not None:
        image_format(plot)
    check_outputs({"--plot": plot}, [over, checkpoint], force)
    check_outputs({"--checkpoint": checkpoint}, [over], force=True)  # Resuming refuses all that is no checkpoint.
    if scheduler is not None:
        logging.disable(logging.ERROR)  # Dask logs a traceback for a lost connection, which the verdict reports.
    try:
        with searches.progress_bar() as progress:
            result = conjectures.search(
                claim,
                given=given or (),
                points=point or (),
                classes=named_classes or (),
                class_count=[int(count) for count in counts],
                let=let or (),
                integers=integers or (),
                log_base=log_base,
                empty_classes=empty_classes,
                over=over,
                min_points=min_points,
                max_points=max_points,
                random_points=random_points,
                tries=tries,
                seed=seed,
                timeout=timeout,
                proof_timeout=proof_timeout,
                jobs=jobs,
                scheduler=scheduler,
                checkpoint=checkpoint,
                progress=progress,
                warn=console.warn,
            )
    except KeyboardInterrupt:
        resume = "with --checkpoint FILE, finished work is kept" if checkpoint is None else "run it again to resume"
        print(f"interrupted; {resume}", file=sys.stderr)
        raise typer.Exit(130) from None
    if plot is not None and result.witness is not None:
        pictures.draw(result.witness, plot)
    elif plot is not None:
        console.warn(f"there is no witness, so {plot} was not written")
    if as_json:
        console.print_json(result.to_json())
    else:
        searches.show_search(result)
    raise typer.Exit(console.exit_code(result.verdict))
