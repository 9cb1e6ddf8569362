"""The one door to the prover, the refuter and exact evaluation. Whatever an answer asserts has passed through it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

from proofs_check.algebra.answers import Proof
from proofs_check.algebra.proposals.coordinates import Chart
from proofs_check.deadline import Deadline
from proofs_check.expressions.statements import FALSE, as_fraction, changed, concluding, fresh, is_opaque, variables
from proofs_check.kernel.evaluation import judge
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
from proofs_check.numerics import approximation
from proofs_check.prover import find_proof
from proofs_check.refute.refuter import find_counterexample
from proofs_check.runtime import worker


class Referee:
    """Keeps the clock and the proofs. The searches see each unknown function's value as one more variable.

    Those variables are put back before anything is proved or evaluated.
    """

    def __init__(self, seconds: float) -> None:
        self.latest: object = None
        self.deadline = Deadline.after(seconds - min(0.05 + seconds / 50, seconds / 5))
        self.hidden: dict[str, Term] = {}
        self._known: dict[Claim, tuple[float, Proof | None]] = {}
        approximation.set_precision()

    def left(self) -> float:
        return self.deadline.left()

    def announce(self, answer: object) -> None:
        """Pass on the best answer so far, which stands if the work is cut short."""
        self.latest = answer
        worker.report(answer)

    def hide(self, claim: Claim, keep: str = "") -> Claim:
        """The claim with a variable for each call, entry, and sum over entries that does not involve `keep`."""
        taken, names = {*variables(claim), *claim.integers}, dict[Term, str]()

        def visit(term: Term) -> Term:
            whole = isinstance(term, Call | Entry) or (isinstance(term, Bind) and not is_statement(term))
            if whole and is_opaque(term) and keep not in free_variables(term):
                return Var(names.setdefault(term, fresh("opaque", (*taken, *names.values()))))
            return term if isinstance(term, Bind) else map_children(term, visit)

        claim = changed(claim, visit)
        self.hidden.update({name: term for term, name in names.items()})
        whole = [name for term, name in names.items() if isinstance(term, Call | Entry) and term.name in claim.integers]
        return replace(claim, integers=(*claim.integers, *whole))

    def unused(self, name: str, claim: Claim, *others: str) -> str:
        """A name like this one that is not in the claim, nor inside anything hidden."""
        return fresh(name, (*variables(claim), *free_variables(*self.hidden.values()), *claim.integers, *others))

    def hides_nothing_tied(self, claim: Claim) -> bool:
        """Whether the hidden values are free to be anything: each is the only call of its function, and has a value."""
        calls = [term for term in self.hidden.values() if isinstance(term, Call)]
        arguments = [argument for call in calls for argument in call.args]
        if len({call.name for call in calls}) < len(self.hidden) or any(map(is_opaque, (*arguments, claim.conclusion))):
            return False
        nodes = [part for argument in arguments for part in subterms(argument)]
        total = all(isinstance(part, Num | Var) or (isinstance(part, Op) and part.name in "+-*/") for part in nodes)
        divisors = [part.args[1] for part in nodes if isinstance(part, Op) and part.name == "/"]
        return total and all(map(as_fraction, divisors)) and not (calls and any(map(is_opaque, claim.given)))

    def shown(self, term: Term) -> Term:
        return substitute(term, self.hidden) if self.hidden else term

    def restored(self, claim: Claim) -> Claim:
        """The claim as the user knows it, with no declaration of a name that is not in it."""
        claim = changed(claim, self.shown)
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
        try:
            attempt = find_proof(claim, seconds)
            if attempt.verdict != "unknown" and attempt.evidence:
                found = Proof(claim, attempt.evidence, attempt.certificate)
        except MemoryError:
            raise
        except Exception:  # A fault in an untrusted search costs its answer, and no more.
            found = None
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

    def witness(self, claim: Claim, seconds: float) -> dict[Term, Term] | None:
        """A point at which exact evaluation finds the claim false or undefined."""
        finding = find_counterexample(claim, seconds) if (seconds := min(seconds, self.left() / 4)) > 0 else None
        return finding.point if finding else None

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
        if any(isinstance(key, Bind) for key in point):
            return "undecided"
        return judge(self.restored(claim), point).outcome

    def is_admissible_somewhere(self, claim: Claim) -> bool:
        """Whether a point is found that certainly meets the hypotheses."""
        absurd = concluding(claim, FALSE)
        points = islice(Chart(variables(claim), claim.given, claim.integers).rational_points(), 8)
        found = any(self.outcome(absurd, point) == "fails" for point in points)
        return found or self.witness(self.restored(absurd), 0.4) is not None

    def contradiction(self, claim: Claim) -> Proof | None:
        """A proof that the hypotheses contradict each other. It is sought only if no point seems to meet them."""
        if not claim.given or Chart((), claim.given, claim.integers).is_inhabited():
            return None
        return self.proof(concluding(claim, FALSE))
