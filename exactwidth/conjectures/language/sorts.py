"""The vocabulary of spaces, and the check that a claim keeps points, sets, classes, numbers and statements apart.

Points can only be compared for equality, which is what makes a search up to isometry complete. A class is a number
from 1 to C, and a claim that never treats one as a number is unchanged when the classes are renamed.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import cycle

from exactwidth.conjectures.values import FOLDS
from proofs_check.api.terms import ARITY
from proofs_check.errors import InputError
from proofs_check.kernel.terms import CONNECTIVES, Bind, Call, Compare, Entry, Num, Op, Term, Var
from proofs_check.notation import to_plain

POINT, CLASS, NUMBER, STATEMENT, SET = "point", "class", "number", "statement", "set of points"

#: Each function's argument sorts. All give a number but `h`, which gives a class. `dist` also takes a set.
FUNCTIONS: Mapping[str, tuple[str, ...]] = {
    "d": (POINT, POINT),
    "h": (POINT,),
    "dist": (POINT, CLASS),
    "width": (POINT,),
    "f": (CLASS, POINT),
    "cover": (NUMBER,),
    "packing": (NUMBER,),
    "function_cover": (NUMBER,),
}
#: Functions only where brackets follow, for a claim may also have a variable or a definition of such a name.
UNRESERVED: Mapping[str, tuple[str, ...]] = {"ball": (POINT, NUMBER), "subsets": (SET,), "doubling": (), "vc_balls": ()}
SIGNATURES = {**FUNCTIONS, **UNRESERVED}
#: The sorts that each operator on sets takes, and the sort that it gives. `listed` takes any number of points.
SET_OPERATORS: Mapping[str, tuple[tuple[str, ...], str]] = {
    "in": ((POINT, SET), STATEMENT),
    "subset": ((SET, SET), STATEMENT),
    "size": ((SET,), NUMBER),
    "union": ((SET, SET), SET),
    "intersection": ((SET, SET), SET),
    "difference": ((SET, SET), SET),
    "listed": ((POINT,), SET),
}
CONSTANTS = ("diam", "size", "class_count")
DOMAINS: Mapping[str, str] = {"points": POINT, "classes": CLASS}
OF_A_CLASSIFIER = frozenset(("h", "dist", "width", "f"))
_ONLY_FINITE = "it takes numbers, points, classes and sets of points, with sum, prod, min, max, all and any"


def is_set(term: Term, bound: Mapping[str, object]) -> bool:
    """Whether the term is a set of points. The value of a bound set has its points as members or as keys."""
    match term:
        case Var(name):
            return isinstance(bound[name], frozenset | dict) if name in bound else name == "points"
        case Op(name, _):
            return name in SET_OPERATORS and SET_OPERATORS[name][1] == SET
    return (isinstance(term, Call) and term.name == "ball") or (isinstance(term, Bind) and term.kind == "set")


def subsets_of(domain: Term) -> Term | None:
    """The set whose subsets a binder runs over, if it does."""
    return domain.args[0] if isinstance(domain, Call) and domain.name == "subsets" else None


class Depends(IntEnum):
    """The most that a value depends on."""

    SIZES = 0
    CASE = 1
    VARIABLES = 2


@dataclass(frozen=True)
class Sort:
    name: str
    depends: Depends = Depends.SIZES
    is_tuple: bool = False


@dataclass
class Survey:
    """Checks the sorts of formulas, and gathers what they use."""

    vocabulary: set[str] = field(default_factory=set)
    variables: dict[str, None] = field(default_factory=dict)
    sequences: dict[str, bool] = field(default_factory=dict)  # Whether points index it.
    symmetric: bool = True

    def expect(self, term: Term, wanted: str, names: Mapping[str, Sort], within: Term | None = None) -> Depends:
        return self._fit(term, self._sort(term, names), wanted, within)

    def _fit(self, term: Term, found: Sort, wanted: str, within: Term | None) -> Depends:
        if {found.name, wanted} == {CLASS, NUMBER}:
            self.symmetric = False
        elif found.name != wanted:
            raise _mismatch(term, found.name, wanted, within)
        return found.depends

    def _sort(self, term: Term, names: Mapping[str, Sort]) -> Sort:
        match term:
            case Num():
                return Sort(NUMBER)
            case Var(name):
                return self._name(name, names)
            case Entry():
                return self._entry(term, names)
            case Call("subsets", _):
                raise InputError(f"{to_plain(term)} stands only in a binder, as in `all(... for S in subsets(points))`")
            case Call(name, _):
                gives = {"h": CLASS, "ball": SET}.get(name, NUMBER)
                return Sort(gives, max(Depends.CASE, self._call(term, names)))
            case Compare(sides, relations):
                allowed = (POINT, CLASS, SET) if set(relations) <= {"==", "!="} else ()
                return Sort(STATEMENT, self._common(sides, allowed, names, term).depends)
            case Op("if", (condition, yes, no)):
                shared = self._common((yes, no), (POINT, CLASS, STATEMENT), names, term)
                return Sort(shared.name, max(self.expect(condition, STATEMENT, names, term), shared.depends))
            case Op():
                return self._operator(term, names)
            case Bind():
                return self._binder(term, names)

    def _operator(self, term: Op, names: Mapping[str, Sort]) -> Sort:
        if term.name in SET_OPERATORS:
            takes, gives = SET_OPERATORS[term.name]
        elif term.name in CONNECTIVES or term.name in ARITY:
            takes = (gives := STATEMENT if term.name in CONNECTIVES else NUMBER,)
        else:
            raise InputError(f"in {to_plain(term)}: a search over spaces has no `{term.name}`; {_ONLY_FINITE}")
        found = (self.expect(arg, sort, names, term) for arg, sort in zip(term.args, cycle(takes)))
        return Sort(gives, max(found, default=Depends.SIZES))

    def _binder(self, term: Bind, names: Mapping[str, Sort]) -> Sort:
        if term.kind == "set" and term.body == Var(term.variable):
            wanted, gives = POINT, SET
        elif term.kind in FOLDS:
            wanted = gives = STATEMENT if term.kind in ("all", "any") else NUMBER
        else:
            raise InputError(f"in {to_plain(term)}: a search over spaces has no such `{term.kind}`; {_ONLY_FINITE}")
        member, of_domain = self._member(term.domain, names)
        inner = {**names, term.variable: member}
        depends = [of_domain, self.expect(term.body, wanted, inner, term)]
        if term.condition is not None:
            depends.append(self.expect(term.condition, STATEMENT, inner, term))
        return Sort(gives, max(depends))

    def _common(
        self, terms: tuple[Term, ...], allowed: tuple[str, ...], names: Mapping[str, Sort], within: Term
    ) -> Sort:
        """The sort that several terms must share: their own if they agree on an allowed one, or else a number."""
        found = [self._sort(term, names) for term in terms]
        wanted = next((name for name in allowed if all(sort.name == name for sort in found)), NUMBER)
        return Sort(wanted, max(self._fit(term, sort, wanted, within) for term, sort in zip(terms, found, strict=True)))

    def _name(self, name: str, names: Mapping[str, Sort]) -> Sort:
        if name in names:
            if names[name].is_tuple:
                raise InputError(f"{name} is a tuple; write {name}[1] for its first entry")
            return names[name]
        if name == "points":
            self.vocabulary.add(name)
            return Sort(SET)
        if name == "classes":
            raise InputError("classes is a set, for binders such as `for k in classes`; write class_count for how many")
        if name in FUNCTIONS:
            raise InputError(f"{name} is reserved for the function {_usage(name)}; give the variable another name")
        if name in CONSTANTS:
            self.vocabulary.add(name)
            return Sort(NUMBER, Depends.CASE if name == "diam" else Depends.SIZES)
        self.variables[name] = None
        return Sort(NUMBER, Depends.VARIABLES)

    def _entry(self, term: Entry, names: Mapping[str, Sort]) -> Sort:
        bound = names.get(term.name)
        if bound is not None and not bound.is_tuple:
            raise InputError(f"in {to_plain(term)}: {term.name} is a {bound.name}, which has no entries")
        index = self._sort(term.index, names)
        by_point = bound is None and index.name == POINT
        depends = self._fit(term.index, index, POINT if by_point else NUMBER, term)
        if depends == Depends.VARIABLES:
            raise InputError(f"in {to_plain(term)}: a search needs an index that does not depend on a free variable")
        if bound is not None:
            return Sort(bound.name, max(depends, bound.depends))
        if self.sequences.setdefault(term.name, by_point) != by_point:
            raise InputError(f"{term.name} is indexed by points and by numbers; use two sequences")
        return Sort(NUMBER, Depends.VARIABLES)

    def _call(self, term: Call, names: Mapping[str, Sort]) -> Depends:
        if term.name not in SIGNATURES:
            known = ", ".join(map(_usage, SIGNATURES))
            raise InputError(f"{term.name} is not a function of spaces; define it with --let, or use one of {known}")
        wanted = SIGNATURES[term.name]
        if len(term.args) != len(wanted):
            raise InputError(f"in {to_plain(term)}: the wrong number of arguments; write {_usage(term.name)}")
        if term.name == "dist" and _is_set(term.args[1], names):
            wanted = (POINT, SET)
        else:
            self.vocabulary.add(term.name)
        for arg, sort in zip(term.args, wanted, strict=True):
            if sort == CLASS and isinstance(arg, Var) and arg.name not in (*names, *CONSTANTS):
                raise _mismatch(arg, NUMBER, CLASS, term)
        found = (self.expect(arg, sort, names, term) for arg, sort in zip(term.args, wanted, strict=True))
        return max(found, default=Depends.SIZES)

    def _member(self, domain: Term, names: Mapping[str, Sort]) -> tuple[Sort, Depends]:
        """The sort of a binder's variable, and what its domain depends on."""
        match domain:
            case Var(name) if name in DOMAINS and name not in names:
                self.vocabulary.add(name)
                return Sort(DOMAINS[name]), Depends.SIZES
            case Op("range", ends):
                depends = max(self.expect(end, NUMBER, names) for end in ends)
                return Sort(NUMBER, depends), depends
            case Call("subsets", _):
                return Sort(SET, Depends.CASE), self._call(domain, names)
            case _ if _is_set(domain, names):
                return Sort(POINT, Depends.CASE), max(Depends.CASE, self.expect(domain, SET, names))
            case Op("tuples", (entries, length)):
                member, _ = self._member(entries, names)
                if member.is_tuple or max(member.depends, self.expect(length, NUMBER, names)) != Depends.SIZES:
                    raise InputError(
                        f"in tuples(..., {to_plain(length)}): a search needs a fixed length and a fixed set of "
                        "entries; write them with numbers, size, class_count, points or classes"
                    )
                return Sort(member.name, is_tuple=True), Depends.SIZES
        raise InputError(
            f"a binder cannot run over {to_plain(domain)}; use points, classes, a..b, tuples(...), subsets(...) or a "
            "set of points such as ball(x, r)"
        )


