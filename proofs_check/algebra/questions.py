"""The public functions. Each reads its input, and has the worker answer within a hard time limit."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Collection
from dataclasses import replace
from importlib import import_module
from typing import Any, TypeVar, cast

from proofs_check.algebra.answers import Answer, Repair, Sharpening, Simplification, Solution
from proofs_check.algebra.deriving.answers import Optimum, Unrolling
from proofs_check.algebra.deriving.recursions import take_apart
from proofs_check.deadline import Deadline
from proofs_check.errors import InputError, guarded
from proofs_check.expressions.statements import variables
from proofs_check.kernel.analysis.orders import orders
from proofs_check.kernel.sorts import is_scalar, sort_of
from proofs_check.kernel.terms import Claim, Term, Var, children, free_variables
from proofs_check.notation import read_claim, read_expression, to_plain
from proofs_check.notation.claims import read_names
from proofs_check.results import Result
from proofs_check.runtime import worker

A = TypeVar("A", bound=Answer)
Warn = Callable[[str], None] | None

#: The share of the time limit that is kept for the refuter to attack an unproved suggestion, and the most it gets.
_VETTING_SHARE, _VETTING_SECONDS = 0.15, 1.5


def simplify(
    expression: Any,
    given: Any = (),
    integers: Any = (),
    timeout: float = 10,
    *,
    upper: bool = False,
    lower: bool = False,
    let: Any = (),
    functions: Any = (),
    log_base: str | None = None,
    warn: Warn = None,
    **sorts: Any,
) -> Simplification:
    """A simpler expression that is equal under the hypotheses; or, with `upper` or `lower`, a tidy bound.

    The bound has the same growth and the fewest additive terms, and then the best constant.

    >>> simplify("2*ceil(3*D/alpha) + 1", given="0 < alpha <= D", upper=True).result
    '9*D/alpha'
    """
    if upper and lower:
        raise InputError("both an upper and a lower bound were asked for; ask for one at a time")
    claim = read_expression(
        expression, given, integers, let=let, functions=functions, log_base=log_base, warn=warn, **sorts
    )
    term = children(claim.conclusion)[0]
    if upper or lower:
        _demand_number(term, claim, "bound")
    relation = "<=" if upper else ">=" if lower else "=="
    blank = Simplification(claim=claim, expression=term, relation=relation, term=term, reason=worker.OUT_OF_TIME)
    return _ask("simplifying.simplify", blank, timeout, expression, given)


def solve(
    claim: Any,
    variable: Any = None,
    given: Any = (),
    integers: Any = (),
    timeout: float = 10,
    *,
    let: Any = (),
    functions: Any = (),
    log_base: str | None = None,
    warn: Warn = None,
    **sorts: Any,
) -> Solution:
    """The values of `variable` at which the claim holds. It may be left out if the claim has only one.

    >>> solve("n^10 <= 2^n", "n", given="n >= 2", integers="n").condition
    'n >= 59'
    """
    read = read_claim(claim, given, integers, let, functions, log_base, warn=warn, fixed=_named(variable), **sorts)
    name = _chosen(variable, free_variables(read.conclusion), "solve for")
    _demand_number(Var(name), read, "solve for")
    return _ask(
        "solving.solve", Solution(claim=read, variable=name, reason=worker.OUT_OF_TIME), timeout, claim, variable, given
    )


def sharpen(
    claim: Any,
    variable: Any = None,
    given: Any = (),
    integers: Any = (),
    timeout: float = 10,
    *,
    let: Any = (),
    functions: Any = (),
    log_base: str | None = None,
    warn: Warn = None,
    **sorts: Any,
) -> Sharpening:
    """The best value of the constant `variable` with which the claim holds. It may stand in the hypotheses too.

    >>> sharpen("ln(x) <= c*x", "c", given="x > 0")
    <proved: c = 1/e, sharp>
    """
    read = read_claim(claim, given, integers, let, functions, log_base, warn=warn, fixed=_named(variable), **sorts)
    name = _chosen(variable, variables(read), "sharpen")
    _demand_number(Var(name), read, "sharpen")
    blank = Sharpening(claim=read, variable=name, reason=worker.OUT_OF_TIME)
    found = replace(_ask("sharpening.sharpen", blank, timeout, claim, variable, given), claim=read)
    return found.without_failures() if read.standard else found


def minimise(
    expression: Any, variable: Any = None, given: Any = (), integers: Any = (), timeout: float = 10, **options: Any
) -> Optimum:
    """The least value over one variable; failing that, a good choice and the bound that it gives.

    The other variables are parameters. The `options` are those of `simplify`, such as `let` and `log_base`.

    >>> minimise("a/eta + b*eta", "eta", given="a > 0, b > 0, eta > 0", timeout=60)
    <proved: least 2*sqrt(a*b), at eta = sqrt(a/b)>
    """
    return _optimise(True, expression, variable, given, integers, timeout, options)


def maximise(
    expression: Any, variable: Any = None, given: Any = (), integers: Any = (), timeout: float = 10, **options: Any
) -> Optimum:
    """Like `minimise`, for the greatest value."""
    return _optimise(False, expression, variable, given, integers, timeout, options)


def _optimise(
    least: bool, expression: Any, variable: Any, given: Any, integers: Any, timeout: float, options: dict[str, Any]
) -> Optimum:
    claim = read_expression(expression, given, integers, fixed=_named(variable), **options)
    term = children(claim.conclusion)[0]
    job = "minimise" if least else "maximise"
    name = _chosen(variable, free_variables(term), f"{job} over")
    _demand_number(term, claim, job)
    _demand_number(Var(name), claim, f"{job} over")
    blank = Optimum(claim=claim, expression=term, variable=name, least=least, reason=worker.OUT_OF_TIME)
    return _ask("deriving.optimum", blank, timeout, expression, variable, given)


def unroll(
    relation: Any, variable: Any = None, given: Any = (), integers: Any = (), timeout: float = 10, **options: Any
) -> Unrolling:
    """A closed bound on `a[t]` from a recursion such as `a[t+1] <= ...`, proved by induction.

    >>> unroll("a[t+1] <= a[t]/2", "t", given="a[0] <= D", timeout=60).result
    '(1/2)^t*D'
    """
    indices = [str(variable or "t")]
    whole = [*([integers] if isinstance(integers, str) else integers), *indices]
    claim = read_claim(relation, given, whole, fixed=indices, indices=indices, **options)
    if orders(claim.conclusion, *claim.given):
        raise InputError("an induction needs one constant for all its steps; write C*h in place of O(h)")
    r = take_apart(claim, name := _chosen(indices[0], free_variables(claim.conclusion), "unroll"))
    _demand_number(r.member, claim, "unroll")
    blank = Unrolling(
        claim=claim,
        variable=name,
        member=r.member,
        relation=r.relation,
        start=r.start + r.delay,
        reason=worker.OUT_OF_TIME,
    )
    return _ask("deriving.unrolling", blank, timeout, relation, variable, given)


def repair(claim: Claim, result: Result, seconds: float = 3) -> Repair | None:
    """A proved claim close to one that is refuted or undefined, if a cheap one is found within the time."""
    if result.verdict not in ("refuted", "undefined") or not (result.point or not is_scalar(claim)) or seconds <= 0:
        return None
    try:
        return cast(Repair | None, _in_worker("repairs", seconds, claim, result))
    except worker.Stopped as stop:
        return stop.latest if isinstance(stop.latest, Repair) else None


def _named(variable: Any) -> list[str]:
    """What is solved for is no random variable, and stays visible inside a probability."""
    return [] if variable is None else [str(variable)]


def _demand_number(term: Term, claim: Claim, job: str) -> None:
    if (sort := sort_of(term, claim)) != "number":
        raise InputError(f"cannot {job} {to_plain(term)}, which is a {sort}; only a number will do")


def _chosen(variable: Any, present: tuple[str, ...], job: str) -> str:
    if not present:
        raise InputError(f"the claim has no variable to {job}; use prove to decide it")
    if variable is None and len(present) == 1:
        return present[0]
    listed = ", ".join(present)
    if variable is None:
        raise InputError(f"the claim has the variables {listed}; name the one to {job}, as in --for {present[-1]}")
    if len(names := read_names(str(variable))) != 1:
        raise InputError(f"`{variable}` is not one name; name one variable to {job}, from {listed}")
    if names[0] not in present:
        alike = [name for name in present if name.lower() == names[0].lower()] or difflib.get_close_matches(
            names[0], present
        )
        mend = f"did you mean {alike[0]}?" if alike else f"its variables are {listed}"
        raise InputError(f"cannot {job} {names[0]}, which does not occur in the claim; {mend}")
    return names[0]


def _ask(module: str, blank: A, timeout: float, *inputs: Any) -> A:
    """The search's answer, with a suggestion only if it survived the refuter, and with the symbols of the `inputs`."""
    seconds = worker.time_limit(timeout)
    deadline, vetting = Deadline.after(seconds), min(_VETTING_SHARE * seconds, _VETTING_SECONDS)
    answer = _search(module, blank, seconds - vetting)
    if (suggestion := answer.suggestion()) and not _survives(suggestion, vetting, max(vetting, deadline.left())):
        answer = answer.without_suggestion()
    formulas = [each for value in inputs for each in (value if isinstance(value, Collection) else [value])]
    if expressions := [each for each in formulas if hasattr(each, "free_symbols")]:
        from proofs_check.notation.sympy_terms import named_symbols

        return replace(answer, symbols=named_symbols(expressions))
    return answer


