"""The vocabulary of spaces, and the check that a claim keeps points, classes, numbers and statements apart.

Points can only be compared for equality, which is what makes a search up to isometry complete. A class is a number
from 1 to C, and a claim that never treats one as a number is unchanged when the classes are renamed.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from proofs_check.errors import InputError
from proofs_check.kernel.terms import CONNECTIVES, Bind, Call, Compare, Entry, Num, Op, Term, Var
from proofs_check.notation import to_plain

POINT, CLASS, NUMBER, STATEMENT = "point", "class", "number", "statement"

#: Each function's argument sorts. All give a number but `h`, which gives a class.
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
CONSTANTS = ("diam", "size", "class_count")
DOMAINS: Mapping[str, str] = {"points": POINT, "classes": CLASS}
OF_A_CLASSIFIER = frozenset(("h", "dist", "width", "f"))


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
            case Call(name, args):
                return Sort(CLASS if name == "h" else NUMBER, max(Depends.CASE, self._call(term, names)))
            case Compare(sides, relations):
                allowed = (POINT, CLASS) if set(relations) <= {"==", "!="} else ()
                return Sort(STATEMENT, self._common(sides, allowed, names, term).depends)
            case Op("if", (condition, yes, no)):
                shared = self._common((yes, no), (POINT, CLASS, STATEMENT), names, term)
                return Sort(shared.name, max(self.expect(condition, STATEMENT, names, term), shared.depends))
            case Op(name, args):
                wanted = STATEMENT if name in CONNECTIVES else NUMBER
                return Sort(wanted, max((self.expect(a, wanted, names, term) for a in args), default=Depends.SIZES))
            case Bind(kind, variable, domain, body, condition):
                member = self._member(domain, names)
                inner = {**names, variable: member}
                wanted = STATEMENT if kind in ("all", "any") else NUMBER
                depends = [member.depends, self.expect(body, wanted, inner, term)]
                if condition is not None:
                    depends.append(self.expect(condition, STATEMENT, inner, term))
                return Sort(wanted, max(depends))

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
        if name in DOMAINS:
            count = "size" if name == "points" else "class_count"
            raise InputError(f"{name} is a set, for binders such as `for x in {name}`; write {count} for how many")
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
        if term.name not in FUNCTIONS:
            known = ", ".join(map(_usage, FUNCTIONS))
            raise InputError(f"{term.name} is not a function of spaces; define it with --let, or use one of {known}")
        wanted = FUNCTIONS[term.name]
        if len(term.args) != len(wanted):
            raise InputError(f"in {to_plain(term)}: the wrong number of arguments; write {_usage(term.name)}")
        self.vocabulary.add(term.name)
        for arg, sort in zip(term.args, wanted, strict=True):
            if sort == CLASS and isinstance(arg, Var) and arg.name not in (*names, *CONSTANTS):
                raise _mismatch(arg, NUMBER, CLASS, term)
        return max(self.expect(arg, sort, names, term) for arg, sort in zip(term.args, wanted, strict=True))

    def _member(self, domain: Term, names: Mapping[str, Sort]) -> Sort:
        match domain:
            case Var(name) if name in DOMAINS and name not in names:
                self.vocabulary.add(name)
                return Sort(DOMAINS[name])
            case Op("range", ends):
                return Sort(NUMBER, max(self.expect(end, NUMBER, names) for end in ends))
            case Op("tuples", (entries, length)):
                member = self._member(entries, names)
                if member.is_tuple or max(member.depends, self.expect(length, NUMBER, names)) != Depends.SIZES:
                    raise InputError(
                        f"in tuples(..., {to_plain(length)}): a search needs a fixed length and a fixed set of "
                        "entries; write them with numbers, size, class_count, points or classes"
                    )
                return Sort(member.name, is_tuple=True)
        raise InputError(f"a binder cannot run over {to_plain(domain)}; use points, classes, a..b or tuples(...)")


def _usage(name: str) -> str:
    letters = {POINT: iter("xy"), CLASS: iter("k"), NUMBER: iter("r")}
    return f"{name}({', '.join(next(letters[sort]) for sort in FUNCTIONS[name])})"


def _mismatch(term: Term, found: str, wanted: str, within: Term | None) -> InputError:
    text = to_plain(term)
    place = "" if within is None else f"in {to_plain(within)}: "
    usage = f"; the form is {_usage(within.name)}" if isinstance(within, Call) else ""
    if isinstance(term, Var) and found == NUMBER and wanted in (POINT, CLASS) and text not in CONSTANTS:
        return InputError(f"{place}{text} must be a {wanted}; declare it with --{wanted} {text}{usage}")
    if wanted == STATEMENT:
        mend = "; compare it with something, as in `... <= diam`"
    elif found == STATEMENT:
        mend = f"; write if({text}, 1, 0) to count it"
    elif found == POINT and wanted == NUMBER:
        mend = "; a point has only distances such as d(x, y), and == or != with another point (see --point)"
    elif found == POINT:
        mend = usage or f"; its class is h({text})"
    else:
        mend = usage + "; name points with --point x,y or bind them with `for x in points`"
    return InputError(f"{place}{text} is a {found}, but is used as a {wanted}{mend}")