def _is_set(term: Term, names: Mapping[str, Sort]) -> bool:
    return is_set(term, {name: frozenset() if sort.name == SET else None for name, sort in names.items()})


def _usage(name: str) -> str:
    letters = {POINT: iter("xy"), CLASS: iter("k"), NUMBER: iter("r"), SET: iter("S")}
    return f"{name}({', '.join(next(letters[sort]) for sort in SIGNATURES[name])})"


def _mismatch(term: Term, found: str, wanted: str, within: Term | None) -> InputError:
    text = to_plain(term)
    place = "" if within is None else f"in {to_plain(within)}: "
    usage = f"; the form is {_usage(within.name)}" if isinstance(within, Call) else ""
    if isinstance(term, Var) and found == NUMBER and wanted in (POINT, CLASS) and text not in CONSTANTS:
        return InputError(f"{place}{text} must be a {wanted}; declare it with --{wanted} {text}{usage}")
    if isinstance(term, Var) and found == NUMBER and wanted == SET and text not in CONSTANTS:
        return InputError(f"{place}{text} must be a set of points; bind it with `for {text} in subsets(points)`")
    if wanted == STATEMENT:
        mend = "; compare it with something, as in `... <= diam`"
    elif found == STATEMENT:
        mend = f"; write if({text}, 1, 0) to count it"
    elif found == SET:
        mend = f"; write {'size' if text == 'points' else f'size({text})'} for how many it has"
    elif wanted == SET:
        mend = "; the sets are points, ball(x, r), and S in `for S in subsets(points)`"
        mend += f", and a product is size*({text})" if isinstance(within, Op) and within.name == "size" else ""
    elif found == POINT and wanted == NUMBER:
        mend = "; a point has only distances such as d(x, y), and == or != with another point (see --point)"
    elif found == POINT:
        mend = usage or f"; its class is h({text})"
    else:
        mend = usage + "; name points with --point x,y or bind them with `for x in points`"
    return InputError(f"{place}{text} is a {found}, but is used as a {wanted}{mend}")
