"""An exact counterexample to a suspect link, which meets as many of its facts as the refuter can manage."""

from __future__ import annotations

import re
from dataclasses import replace

from exactwidth.review.arguing.grounds import Ground, Property, about
from exactwidth.review.arguing.matching import Atom, names
from exactwidth.review.arguing.proving import Choice, Reasoner, Trial
from exactwidth.review.arguing.reading import Problem
from exactwidth.review.arguing.unfolding import Rewriting
from exactwidth.review.sampling.fitting import Samples
from exactwidth.review.suspicion.evidence import Evidence
from exactwidth.review.suspicion.repairs import operator_of
from exactwidth.review.symbols import ORDERS
from proofs_check.api.searches import Witness, find_witness
from proofs_check.api.terms import ZERO, SortError, compare, sort_of
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Op, Term, Var, map_children, subterms

#: The weights of the searches. A witness that meets all the facts is found at once or not at all.
_GLANCE, _SEARCH = 0.15, 1
#: What the refuter seldom finds an exact value for.
_HARD = ("integral", "derivative", "limit", "sup", "inf", "argmin", "argmax", "some_norm", "Gamma", *ORDERS)
_FEWER = "; the witness meets the related facts, and the others were only sampled"
_NAMED = "; the witness takes some parts as unknowns, as the repair can, and the other facts were only sampled"


def exact_witness(problem: Problem, reasoner: Reasoner, found: Evidence) -> tuple[dict[str, str], str] | None:
    """The values, and a remark to add to the reason if they meet only some of the facts."""
    whole, fewer = reasoner.whole, reasoner.trial(_related(reasoner, found))
    wanted = names(problem.goal, fewer.argument.claim.conclusion)
    wanted |= names(*(each.statement for each in fewer.grounds if each.kind == "line" and each.statement))
    attempts = [(problem, _claim(whole), _GLANCE, "")] if whole.grounds == reasoner.choice(reasoner.grounds) else []
    if found.edit and found.proof and (named := _with_named_parts(problem, fewer, found.edit.link)):
        attempts += [(problem, _claim(fewer), _GLANCE, _FEWER), (*named, _GLANCE, _NAMED)]
    attempts.append((problem, _claim(fewer), _SEARCH, _FEWER * (fewer.argument != whole.argument)))
    for reading, claim, weight, remark in attempts:
        if (witness := reasoner.effort.search(find_witness, claim, weight)) and witness.verdict == "refuted":
            unwanted = names(*whole.argument.claim.given, *fewer.argument.claim.given) - wanted
            return reading.witness(_without(witness, unwanted)), remark
    return None


def _related(reasoner: Reasoner, found: Evidence) -> Choice:
    """The facts that the repair needs, or else the link's own definitions, with what is said of their names."""
    if found.proof is None:
        return reasoner.choice(() if found.is_shape else reasoner.direct)
    needed = {each.source for each in found.proof.grounds}
    chosen = reasoner.choice([each for each in reasoner.grounds if each.source in needed])
    return tuple(each for each in chosen if each.source in needed or not _names_law(each))


def _names_law(ground: Ground) -> bool:
    """The refuter's small models often cannot have a named distribution."""
    return isinstance(ground.content, Op) and ground.content.name == "distributed"


def _claim(trial: Trial) -> Claim:
    claim = trial.argument.claim
    # An equation that replaced more than a name is still a fact about what is inside it.
    rules = [each.content for each in trial.grounds if isinstance(each.content, Rewriting)]
    equations = [rule.equation for rule in rules if not isinstance(rule.old, Atom)]
    given = [each for each in (*claim.given, *equations) if not _says_it_exists(each)]
    said = [each.content for each in trial.grounds if isinstance(each.content, Property)]
    metrics = {name for each in said if each.kind == "metric" for name in each.names}

    def between_points(term: Term) -> Term:
        """The distance to a set is the least distance to a member."""
        if isinstance(term, Call) and term.name in metrics and len(term.args) == 2:
            point, other = term.args
            if isinstance(other, Atom) and other.name in claim.sets:
                return Bind("inf", "member_", other, Call(term.name, (point, Var("member_"))))
        return map_children(term, between_points)

    return replace(claim, conclusion=between_points(claim.conclusion), given=tuple(map(between_points, given)))


def _says_it_exists(statement: Term) -> bool:
    return isinstance(statement, Compare) and (len(set(statement.sides)) == 1 or Op("infinity") in statement.sides)


def _with_named_parts(problem: Problem, trial: Trial, repair: Term) -> tuple[Problem, Claim] | None:
    """The claim with an unknown for each integral, derivative and the like, if the repair holds whatever those are."""
    claim, named = _claim(trial), dict[Term, Var]()
    outer = [part for each in (claim.conclusion, *claim.given) for part in subterms(each) if isinstance(part, Bind)]
    bound = {binder.variable for binder in outer if operator_of(binder) not in _HARD}

    # A function that is only ever taken at one place is just an unknown, and an equation for it can then be solved.
    calls = {x for each in (claim.conclusion, *claim.given) for x in subterms(each) if isinstance(x, Call)}
    plain = {name for name, kind in claim.functions if not kind} - {*claim.standard, *claim.random, *claim.integers}
    lone = {x for x in calls if x.name in plain and sum(x.name == other.name for other in calls) == 1}

    def naming(term: Term) -> Term:
        if (operator_of(term) in _HARD or term in lone) and names(term).isdisjoint(bound):
            return named.setdefault(term, Var(f"part{len(named)}_"))
        return map_children(term, naming)

    link, mended = naming(claim.conclusion), naming(trial.argument.unfolded(repair))
    if not named or not names(link) >= names(mended) & {part.name for part in named.values()}:
        return None
    given = [*map(naming, claim.given)]
    try:
        sorts = {part.name: sort_of(term, claim) for term, part in named.items()}
    except SortError:
        return None
    given += [compare(part, ">", ZERO) for term, part in named.items() if operator_of(term) in ("some_norm", "Gamma")]
    claim = replace(
        claim,
        vectors=(*claim.vectors, *(name for name, sort in sorts.items() if sort == "vector")),
        matrices=(*claim.matrices, *(name for name, sort in sorts.items() if sort == "matrix")),
        spellings=(*problem.sorts.spellings, *((part.name, problem.show(term)) for term, part in named.items())),
    )
    claim = about(link, given, claim)
    return (replace(problem, sorts=claim), claim) if Samples(claim, claim.given).tally(mended).holds else None


def _without(witness: Witness, unwanted: set[str]) -> Witness:
    """Without the values of names that only unrelated facts have."""
    point = {term: value for term, value in witness.point.items() if getattr(term, "name", "") not in unwanted}
    model = {key: value for key, value in witness.model.items() if re.split(r"\W", key)[0] not in unwanted}
    return replace(witness, point=point, model=model)
