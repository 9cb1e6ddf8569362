"""The search through models, from the simplest, and the rigorous check of each one that the floats suggest."""

from __future__ import annotations

import contextlib
import itertools
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from proofs_check.deadline import Deadline, OutOfTime
from proofs_check.expressions.statements import OPPOSITE
from proofs_check.kernel.evaluation import judge
from proofs_check.kernel.terms import Bind, Claim, Compare, Op, Term, children
from proofs_check.refute.models.chance import Chance
from proofs_check.refute.models.circuits import Circuit, NoModel
from proofs_check.refute.models.descriptions import Description, describe
from proofs_check.refute.models.equations import conjuncts
from proofs_check.refute.models.evolution import Evolution
from proofs_check.refute.models.expansion import Definitions
from proofs_check.refute.models.preparation import Fixer, definitions, with_exceptions_named
from proofs_check.refute.models.shapes import Shape, shapes
from proofs_check.refute.refuter import find_counterexample

#: Whether a statement with no unknowns was proved within so many seconds.
Prove = Callable[[Term, float], bool]
#: The likely value of a term with no unknowns, such as an integral, in a closed form.
Guess = Callable[[Term], Term]

_PASSES = 8  # of writing a claim out, until nothing more has to be fixed
_FIRST_GENERATIONS, _MOST_GENERATIONS = 6, 40
_FALSE_LEADS = 2  # from one model, before the next gets its turn
#: Sampled binders give false leads, so the proof that confirms one gets little time while the turns are short.
_LEAST_PROOF_SECONDS, _MOST_PROOF_SECONDS = 0.15, 2.0
#: A model with so few parameters also goes to the scalar refuter, which reaches extreme and irrational values.
_FEW_PARAMETERS, _SCALAR_SECONDS, _SCALAR_FROM = 7, 0.15, 24
_HOPELESS = 12  # models in a row on which the claim has no meaning


@dataclass(frozen=True)
class Counterexample:
    """A model that meets the hypotheses and not the conclusion. `value` gives there a number that is not random."""

    description: Description
    value: Callable[[Term], Term | None]


def write_out(claim: Claim, shape: Shape, defined: Definitions) -> tuple[Chance, list[Term], Term]:
    """A model of this shape, and the hypotheses and the conclusion as statements about its parameters."""
    fixer = Fixer(claim, shape)
    for _ in range(_PASSES):
        before, model = shape.progress(), Chance(claim, shape, fixer, defined)
        given = [model.surely(hypothesis) for hypothesis in claim.given]
        if any(part is model.c.false for part in given) and shape.progress() == before:
            break
        conclusion = model.surely(claim.conclusion)
        if shape.progress() == before:
            if model.is_kept(*model.parameters.conditions):
                break
            return model, conjuncts([*model.parameters.conditions, *given]), conclusion
    raise NoModel


