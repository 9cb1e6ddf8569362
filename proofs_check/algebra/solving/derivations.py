"""Proving an implication in steps, along the statements that the solver passed through.

Two rules join the steps. Cut: what follows from consequences of the hypotheses follows from the hypotheses.
Instance: what holds for all values of some variables holds for terms in their place, where those have values.
So any list of waypoints is safe to try, and a bad one only fails.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from proofs_check.algebra.answers import Proof
from proofs_check.algebra.confirmation import Referee
from proofs_check.algebra.proposals.coordinates import Chart
from proofs_check.algebra.proposals.symbolic import signs
from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.statements import ZERO, assuming, compare, concluding, variables
from proofs_check.kernel.terms import Bind, Claim, Op, Term, Var, free_variables, map_children, subterms
from proofs_check.numerics import approximation

RELATION_OF = {(1,): ">", (0, 1): ">=", (0,): "==", (-1,): "<", (-1, 0): "<=", (-1, 1): "!="}
_GLANCE = 0.2


@dataclass
class Waypoint:
    """A statement, and those that it was reduced to. The step to them does not depend on what `pattern` stands for."""

    statement: Term
    pattern: tuple[Term, ...] = ()
    below: list[Waypoint] = field(default_factory=list)

    def forks(self) -> bool:
        """Whether some statement was reduced to several that each took more than one step."""
        return sum(bool(each.below) for each in self.below) > 1 or any(each.forks() for each in self.below)


class Derivation:
    """Consequences of a claim's hypotheses, each with its proofs. `base` is the part that every step may use."""

    def __init__(self, claim: Claim, base: tuple[Term, ...], name: str, referee: Referee) -> None:
        self.claim, self.base, self.name, self.referee = claim, base, name, referee
        self.samples = Chart(variables(claim), claim.given, claim.integers).samples[:50]
        self.proofs: list[Proof] = []
        self.facts: list[Term] = []

    def _seems_true(self, statement: Term) -> bool:
        findings = [approximation.truth(statement, at) for at in self.samples]
        return False not in findings and findings.count(None) <= len(findings) / 4

    def _prove(self, claim: Claim, share: float = _GLANCE) -> bool:
        proof = self.referee.proof(claim, share)
        self.proofs += [proof] if proof and proof not in self.proofs else []
        return proof is not None

    def _from(self, premises: list[Term], goal: Term) -> Claim:
        return concluding(assuming(replace(self.claim, given=self.base), *self.facts, *premises), goal)

    def establish(self, fact: Term, share: float = _GLANCE) -> bool:
        """Prove a side condition, such as a sign, from few hypotheses if it can be and otherwise from all."""
        if fact in self.facts or fact in links(*self.base):
            return True
        narrow = self._from([], fact)
        chart = Chart(variables(self.claim), narrow.given, narrow.integers)
        enough = all(approximation.truth(fact, at) for _, at in chart.places(30))
        if (enough and self._prove(narrow, share)) or self._prove(concluding(self.claim, fact), share):
            self.facts += [] if enough else [fact]
            return True
        return False

    def step(self, premises: list[Term], goal: Term, pattern: tuple[Term, ...] = ()) -> bool:
        """Prove the goal from premises that are established: in general form if possible, and else as it stands."""
        if goal in premises:
            return True
        if pattern and self._in_general(premises, goal, list(pattern), []):
            return True
        opaque = self._parameters([*premises, goal])
        if self._prove(self._from(premises, goal), _GLANCE / 2 if opaque else 2 * _GLANCE):
            return True
        plain = [h for h in links(*self.base, *self.facts) if len(free_variables(h)) == 1]
        return bool(opaque) and (
            self._in_general(premises, goal, opaque, plain) or self._prove(self._from(premises, goal), 2 * _GLANCE)
        )

    def _parameters(self, statements: list[Term]) -> list[Term]:
        """The logs, roots and exponentials that do not involve the unknown."""
        inner = dict.fromkeys(part for statement in statements for part in subterms(statement))
        kinds = ("ln", "log2", "log10", "sqrt", "exp")
        return [
            p
            for p in inner
            if isinstance(p, Op) and p.name in kinds and self.name not in (free_variables(p) or [self.name])
        ]

    def _sign(self, part: Term) -> str | None:
        relation = RELATION_OF.get(tuple(sorted(signs(part, self.samples))))
        return None if relation in ("==", "!=") else relation

    def _in_general(self, premises: list[Term], goal: Term, parts: list[Term], kept: list[Term]) -> bool:
        names: dict[Term, Var] = {}

        def abstracted(term: Term) -> Term:
            if term in parts:
                taken = (each.name for each in names.values())
                return names.setdefault(term, Var(self.referee.unused("p", self.claim, *taken)))
            return term if isinstance(term, Bind) else map_children(term, abstracted)

        given, conclusion = [abstracted(each) for each in premises], abstracted(goal)
        relations = {part: self._sign(part) for part in names}
        if not all(self.establish(compare(part, r or "==", ZERO if r else part)) for part, r in relations.items()):
            return False
        given += [compare(names[part], relation, ZERO) for part, relation in relations.items() if relation]
        used = set(free_variables(conclusion, *given))
        given += [each for each in kept if set(free_variables(each)) <= used]
        return self._prove(Claim(conclusion, tuple(given), self.claim.integers), 2 * _GLANCE)

    def upwards(self, waypoint: Waypoint) -> bool:
        """Prove a waypoint from those below it, and the lowest ones from the hypotheses."""
        if not self._seems_true(waypoint.statement):
            return False
        premises = [each.statement for each in waypoint.below if self.upwards(each)]
        if not premises:
            return waypoint.statement in self.claim.given or self._prove(concluding(self.claim, waypoint.statement))
        return self.step(premises, waypoint.statement, waypoint.pattern)

    def downwards(self, waypoint: Waypoint) -> list[Term]:
        """The lowest statements that can be proved from a waypoint that is established."""
        found = []
        for each in waypoint.below:
            if self._seems_true(each.statement) and self.step([waypoint.statement], each.statement, waypoint.pattern):
                found += self.downwards(each)
        return found or [waypoint.statement]
