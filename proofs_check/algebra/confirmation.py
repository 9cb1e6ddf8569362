"""The one door to the prover, the refuter and exact evaluation. Whatever an answer asserts has passed through it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import TypeVar

from proofs_check.algebra.answers import Answer, Proof
from proofs_check.algebra.proposals.coordinates import Chart
from proofs_check.deadline import Deadline
from proofs_check.errors import guarded
from proofs_check.expressions.statements import (
    FALSE,
    ONE,
    ZERO,
    as_fraction,
    assuming,
    changed,
    compare,
    concluding,
    fresh,
    is_opaque,
    variables,
)
from proofs_check.kernel.analysis.orders import orders
from proofs_check.kernel.analysis.paths import along
from proofs_check.kernel.evaluation import judge
from proofs_check.kernel.sorts import is_scalar, sort_of
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Claim,
    Entry,
    Num,
    Op,
    Term,
    Var,
    free_sequences,
    free_variables,
    is_statement,
    map_children,
    rational,
    substitute,
    subterms,
)
from proofs_check.kernel.vocabulary import OPERATORS
from proofs_check.numerics import approximation
from proofs_check.prover import find_proof
from proofs_check.refute.refuter import find_counterexample
from proofs_check.runtime import worker
from proofs_check.runtime.witnesses import Witness, WitnessSearch, find_example

T = TypeVar("T")
A = TypeVar("A", bound=Answer)

CONTRADICTORY = "the hypotheses contradict each other"
_SORTS = ("random", "events", "vectors", "matrices", "sets", "independent", "large")
_SIZES = ("prob", "variance", "norm", "some_norm", "operator_norm", "frobenius_norm", "size", "total_variation")
_FIELD = ("+", "-", "*", "/")
_SIGN_SHARE = 0.05  # of the time, for a proof that some other hidden quantity is not negative
_MODEL_FACTOR = 3  # A model takes about so much longer to find than a point.


@dataclass(frozen=True)
class Instance:
    """Where a claim fails. Beyond scalars, `value` gives a term there exactly, with no unknowns, or None."""

    point: Mapping[Term, Term]
    model: Mapping[str, str] = field(default_factory=dict)
    value: Callable[[Term], Term | None] | None = None
    is_undefined: bool = False


class Referee:
    """Keeps the clock and the proofs. The searches see each call, mean or norm as one more variable.

    Those variables are put back before anything is proved or evaluated, and so are the hypotheses that are not about
    plain numbers.
    """

    def __init__(self, seconds: float) -> None:
        self.latest: object = None
        self.deadline = Deadline.after(seconds - min(0.05 + seconds / 50, seconds / 5))
        self.hidden: dict[str, Term] = {}
        self.lemmas: list[Proof] = []
        self._aside: Claim | None = None  # with the sorts and the hypotheses that the searches do not see
        self._evident: list[Term] = []  # the ranges of hidden quantities, which the prover need not be told
        self._known: dict[Claim, tuple[float, Proof | None]] = {}
        approximation.set_precision()

    def left(self) -> float:
        return self.deadline.left()

    def announce(self, answer: object) -> None:
        """Pass on the best answer so far, which stands if the work is cut short."""
        self.latest = self.with_lemmas(answer)
        worker.report(self.latest)

    def lemma(self, claim: Claim) -> bool:
        """Prove something that the whole answer will rest on."""
        proof = self.proof(claim)
        self.lemmas += [proof] if proof and proof not in self.lemmas else []
        return proof is not None

    def with_lemmas(self, answer: T) -> T:
        if not (isinstance(answer, Answer) and self.lemmas and answer.proofs):
            return answer
        return replace(answer, proofs=tuple(dict.fromkeys((*self.lemmas, *answer.proofs))))

    def hide(self, claim: Claim, keep: str = "") -> Claim:
        """The claim with a variable for each number that is beyond arithmetic and does not involve `keep`."""
        taken, names = {*variables(claim), *claim.integers, *self.hidden}, dict[Term, str]()

        def visit(term: Term) -> Term:
            whole = isinstance(term, Call | Entry | Bind) or (isinstance(term, Op) and term.name in OPERATORS)
            is_unknown = whole and not is_statement(term) and (is_opaque(term) or not _is_plain(term, claim))
            if (
                is_unknown
                and keep not in free_variables(term)
                and not orders(term)
                and sort_of(term, claim) == "number"
            ):
                return Var(names.setdefault(term, fresh("opaque", (*taken, *names.values()))))
            return term if (whole and not is_scalar(claim)) or isinstance(term, Bind) else map_children(term, visit)

        hidden = changed(claim, visit)
        self.hidden.update({name: term for term, name in names.items()})
        whole = [name for term, name in names.items() if isinstance(term, Call | Entry) and term.name in claim.integers]
        hidden = replace(hidden, integers=(*claim.integers, *whole))
        if is_scalar(claim) or not _is_plain(hidden.conclusion, claim):
            return hidden
        given = [each for each in hidden.given if _is_plain(each, claim)]
        self._aside = replace(claim, given=tuple(self.shown(each) for each in hidden.given if each not in given))
        self._evident += [each for term, name in names.items() for each in self._range(term, Var(name), claim)]
        return Claim(hidden.conclusion, (*given, *self._evident), hidden.integers)

    def _range(self, term: Term, x: Term, claim: Claim) -> list[Term]:
        kind = term.name if isinstance(term, Op) else ""
        positive = concluding(claim, compare(term, ">=", ZERO))
        if kind in _SIZES or (not self.failure(positive, 0.02) and self.proof(positive, _SIGN_SHARE)):
            return [compare(x, ">=", ZERO), *([compare(x, "<=", ONE)] if kind == "prob" else [])]
        return []

    def sets_aside(self, name: str) -> bool:
        """Whether a hypothesis that the searches do not see speaks of this variable."""
        return self._aside is not None and name in free_variables(*self._aside.given)

    def show_all(self) -> None:
        """Forget what was hidden, for a search that takes the claim as it is."""
        self.hidden, self._aside, self._evident = {}, None, []

    def unused(self, name: str, claim: Claim, *others: str) -> str:
        """A name like this one that is not in the claim, nor inside anything hidden."""
        others += variables(self._aside) if self._aside else ()
        return fresh(name, (*variables(claim), *free_variables(*self.hidden.values()), *claim.integers, *others))

    def hides_nothing_tied(self, claim: Claim) -> bool:
        """Whether the hidden values are free to be anything: each is the only call of its function, and has a value."""
        calls = [term for term in self.hidden.values() if isinstance(term, Call)]
        arguments = [argument for call in calls for argument in call.args]
        if self._aside or len({call.name for call in calls}) < len(self.hidden):
            return False
        if any(map(is_opaque, (*arguments, claim.conclusion))):
            return False
        nodes = [part for argument in arguments for part in subterms(argument)]
        total = all(isinstance(part, Num | Var) or (isinstance(part, Op) and part.name in _FIELD) for part in nodes)
        divisors = [part.args[1] for part in nodes if isinstance(part, Op) and part.name == "/"]
        return total and all(map(as_fraction, divisors)) and not (calls and any(map(is_opaque, claim.given)))

    def shown(self, term: Term) -> Term:
        return substitute(term, self.hidden) if self.hidden else term

    def restored(self, claim: Claim) -> Claim:
        """The claim as the user knows it, with no declaration of a name that is not in it."""
        claim = changed(replace(claim, given=tuple(h for h in claim.given if h not in self._evident)), self.shown)
        if self._aside:
            sorts = {name: getattr(self._aside, name) for name in (*_SORTS, "functions")}
            claim = replace(assuming(claim, *self._aside.given), **sorts, standard=self._aside.standard)
        terms = (claim.conclusion, *claim.given)
        called = {part.name for term in terms for part in subterms(term) if isinstance(part, Call)}
        present = {*variables(claim), *free_sequences(*terms), *called}
        functions = tuple(pair for pair in claim.functions if pair[0] in called)
        return replace(claim, integers=tuple(sorted(present & set(claim.integers))), functions=functions)

    def proof(self, claim: Claim, share: float = 0.3) -> Proof | None:
        """A proof found in this share of the time that is left. Contradictory hypotheses count as one."""
        claim, seconds = self.restored(claim), share * self.left()
        spent, found = self._known.get(claim, (0.0, None))
        if found or seconds <= 1.5 * spent:
            return found
        attempt = guarded(lambda: find_proof(claim, seconds))
        if attempt and attempt.verdict != "unknown" and attempt.evidence:
            found = Proof(claim, attempt.evidence, attempt.certificate)
        approximation.set_precision()
        self._known[claim] = seconds, found
        return found

    def proofs(self, claims: list[Claim], share: float = 0.3) -> tuple[Proof, ...] | None:
        """A proof of each claim, or None."""
        found = []
        for claim in claims:
            if not (proof := self.proof(claim, share)):
                return None
            found.append(proof)
        return tuple(found)

    def failure(self, claim: Claim, seconds: float) -> Instance | None:
        """A point or a model at which the claim is certainly false or undefined."""
        if is_scalar(claim):
            return None if (point := self.witness(claim, seconds)) is None else Instance(point)
        search, seconds = WitnessSearch(claim, self.deadline), min(_MODEL_FACTOR * seconds, self.left() / 4)
        value: Callable[[Term], Term | None] | None = None
        witness: Witness | None = None
        if search.explicit or not search.models:
            if (witness := search.run(seconds)) and not (witness.model or search.paths or claim.random):
                value = partial(along, values=witness.point)
        elif found := search.models.run(seconds):
            witness, value = Witness.on(claim, found), found.value
            search.models.guess = lambda term: term  # An integral's closed form is only a guess.
        approximation.set_precision()
        return Instance(witness.point, witness.model, value, witness.verdict == "undefined") if witness else None

    def witness(self, claim: Claim, seconds: float) -> dict[Term, Term] | None:
        """A point at which exact evaluation finds the claim false or undefined."""
        if (seconds := min(seconds, self.left() / 4)) <= 0 or not is_scalar(claim):
            return None
        return finding.point if (finding := find_counterexample(claim, seconds)) else None

    def counterexample(self, claim: Claim, seconds: float = 0.15) -> dict[str, Term] | None:
        """The variables of a witness. Hidden values are free here, so it only guides."""
        if (found := self.witness(claim, seconds)) is None:
            return None
        point = {key.name: value for key, value in found.items() if isinstance(key, Var)}
        return point if set(variables(claim)) <= set(point) else None

    def point(self, values: Mapping[str, Term]) -> dict[Term, Term]:
        """The values, with each hidden one under its call or entry. A variable seen only there gets any value."""
        inside = free_variables(*(self.hidden[name] for name in values if name in self.hidden))
        values = {**{name: rational(i) for i, name in enumerate(inside, 1)}, **values}
        return {
            substitute(self.hidden[name], values) if name in self.hidden else Var(name): x for name, x in values.items()
        }

    def outcome(self, claim: Claim, values: Mapping[str, Term]) -> str:
        """What exact evaluation finds at the point: holds, fails, undefined, inadmissible or undecided."""
        point = self.point(values)
        if any(isinstance(key, Bind) for key in point) or not is_scalar(self.restored(claim)):
            return "undecided"
        return judge(self.restored(claim), point).outcome

    def _is_admissible_somewhere(self, claim: Claim) -> bool:
        """Whether a point is found that certainly meets the hypotheses."""
        if not is_scalar(whole := self.restored(claim)):
            return not whole.given or find_example(whole, self.left() / 2) is not None
        absurd = concluding(claim, FALSE)
        points = islice(Chart(variables(claim), claim.given, claim.integers).rational_points(), 8)
        found = any(self.outcome(absurd, point) == "fails" for point in points)
        return found or self.witness(self.restored(absurd), 0.4) is not None

    def if_vacuous(self, blank: A, claim: Claim) -> A | None:
        """The answer where the hypotheses are proved contradictory, which is tried if no point seems to meet them."""
        plain = [each for each in claim.given if _is_plain(each, claim)]
        if not plain or Chart((), plain, claim.integers).is_inhabited():
            return None
        proof = self.proof(concluding(claim, FALSE))
        return replace(blank, verdict="vacuous", reason=CONTRADICTORY, proofs=(proof,)) if proof else None

    def meaningful_proof(self, claim: Claim, share: float) -> Proof | None:
        """A proof of a claim whose hypotheses some point certainly meets."""
        proof = self.proof(claim, share)
        return proof if proof and self._is_admissible_somewhere(claim) else None


def _is_plain(term: Term, claim: Claim) -> bool:
    """Whether the term has nothing but numbers, unknown functions of numbers, and binders over finite ranges."""
    names = {*free_variables(term), *(part.name for part in subterms(term) if isinstance(part, Call | Entry))}
    others = {*claim.events, *claim.vectors, *claim.matrices, *claim.sets}
    return is_scalar(Claim(term)) and names.isdisjoint(others)