class ModelRefuter:
    """A search that can be run for a while and taken up again. `prove` settles what still has a binder."""

    def __init__(self, claim: Claim, deadline: Deadline, prove: Prove, guess: Guess) -> None:
        self.claim, self.deadline, self.prove = with_exceptions_named(claim), deadline, prove
        self.guess, self.proof_seconds = guess, _LEAST_PROOF_SECONDS
        self.definitions = definitions(self.claim)
        self.models, self.exhausted = 0, False
        self._turns = self._search()

    def run(self, seconds: float) -> Counterexample | None:
        stop = time.monotonic() + seconds
        self.proof_seconds = min(max(seconds, _LEAST_PROOF_SECONDS), _MOST_PROOF_SECONDS)
        try:
            for found in self._turns:
                if found or time.monotonic() >= stop:
                    return found
        except OutOfTime:
            pass
        self.exhausted = True
        return None

    def _search(self) -> Iterator[Counterexample | None]:
        meaningless = 0
        for turn, shape in enumerate(shapes()):
            self.deadline.check()
            try:
                yield self._try(shape, turn)
                meaningless = 0
            except NoModel as error:
                if (meaningless := meaningless + error.final) >= _HOPELESS:
                    return
                yield None
            except (RecursionError, OverflowError):
                yield None

    def _try(self, shape: Shape, turn: int) -> Counterexample | None:
        model, given, conclusion = write_out(self.claim, shape, self.definitions)
        c, integers = model.c, model.parameters.integers
        evolution = Evolution(c, [*given, c.op("not", conclusion)], integers, turn)
        self.models += 1
        generations = min(_FIRST_GENERATIONS + turn // 3, _MOST_GENERATIONS)
        points: Iterator[Mapping[str, Term]] = (
            {name: c.number(x) for name, x in point.items()}
            for point in itertools.islice(evolution.solutions(generations, self.deadline), _FALSE_LEADS)
        )
        if (
            turn >= _SCALAR_FROM
            and turn % 3 == 0
            and 0 < len(evolution.names) <= _FEW_PARAMETERS
            and not evolution.sampled
        ):
            points = itertools.chain(points, self._scalar_points(evolution))
        for point in points:
            free = {name: point.get(name, c.one) for name in model.parameters.labels if name not in evolution.solved}
            values = {**free, **dict(zip(evolution.solved, c.substitute(evolution.solved.values(), free), strict=True))}
            values = {name: self._plain(c, value) for name, value in values.items()}
            whole = [c.compare(values[name], "==", c.op("floor", values[name])) for name in integers]
            *met, failed = c.substitute([*whole, *given, _unsettled(model, [*given, conclusion]), conclusion], values)
            if all(self._holds(c, part) for part in (*met, _negation(c, failed))):
                return self._counterexample(model, values)
        return None

    def _scalar_points(self, evolution: Evolution) -> Iterator[Mapping[str, Term]]:
        c, (*given, last) = evolution.c, evolution.statements
        claim = Claim(c.op("not", last), tuple(given), tuple(sorted(evolution.integers)))
        found = find_counterexample(claim, min(_SCALAR_SECONDS, self.deadline.check()))
        if found and found.verdict == "refuted":
            yield {name: c.adopt(value) for key, value in found.point.items() for name in c.names(c.adopt(key))}

    def _plain(self, c: Circuit, term: Term) -> Term:
        return c.adopt(self.guess(term)) if c.has_binder(term) else term

    def _holds(self, c: Circuit, statement: Term) -> bool:
        if statement is c.true or statement is c.false:
            return statement is c.true
        if not c.has_binder(statement):
            return judge(Claim(statement), {}, poll=self.deadline.check).outcome == "holds"
        if isinstance(statement, Op) and statement.name in ("and", "or"):
            return (all if statement.name == "and" else any)(self._holds(c, part) for part in statement.args)
        return self.prove(statement, min(self.proof_seconds, self.deadline.check()))

    def _counterexample(self, model: Chance, values: Mapping[str, Term]) -> Counterexample:
        def value(term: Term) -> Term | None:
            with contextlib.suppress(NoModel):
                found = model.everywhere(term, model.start)
                if len(found) == 1 and not isinstance(found[0], tuple):
                    (closed,) = model.c.substitute(found, values)
                    return None if model.c.names(closed) else self._plain(model.c, closed)
            return None

        return Counterexample(describe(model, values), value)


def _unsettled(model: Chance, statements: list[Term]) -> Term:
    """That each doubtful part has a value, unless the truth or falsity of one of the statements shows so."""
    c, shown, waiting = model.c, set[int](), list(statements)
    while waiting:
        if id(part := waiting.pop()) not in shown and c.has_binder(part):
            shown.add(id(part))
            is_lazy = isinstance(part, Bind) or (isinstance(part, Op) and part.name in ("and", "or", "if"))
            waiting += () if is_lazy else children(part)
    return c.have_values(part for part in model.doubtful if id(part) not in shown and not model.is_kept(part))


def _negation(c: Circuit, statement: Term) -> Term:
    match statement:
        case Compare((left, right), (relation,)) if relation == "==" and c.has_binder(statement):
            return c.op("or", c.compare(left, "<", right), c.compare(left, ">", right))
        case Compare((left, right), (relation,)):
            return c.compare(left, OPPOSITE[relation], right)
        case Op("and" | "or" as name, args):
            return c.op("or" if name == "and" else "and", *(_negation(c, arg) for arg in args))
    return c.op("not", statement)
