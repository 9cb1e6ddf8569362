"""Rough costs of a claim, from its form alone. They size batches and shards, and spot a scope that cannot finish."""

import math
from fractions import Fraction

from exactwidth.conjectures.language.conjecture import Conjecture
from exactwidth.conjectures.language.sorts import SET_OPERATORS, subsets_of
from exactwidth.conjectures.values import apply, is_integer
from finite_spaces.api.enumeration import count_labellings
from proofs_check.kernel.terms import Bind, Call, Num, Op, Term, Var, children, subterms

#: Costs are whole picoseconds, because they can exceed any float.
SECOND = 10**12
_ENTRY, _SPACE, _SOLVER_STEP = 120, 40 * 10**6, 3 * 10**7
#: One operation on one batch, however small.
STEP = 10**7
_PLAIN = frozenset(
    ("+", "-", "*", "neg", "abs", "min", "max", "if", "and", "or", "not", "range", "tuples", *SET_OPERATORS)
)
_UNKNOWN_RANGE, _USUAL_VC_DIMENSION = 6, 3


def operations(conjecture: Conjecture, size: int, class_count: int) -> int:
    """About how many operations one case takes, with the binders unrolled."""
    sizes = {"size": size, "points": size, "class_count": class_count, "classes": class_count}
    return sum(_operations(term, sizes) for term in (conjecture.claim.conclusion, *conjecture.claim.given))


def _operations(term: Term, sizes: dict[str, int]) -> int:
    inside = sum(_operations(child, sizes) for child in children(term))
    if isinstance(term, Bind):
        return 1 + _members(term.domain, sizes) * inside
    of_sets = isinstance(term, Op | Call) and term.name in (*SET_OPERATORS, "ball")
    return inside + (sizes["size"] if of_sets else bool(children(term)))


def subset_count(conjecture: Conjecture, size: int) -> int:
    """About how many subsets of the points one case goes through."""
    counts = [_subsets(term, size) for term in (conjecture.claim.conclusion, *conjecture.claim.given)]
    return sum(counts) + ("vc_balls" in conjecture.vocabulary) * _shattering_trials(size)


def _subsets(term: Term, size: int) -> int:
    inside = sum(_subsets(child, size) for child in children(term))
    return 2**size * max(inside, 1) if isinstance(term, Bind) and subsets_of(term.domain) else inside


def _shattering_trials(size: int) -> int:
    """Balls seldom shatter more than a few points, and only the sets with one more than that are tried."""
    return sum(math.comb(size, count) for count in range(1, _USUAL_VC_DIMENSION + 2))


def _members(domain: Term, sizes: dict[str, int]) -> int:
    if subsets_of(domain) is not None:
        return int(2 ** sizes["size"])
    if not isinstance(domain, Op) or domain.name in SET_OPERATORS:
        return sizes["classes" if domain == Var("classes") else "size"]
    first, last = (_constant(arg, sizes) for arg in domain.args)
    if domain.name == "tuples":
        return int(_members(domain.args[0], sizes) ** min(max(last or 0, 0), 100))
    return _UNKNOWN_RANGE if first is None or last is None else max(last - first + 1, 0)


def _constant(term: Term, sizes: dict[str, int]) -> int | None:
    if isinstance(term, Var):
        return sizes.get(term.name)
    value: object = term.value if isinstance(term, Num) else None
    if isinstance(term, Op) and term.name in ("+", "-", "*", "^", "neg"):
        args = [Fraction(arg) for part in term.args if (arg := _constant(part, sizes)) is not None]
        value = apply(term.name, *args) if len(args) == len(term.args) else None
    return int(value) if is_integer(value) else None


def labelling_count(conjecture: Conjecture, size: int, class_count: int) -> int:
    """How many labellings of a space are evaluated."""
    onto = conjecture.empty_classes == "forbid"
    return (
        count_labellings(size, class_count, onto=onto, up_to_renaming=conjecture.symmetric)
        if conjecture.has_classifier
        else 1
    )


def space_cost(conjecture: Conjecture, size: int, class_count: int) -> int:
    """The cost of all the cases on one space."""
    steps = operations(conjecture, size, class_count)
    cases = size ** len(conjecture.points) * class_count ** len(conjecture.classes)
    tables = 2 * size * size * class_count * conjecture.has_classifier
    terms = (part for term in (conjecture.claim.conclusion, *conjecture.claim.given) for part in subterms(term))
    tabulated = any(isinstance(part, Op) and part.name not in _PLAIN and not _halves(part) for part in terms)
    tabulated |= conjecture.has_variables or conjecture.empty_classes == "infinite"
    entries = labelling_count(conjecture, size, class_count) * (cases * (steps + 3) * (30 if tabulated else 1) + tables)
    cost = _SPACE + entries * _ENTRY + steps * STEP // 1000
    if conjecture.vocabulary & {"cover", "packing"}:
        cost += min(2**size * size * 2000, SECOND // 50)
    if "doubling" in conjecture.vocabulary:
        cost += min(2**size * size**2 * 2 * _ENTRY, size**4 * STEP // 100)
    if "vc_balls" in conjecture.vocabulary:
        cost += _shattering_trials(size) * size**2 * 5 * _ENTRY
    if "function_cover" in conjecture.vocabulary:
        functions = count_labellings(size, class_count, onto=conjecture.empty_classes == "forbid")
        cost += SECOND // 200 + functions**3 * 10**4
    return int(cost)


def _halves(term: Op) -> bool:
    """Whether it divides by a constant or raises to one, which stays in integer arrays."""
    return term.name in ("/", "^") and isinstance(term.args[1], Num)


def query_count(conjecture: Conjecture, size: int, class_count: int) -> int:
    """About how many queries cover all real metrics of one size."""
    points = len(conjecture.points)
    count = count_labellings(points, min(points, size), onto=False, up_to_renaming=True) if points else 1
    count *= class_count ** len(conjecture.classes)
    if conjecture.has_classifier:
        named = min(points, size)
        count *= class_count**named * math.comb(size - named + class_count - 1, class_count - 1)
    return int(
        max(1, count // math.factorial(class_count) if conjecture.symmetric and conjecture.has_classes else count)
    )


def query_cost(conjecture: Conjecture, size: int, class_count: int) -> int:
    subsets = 2**size * size if conjecture.vocabulary & {"cover", "packing"} else 0
    subsets += 2**size * size**2 if conjecture.vocabulary & {"doubling", "vc_balls"} else 0
    return int((operations(conjecture, size, class_count) + subsets**2 // 100 + size**5 // 50 + 100) * _SOLVER_STEP)
