"""A conjecture as claims about any metric space and any classifier, in the terms that the prover takes.

This translation is trusted. The space is an unknown set `points` with a metric `d`, and the classifier is an unknown
function `h` onto 1..class_count. The prover takes for granted that an extreme over an unknown set exists, where a
search would call it undefined. So each extreme that may range over nothing adds a claim that it does not.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count

from exactwidth.conjectures.language.conjecture import Conjecture
from exactwidth.conjectures.language.sorts import CLASS, DOMAINS, SIGNATURES, is_set
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Claim,
    Compare,
    Entry,
    Num,
    Op,
    Term,
    Var,
    map_children,
    rational,
)

POINTS, CLASS_COUNT = Var("points"), Var("class_count")
_ZERO, _ONE = rational(0), rational(1)
_CLASSES = Op("range", (_ONE, CLASS_COUNT))
_TRUE = Compare((_ZERO, _ZERO), ("==",))

#: For each bound variable, its name in the translation and the domain that it has there, outermost first.
Scope = Mapping[str, tuple[Var, Term]]


class Untranslatable(Exception):
    """The prover has no definition of `part`."""

    def __init__(self, part: str) -> None:
        super().__init__(part)
        self.part = part


@dataclass(frozen=True)
class General:
    """If all the claims hold, so does the conjecture, in all that `scope` names. The last is the conjecture itself."""

    claims: tuple[Claim, ...]
    scope: str


def in_general(conjecture: Conjecture) -> General:
    """Raises Untranslatable."""
    if conjecture.has_classifier and conjecture.empty_classes != "forbid":
        raise Untranslatable("empty classes")
    translation = _Translation(conjecture)
    given = [translation.term(hypothesis, {}) for hypothesis in conjecture.claim.given]
    of_hypotheses = len(translation.obligations)
    goals = [translation.term(conjecture.claim.conclusion, {})]
    goals[:0] = translation.obligations
    setting = translation.setting()
    integers = (*conjecture.claim.integers, *conjecture.classes, *["class_count"] * conjecture.has_classes)
    functions = {"d": "metric"} | dict.fromkeys((*["h"] * conjecture.has_classifier, *conjecture.weightings), "")
    claims = tuple(
        Claim(
            goal,
            (*setting, *(given if place >= of_hypotheses else ())),
            (*integers, *["h"] * conjecture.has_classifier),
            tuple(functions.items()),
            sets=(POINTS.name,),
        )
        for place, goal in enumerate(goals)
    )
    scope = f"every {'finite ' * translation.is_finite}metric space"
    if conjecture.has_classes:
        classes = f"{conjecture.class_counts[0]} or more classes"
        scope += f", every classifier with {classes}, none empty" if conjecture.has_classifier else f", {classes}"
    return General(claims, scope)


def _compare(left: Term, relation: str, right: Term) -> Compare:
    return Compare((left, right), (relation,))


def _both(first: Term | None, second: Term | None) -> Term | None:
    return Op("and", (first, second)) if first and second else first or second


@dataclass
class _Translation:
    conjecture: Conjecture
    #: That extremes range over something. Each mentions only extremes whose own obligations come before it.
    obligations: list[Term] = field(default_factory=list)
    #: Whether a sum, a count or an attained extreme needs the points to be finitely many.
    is_finite: bool = False
    _numbers: "count[int]" = field(default_factory=lambda: count(1))

    def setting(self) -> list[Term]:
        """What every case of the search meets."""
        conjecture = self.conjecture
        facts: list[Term] = [Op("in", (Var(name), POINTS)) for name in conjecture.points]
        facts += [Compare((_ONE, Var(name), CLASS_COUNT), ("<=", "<=")) for name in conjecture.classes]
        if self.is_finite:
            facts.append(_compare(Op("size", (POINTS,)), ">=", _ONE))
        if conjecture.has_classes:
            facts.append(_compare(CLASS_COUNT, ">=", rational(conjecture.class_counts[0])))
        if conjecture.has_classifier:
            z, k = self._fresh("z"), self._fresh("k")
            label = Call("h", (z,))
            facts.append(Bind("all", z.name, POINTS, Compare((_ONE, label, CLASS_COUNT), ("<=", "<="))))
            facts.append(Bind("all", k.name, _CLASSES, Bind("any", z.name, POINTS, _compare(label, "==", k))))
        return facts

    def term(self, term: Term, scope: Scope) -> Term:
        match term:
            case Var(name) if name in scope:
                return scope[name][0]
            case Var("size"):
                return self._size(POINTS, {})
            case Var("diam"):
                self.is_finite = True
                x, y = self._fresh("z"), self._fresh("z")
                return Bind("max", x.name, POINTS, Bind("max", y.name, POINTS, Call("d", (x, y))))
            case Entry(name, index):
                if name in (*SIGNATURES, *DOMAINS, CLASS_COUNT.name):
                    raise Untranslatable(f"a sequence called {name}")
                if name not in self.conjecture.weightings:
                    return Entry(name, self.term(index, scope))
                return Call(name, (self.term(index, scope),))
            case Op("in", (point, target)):
                return self._member(self.term(point, scope), target, scope)
            case Op("size", (target,)):
                return self._size(target, scope)
            case Op("subset", (first, _)) | Compare((first, *_), _) if is_set(first, scope):
                raise Untranslatable("a comparison of sets")
            case Call():
                return self._call(term, scope)
            case Bind():
                return self._binder(term, scope)
        return map_children(term, lambda child: self.term(child, scope))

    def _call(self, call: Call, scope: Scope) -> Term:
        if call.name not in ("d", "h", "dist", "width", "f"):
            raise Untranslatable(call.name)
        if call.name == "dist" and is_set(call.args[1], scope):
            z = self._fresh("z")
            distance = Call("d", (self.term(call.args[0], scope), z))
            return self._extreme(Bind("inf", z.name, POINTS, distance, self._member(z, call.args[1], scope)), scope)
        for arg, sort in zip(call.args, SIGNATURES[call.name], strict=True):
            if sort == CLASS and not self._is_class(arg, scope):
                raise Untranslatable("a class that is worked out from numbers")
        args = tuple(self.term(arg, scope) for arg in call.args)
        match call.name, args:
            case "dist", (x, k):
                return self._distance(x, "==", k)
            case "width", (x,):
                return self._distance(x, "!=", Call("h", (x,)))
            case "f", (k, x):
                return Op("-", (self._distance(x, "!=", k), self._distance(x, "==", k)))
        return Call(call.name, args)

    def _is_class(self, term: Term, scope: Scope) -> bool:
        match term:
            case Num(number):
                return number in range(1, self.conjecture.class_counts[0] + 1)
            case Var(name):
                return scope[name][1] == _CLASSES if name in scope else name in self.conjecture.classes
        return isinstance(term, Call) and term.name == "h"

    def _distance(self, x: Term, relation: str, k: Term) -> Term:
        """From x to the points in the class k, or outside it. There are some, for no class is empty or alone."""
        z = self._fresh("z")
        return Bind("inf", z.name, POINTS, Call("d", (x, z)), _compare(Call("h", (z,)), relation, k))

    def _member(self, x: Term, target: Term, scope: Scope) -> Term:
        """That the translated point x is in a set. It has no value if the centre or the radius has none."""
        match target:
            case Call("ball", (centre, radius)):
                return _compare(Call("d", (self.term(centre, scope), x)), "<=", self.term(radius, scope))
            case Var():
                return _compare(x, "==", x)
        raise Untranslatable("a set other than a ball")

    def _size(self, target: Term, scope: Scope) -> Term:
        self.is_finite = True
        if target == POINTS:
            return Op("size", (POINTS,))
        z = self._fresh("z")
        return Bind("sum", z.name, POINTS, _ONE, self._member(z, target, scope))

    def _binder(self, term: Bind, scope: Scope) -> Term:
        variable, inside = self._fresh("k" if term.domain == Var("classes") else "z"), None
        match term.domain:
            case Var(name):
                domain = POINTS if name == POINTS.name else _CLASSES
            case Op("range", ends):
                domain = Op("range", tuple(self.term(end, scope) for end in ends))
            case Op("tuples" as name, _) | Call("subsets" as name, _):
                raise Untranslatable(name)
            case _:
                domain, inside = POINTS, self._member(variable, term.domain, scope)
        # A variable that this one hides stays in the scope under another key, for the obligations' sake.
        inner = {f"#{old.name}" if key == term.variable else key: (old, of) for key, (old, of) in scope.items()}
        inner[term.variable] = variable, domain
        condition = _both(inside, term.condition and self.term(term.condition, inner))
        translated = Bind(term.kind, variable.name, domain, self.term(term.body, inner), condition)
        self.is_finite |= domain == POINTS and term.kind not in ("all", "any")
        return self._extreme(translated, scope) if term.kind in ("min", "max") else translated

    def _extreme(self, extreme: Bind, scope: Scope) -> Term:
        if extreme.condition is not None or extreme.domain not in (POINTS, _CLASSES):
            obligation: Term = Bind("any", extreme.variable, extreme.domain, extreme.condition or _TRUE)
            for variable, domain in reversed(list(scope.values())):
                obligation = Bind("all", variable.name, domain, obligation)
            self.obligations.append(obligation)
        return extreme

    def _fresh(self, letter: str) -> Var:
        conjecture = self.conjecture
        taken = (*conjecture.points, *conjecture.classes, *conjecture.variables, *conjecture.sequences)
        return Var(next(name for number in self._numbers if (name := f"{letter}{number}") not in taken))
