"""A whole review: plan the links, have them decided, and take from every proof what turned out to be suspect."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from exactwidth.manuscripts.document import Document
from exactwidth.review.context.records import Record, Site
from exactwidth.review.memo import Memo
from exactwidth.review.planning import Plan, Planned
from exactwidth.review.results import Outcome, Review, ReviewedLink
from exactwidth.review.tasks import DEFAULT_TIMEOUT, Task

Run = Callable[[Sequence[Task]], Sequence[Outcome]]


def follow(
    document: Document,
    run: Run,
    *,
    at: Iterable[tuple[str, int]] = (),
    timeout: float = DEFAULT_TIMEOUT,
    memo: Memo | None = None,
) -> Review:
    """Review the links on the lines `at`, or all. `run` decides a batch of tasks, and is called once for each round.

    A link that rests on a suspect one is decided again without it, until no link does. So that `at` changes no
    status, the links on which the chosen ones rest are decided too.
    """
    plan, lines = Plan(document, timeout, memo), set(at)
    chosen = [site for site in plan.sites if not lines or site.display.formula.place(site.link.start)[:2] in lines]
    planned: dict[Site, Planned] = {}
    outcomes: dict[Site, Outcome] = {}
    suspects: set[Site] = set()
    pending = chosen
    while pending:
        planned |= {site: plan.of(site, suspects) for site in pending}
        tasks = {site: task for site in pending if isinstance(task := planned[site].work, Task)}
        outcomes |= {site: work for site in pending if isinstance(work := planned[site].work, Outcome)}
        outcomes |= zip(tasks, run(list(tasks.values())) if tasks else (), strict=True)
        rests = {site: _rests_on(planned[site], outcome) for site, outcome in outcomes.items()}
        pending = list(dict.fromkeys(link for links in rests.values() for link in links if link not in outcomes))
        if not pending:
            suspects |= {site for site, outcome in outcomes.items() if outcome.status == "suspect"}
            pending = [site for site, links in rests.items() if not suspects.isdisjoint(links)]
    return Review(tuple(_placed(site, planned[site].records, outcomes[site]) for site in chosen), document.warnings)


def _rests_on(planned: Planned, outcome: Outcome) -> list[Site]:
    return [link for used in outcome.uses for link in planned.records[used].links]


def _placed(site: Site, records: Sequence[Record], outcome: Outcome) -> ReviewedLink:
    formula, link = site.display.formula, site.link
    uses = tuple(dict.fromkeys(records[used].use for used in outcome.uses))
    placed = ReviewedLink(
        *formula.place(link.start),
        formula.source(link.left.start, link.right.end),
        site.number,
        outcome.status,
        link.start,
    )
    outcome = replace(outcome, reading=outcome.reading or site.reading)
    shared = {key: value for key, value in vars(outcome).items() if key in vars(placed)}
    return replace(placed, **{**shared, "uses": uses})
