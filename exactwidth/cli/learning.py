"""The commands `width`, `bound`, `risk` and `committee`."""

import math
import re
import time
from pathlib import Path
from typing import Annotated

import typer

from exactwidth.cli.options import Force, Json, OptionalTimeout, Timeout, names
from exactwidth.cli.space_options import SpaceFile, SpaceOptions, with_space_options
from exactwidth.files import check_outputs, write_atomically
from exactwidth.report.console import UNKNOWN, console, warn
from exactwidth.report.plots.images import image_format
from proofs_check.errors import InputError

commands = typer.Typer()

_DELTA = typer.Option("--delta", metavar="D", help="The chance that a bound fails.")
Delta = Annotated[str, _DELTA]
Gamma = Annotated[str | None, typer.Option("--gamma", metavar="G", help="Use this width, in place of every width.")]


@commands.command()
@with_space_options
def width(
    space: SpaceFile,
    labels: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="The classifier: point,label. By default, the sample's nearest neighbour."),
    ] = None,
    sample: Annotated[Path | None, typer.Option(metavar="CSV", help="The examples: point,label.")] = None,
    gamma: Gamma = None,
    delta: Delta = "1/20",
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw error, penalty and total against γ.")] = None,
    force: Force = False,
    timeout: Timeout = 60,
    json: Json = False,
    *,
    reading: SpaceOptions,
) -> None:
    """A classifier's widths, its sample errors and its best bound."""
    from exactwidth.learning.best_width import Tradeoff, compare_bounds
    from exactwidth.learning.readers.point_tables import PointTables
    from exactwidth.learning.widths import Classifier
    from exactwidth.report.terminal.learning.widths import WidthReport

    deadline = time.monotonic() + timeout
    if plot is not None:
        from exactwidth.report.plots.widths import plot_tradeoff, survey

        image_format(plot)
        if sample is None:
            raise InputError("the plot shows errors on a sample; give one with --sample CSV")
    check_outputs({"--plot": plot}, [space, labels, sample], force)
    tables = PointTables(reading.load(space), reading.decimal, warn, reading.labelled_points(space))
    if labels is None and sample is None:
        if tables.own is None:
            raise InputError(
                "give the classifier with --labels CSV, or as a column of the points with --label COLUMN; "
                "or give a sample to build one from with --sample CSV"
            )
        labels = space
    classifier = None if labels is None else Classifier(tables.space, tables.labels(labels))
    examples = [] if sample is None else tables.sample(sample, classifier.classes if classifier else None)
    classifier = classifier or Classifier.nearest_neighbour(tables.space, examples)
    if not examples:
        if gamma is not None:
            warn("--gamma has no effect without --sample")
        WidthReport(classifier).emit(json)
        return
    tradeoff = Tradeoff(classifier, examples, delta)
    with console(stderr=True).status(f"finding covers, for up to {timeout:g} s (--timeout)"):
        at_gamma = None if gamma is None else compare_bounds(tradeoff, gamma, (time.monotonic() + deadline) / 2)
        if plot is not None:
            survey(tradeoff, (2 * time.monotonic() + deadline) / 3)
        best = compare_bounds(tradeoff, None, deadline)
    if plot is not None:
        plot_tradeoff(plot, tradeoff, best)
    WidthReport(classifier, labels is None, tradeoff, best, at_gamma).emit(json)
    if not all(found.settled for found in (*best.values(), *(at_gamma or {}).values())):
        raise typer.Exit(UNKNOWN)