def _survives(claim: Claim, seconds: float, limit: float) -> bool:
    """Whether the refuter ran its course and found nothing. It stops itself early, and is stopped at the `limit`."""
    try:
        return worker.call(
            _is_unrefuted, claim, seconds * 2 / 3, seconds=limit, preload=["proofs_check.runtime.witnesses"]
        )
    except worker.Stopped:
        return False


def _is_unrefuted(claim: Claim, seconds: float) -> bool:
    from proofs_check.runtime.witnesses import find_witness

    return bool(guarded(lambda: find_witness(claim, seconds) is None))


def _search(module: str, blank: A, seconds: float) -> A:
    try:
        return cast(A, _in_worker(module, seconds, blank))
    except worker.Stopped as stop:
        if isinstance(stop.latest, type(blank)):
            return stop.latest
        return blank if isinstance(stop, worker.OutOfTime) else replace(blank, reason="the search ran out of memory")


def _in_worker(module: str, seconds: float, *question: object) -> object:
    name = f"proofs_check.algebra.{module}"
    return worker.call(_work, name, seconds, question, seconds=seconds, preload=(name, "proofs_check.prover.attempts"))


def _work(module: str, seconds: float, question: tuple[object, ...]) -> object:
    """Only the worker loads the searches. Each of their modules has a function `answer`."""
    from proofs_check.algebra.confirmation import Referee

    referee = Referee(seconds)

    def so_far(error: Exception) -> object:
        known = referee.latest or question[0]
        if isinstance(known, Answer) and known.verdict == "unknown":
            return replace(known, reason=f"the search failed with {type(error).__name__}")
        return known if isinstance(known, Answer | Repair) else None

    return guarded(lambda: referee.with_lemmas(import_module(module).answer(*question, referee)), so_far)
