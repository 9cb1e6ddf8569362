"""PEPit: the worst violation of a claim over all Gram matrices, as a semidefinite program in floats.

PEPit takes no symbolic parameters, so it is run at a few points that meet the hypotheses on numbers, and "proved" means
only that it found no violation there. It can state comparisons that are linear in inner products and function values.
A bound on one norm is squared, and a hypothesis over all vectors is stated at the points where functions are taken.
"""

import itertools
import math
import random

from PEPit import PEP, Expression, Point
from PEPit.functions import ConvexFunction

from peers.points import ARITHMETIC, ORDER
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Num, Op, Term, Var, subterms

POINTS = 3
TOLERANCE = 1e-5
GRID = (-2, -1, -0.5, 0.25, 0.5, 0.75, 1, 2, 3)


class Model:
    def __init__(self, claim: Claim, numbers: dict[str, float]) -> None:
        self.claim, self.numbers, self.problem = claim, numbers, PEP()
        self.named: dict[object, object] = {}
        self.points: dict[object, Point] = {}

    def oracle(self, name: str, point: Point) -> tuple[Point, Expression]:
        if not isinstance(point, Point):
            raise NotImplementedError
        place = frozenset((id(leaf), round(c, 9)) for leaf, c in point.decomposition_dict.items() if abs(c) > 1e-12)
        self.points.setdefault(place, point)
        if (name, place) not in self.named:
            if dict(self.claim.functions)[name] != "convex":
                self.named[name, place] = Point(), Expression()
            else:
                function = self.named.setdefault(name, None) or self.problem.declare_function(ConvexFunction)
                self.named[name], self.named[name, place] = function, function.oracle(point)
        return self.named[name, place]

    def value(self, term: Term, at: dict[str, Point]):
        match term:
            case Num(number):
                return float(number)
            case Var(name) if name in at or name in self.numbers:
                return at[name] if name in at else self.numbers[name]
            case Var(name) | Entry(name, _) if name in self.claim.vectors and name not in self.claim.random:
                if term not in self.named:
                    self.named[term] = self.problem.set_initial_point()
                return self.named[term]
            case Call(name, (point,)):
                return self.oracle(name, self.value(point, at))[1]
            case Bind("derivative", _, Op(_, (point, _)), Call(name, (Var(),))):
                return self.oracle(name, self.value(point, at))[0]
            case Op("inner", (u, v)):
                return self.value(u, at) * self.value(v, at)
            case Op("^", (Op("norm", (v, Num(2))), Num(2))):
                return self.value(v, at) ** 2
            case Op("^" | "sqrt", (base, *exponent)):
                return math.pow(self.value(base, at), self.value(exponent[0], at) if exponent else 0.5)
            case Op(name, args) if name in ARITHMETIC:
                return ARITHMETIC[name](*(self.value(arg, at) for arg in args))
        raise NotImplementedError

    def excesses(self, link: Term, at: dict[str, Point]) -> list:
        """What is at most 0 just if the comparison holds."""
        if not isinstance(link, Compare) or len(link.sides) > 2 or link.relations[0] not in ("<=", ">=", "=="):
            raise NotImplementedError
        sides = link.sides[::-1] if link.relations == (">=",) else link.sides
        if isinstance(sides[0], Op) and sides[0].name == "norm":
            sides = tuple(Op("^", (side, Num(2))) for side in sides)
        gap = self.value(Op("-", sides), at)
        return [gap**2] if isinstance(gap, Point) else [gap, -gap] if link.relations == ("==",) else [gap]

    def assume(self, hypothesis: Term, at: dict[str, Point], points: list[Point]) -> None:
        match hypothesis:
            case Bind("all", name, Op("vectors"), body, None):
                for point in points:
                    self.assume(body, {**at, name: point}, points)
            case Compare((Var(name) | Entry(name, _) as left, right), ("==",)) if name in self.claim.vectors:
                self.named[left] = self.value(right, at)
            case _:
                for excess in self.excesses(hypothesis, at):
                    self.problem.add_constraint(excess <= 0)

    def violation(self, given: list[Term], side: int) -> float | None:
        for hypothesis in sorted(given, key=lambda h: getattr(h, "relations", None) != ("==",)):
            if not isinstance(hypothesis, Bind):
                self.assume(hypothesis, {}, [])
        excesses = self.excesses(self.claim.conclusion, {})
        for hypothesis in (h for h in given if isinstance(h, Bind)):
            self.assume(hypothesis, {}, list(self.points.values()))
        excess = excesses[side % len(excesses)]
        self.problem.add_constraint(excess <= 1)
        self.problem.set_performance_metric(excess)
        return self.problem.solve(verbose=0, solver="CLARABEL")


def _holds(model: Model, statement: Term) -> bool:
    if isinstance(statement, Op) and statement.name in ("and", "or"):
        return (all if statement.name == "and" else any)(_holds(model, part) for part in statement.args)
    if not isinstance(statement, Compare):
        raise NotImplementedError
    return all(ORDER[link.relations[0]](*(model.value(side, {}) for side in link.sides)) for link in statement.links())


def _names(term: Term) -> set[str]:
    return {part.name for part in subterms(term) if isinstance(part, Var | Entry | Call)}


def decide(claim: Claim, seconds: float) -> str:
    rng, others = random.Random(0), {*claim.vectors, *dict(claim.functions)}
    if claim.matrices or claim.random or not claim.vectors:
        raise NotImplementedError
    parts = [part for term in (claim.conclusion, *claim.given) for part in subterms(term)]
    names = sorted({part.name for part in parts if isinstance(part, Var)} - others)
    scalar = [h for h in claim.given if not _names(h) & others]
    draws = ({name: rng.choice(GRID) for name in names} for _ in range(2000))
    try:
        admissible = (numbers for numbers in draws if all(_holds(Model(claim, numbers), h) for h in scalar))
        sides = (0, 1) if getattr(claim.conclusion, "relations", None) == ("==",) else (0,)
        cases = itertools.product(itertools.islice(admissible, POINTS), sides)
        found = [
            Model(claim, numbers).violation([h for h in claim.given if h not in scalar], k) for numbers, k in cases
        ]
    except (TypeError, AssertionError, AttributeError) as error:  # PEPit refuses a product that is not bilinear.
        raise NotImplementedError from error
    worst = [value for value in found if value is not None]
    return "unknown" if not worst else "refuted" if max(worst) > TOLERANCE else "proved"