@commands.command()
@with_space_options
def bound(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="Leave it out to list the bounds.")] = None,
    more: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="More, as after --set.")] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Parameters, as in m=64 gamma=1/2,1/4.")
    ] = None,
    space: Annotated[Path | None, typer.Option(metavar="FILE", help="Take D and N from this space.")] = None,
    digits: Annotated[int, typer.Option(metavar="N", help="Significant digits, rounded outwards.")] = 30,
    below: Annotated[str | None, typer.Option(metavar="EPS", help="Find the least m that takes it below EPS.")] = None,
    timeout: Timeout = 60,
    json: Json = False,
    *,
    reading: SpaceOptions,
) -> None:
    """Evaluate a bound, or find the sample size that it needs."""
    from exactwidth.learning.bounds import setting
    from exactwidth.report.terminal.learning import bounds as report

    words = [word for word in (name, *(more or ())) if word is not None]
    chosen = [word for word in words if "=" not in word]
    if not words and not settings:
        report.emit_catalogue(json)
        return
    if len(chosen) != 1:
        raise InputError("name one bound, and write each parameter as NAME=VALUE; `exactwidth bound` lists the bounds")
    parameters = _parameters([*(settings or ()), *(word for word in words if "=" in word)])
    if below is not None and parameters.pop("m", None) is not None:
        warn("m has no effect with --below, which finds it")
    loaded = None if space is None else reading.load(space)
    found = setting(chosen[0], parameters, loaded, timeout, without_m=below is not None)
    if below is None:
        report.emit_value(found, found.evaluate(digits), json)
    else:
        report.emit_least_m(found, found.least_m(below), below, json)
    if found.cover is not None and found.cover[0] < found.cover[1]:
        raise typer.Exit(UNKNOWN)


def _parameters(texts: list[str]) -> dict[str, object]:
    spellings = {"γ": "gamma", "δ": "delta", "α": "alpha", "ε": "eps", "epsilon": "eps"}
    found: dict[str, object] = {}
    for text in texts:
        for part in re.split(r"[,;\s]+(?=\w+\s*=)", text.strip(", ")):
            name, sign, value = part.partition("=")
            if not sign:
                raise InputError(f"cannot read --set {part}; write NAME=VALUE, as in m=64")
            name = spellings.get(name.strip(), name.strip())
            if found.setdefault(name, value) != value:
                raise InputError(f"{name} is set twice, to {found[name]} and {value}; keep one")
    return found


@commands.command()
@with_space_options
def risk(
    space: SpaceFile,
    distribution: Annotated[Path, typer.Option(metavar="CSV", help="Columns point,label,probability.")],
    m: Annotated[int, typer.Option("--m", metavar="M", help="The sample size.")],
    gamma: Gamma = None,
    epsilon: Annotated[str | None, typer.Option(metavar="E", help="With --gamma: the true error to reach.")] = None,
    name: Annotated[str | None, typer.Option("--bound", metavar="NAME", help="The bound to test.")] = None,
    delta: Annotated[str | None, _DELTA] = None,
    classes: Annotated[int | None, typer.Option(metavar="C", help="If there are more classes than labels.")] = None,
    empty_classes: Annotated[
        str, typer.Option(metavar="forbid|infinite|diameter", help="The distance to a class with no point.")
    ] = "infinite",
    timeout: Timeout = 60,
    json: Json = False,
    *,
    reading: SpaceOptions,
) -> None:
    """The exact chance that some classifier breaks a bound."""
    from exactwidth.learning import failure
    from exactwidth.learning.readers.point_tables import PointTables
    from exactwidth.report.terminal.learning.bounds import RiskReport

    loaded = reading.load(space)
    atoms = PointTables(loaded, reading.decimal, warn).distribution(distribution)
    question = RiskReport(m, gamma, epsilon, name, delta, empty_classes)
    try:
        chance = failure.risk(
            loaded,
            atoms,
            m,
            gamma=gamma,
            epsilon=epsilon,
            bound=name,
            delta=delta,
            classes=classes,
            empty_classes=empty_classes,
            timeout=timeout,
        )
    except TimeoutError as error:
        question.emit_stopped(str(error), json)
        raise typer.Exit(UNKNOWN) from None
    question.emit(chance, json)


@commands.command()
def committee(
    table: Annotated[Path, typer.Argument(metavar="CSV", help="Examples: columns of numbers, and a label.")],
    label: Annotated[str, typer.Option(metavar="COLUMN", help="The column with the two classes.")],
    weights: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Load the units: a column for each feature, and threshold.")
    ] = None,
    combine: Annotated[
        str, typer.Option(metavar="EXPR", help='With --weights: "h1 and not h2", or a truth table such as 0110.')
    ] = "majority",
    units: Annotated[int, typer.Option(metavar="K", min=1, max=999, help="How many perceptrons to train.")] = 3,
    folds: Annotated[int, typer.Option(metavar="N", min=0, help="Of the cross-validation; 0 for none.")] = 10,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="For the first weights and the folds.")] = 0,
    gamma: Annotated[str | None, typer.Option(metavar="G,G,...", help="Use these margins, not the best.")] = None,
    delta: Delta = "1/20",
    radius: Annotated[
        str | None, typer.Option(metavar="R", help="No example is longer. By default, the sample's longest.")
    ] = None,
    features: Annotated[list[str] | None, typer.Option(metavar="A,B,...", help="Use only these columns.")] = None,
    positive: Annotated[str | None, typer.Option(metavar="LABEL", help="The label that stands for 1.")] = None,
    decimal: Annotated[str | None, typer.Option(metavar="point|comma", help="The decimal mark in tables.")] = None,
    save_weights: Annotated[Path | None, typer.Option(metavar="CSV", help="Write the trained weights here.")] = None,
    force: Force = False,
    timeout: OptionalTimeout = None,
    json: Json = False,
) -> None:
    """Train or load a committee of perceptrons, and bound its error."""
    from exactwidth.learning.best_margins import committee_bounds
    from exactwidth.learning.committees import Committee
    from exactwidth.learning.readers.example_tables import ExampleTable, weights_csv
    from exactwidth.learning.training.validation import MOST_TRAINING_EXAMPLES, cross_validate, train_on
    from exactwidth.report.terminal.learning.committees import CommitteeReport

    deadline = time.monotonic() + (timeout or math.inf)
    if weights is None and combine.strip().lower() != "majority":
        raise InputError("the p-delta rule trains a majority; for another --combine, give the units with --weights CSV")
    if weights is not None and save_weights is not None:
        raise InputError("--save-weights writes trained weights, and with --weights nothing is trained; drop one")
    check_outputs({"--save-weights": save_weights}, [table], force)
    examples = ExampleTable(table, label, decimal, warn)
    truth, one = examples.labels(positive)
    if weights is not None:
        loaded = examples.weights(weights, names(features))
        values = examples.numbers(loaded.features)
        voters = Committee.of_perceptrons(loaded.weights, loaded.thresholds, combine, loaded.names)
    else:
        columns = examples.features(names(features))
        values = examples.numbers(columns)
        if truth.all() or not truth.any():
            raise InputError(f"{table}: every example has the same label; training needs both classes")
        if len(truth) > MOST_TRAINING_EXAMPLES:
            warn(
                f"{table}: training takes {MOST_TRAINING_EXAMPLES:,} of the {len(truth):,} rows at random; "
                "the accuracy, margins and bounds use all of them"
            )
        trained = train_on(values, truth, units, seed)
        voters = Committee.of_perceptrons(trained.weights, trained.thresholds)
    margins = voters.margins(values, truth)
    chosen = None if gamma is None else gamma.split(",")
    bounds = committee_bounds(margins, delta, gamma=chosen, radius=radius, timeout=deadline - time.monotonic())
    folds = min(folds, len(truth)) if weights is None and folds > 1 else 0
    accuracy = cross_validate(values, truth, units, folds, seed, deadline) if folds else None
    if save_weights is not None:
        write_atomically(save_weights, weights_csv(trained, examples.names(columns)))
    CommitteeReport(voters, combine, one, margins, bounds, radius is not None, weights is None, folds, accuracy).emit(
        json
    )
    if time.monotonic() > deadline and ((folds and accuracy is None) or not all(b.settled for b in bounds.values())):
        raise typer.Exit(UNKNOWN)
