"""Finds where flat names for the members of one family, such as `a_n` and `a_{n+1}`, are no independent variables."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from random import Random

from proofs_check.kernel.evaluation import truth, value
from proofs_check.kernel.terms import Compare, Num, Op, Term, Var, children, free_variables, map_children, subterms
from proofs_check.notation.forms import head_name, is_op, mentioned
from proofs_check.notation.meaning.walking import Use, parts_of, use_of, walk
from proofs_check.notation.parser.scope import Scope

_ARITHMETIC = ("+", "-", "*", "/", "neg", "min", "max", "floor", "ceil", "and", "or", "not")
_GROWTH = ("big_o", "big_omega", "big_theta", "little_o", "lesssim")
#: Enough points to meet an equation between two indices several times. Most families are told apart at the first.
_POINTS, _VALUES = 150, range(-2, 18)

Families = Mapping[Use, Sequence[Term]]


def flat_families(flat: Collection[Term]) -> Families:
    """The subscripted forms that have flat names, by their family."""
    families: dict[Use, list[Term]] = {}
    for form in flat:
        if (use := use_of(form)) and re.fullmatch(r"_\{[#,]+\}", use[1]):
            families.setdefault(use, []).append(form)
    return families


def entangled(families: Families, hypotheses: Sequence[Term]) -> set[Use]:
    """The families that must keep their indices: two members are one, or a bound on one's growth holds for all."""
    growths = [each for each in hypotheses if any(is_op(node, *_GROWTH) for node in subterms(each))]
    growing = {use_of(node) for node, _ in walk(growths) if use_of(node) and mentioned(*parts_of(node))}
    return {
        use
        for use, members in families.items()
        if len(members) > 1 and (use in growing or _always_meet(members, hypotheses))
    }


def _is_arithmetic(form: Term) -> bool:
    return all(isinstance(node, Num | Var | Compare) or is_op(node, *_ARITHMETIC) for node in subterms(form))


def _multiplied(form: Term) -> Term:
    """The form with a product for each dot."""
    form = map_children(form, _multiplied)
    return Op("*", children(form)) if is_op(form, "?dot") else form


def _always_meet(members: Sequence[Term], hypotheses: Sequence[Term]) -> bool:
    """Whether two members have the same indices at every sampled point that the hypotheses on the indices admit."""
    indices = [parts for member in members if all(map(_is_arithmetic, parts := parts_of(_multiplied(member))))]
    names = free_variables(*(part for parts in indices for part in parts))
    conditions = [each for each in hypotheses if _is_arithmetic(each) and mentioned(each) <= set(names)]
    sampler, admitted = Random(0), False
    for _ in range(_POINTS if names else 1):
        point = {name: sampler.choice(_VALUES) for name in names}
        try:
            if all(truth(each, point) for each in conditions):
                if len({tuple(value(part, point) for part in parts) for parts in indices}) == len(indices):
                    return False
                admitted = True
        except ArithmeticError:
            continue
    return admitted


def doubt_members(families: Families, flat: Mapping[Term, str], forms: Sequence[Term], scope: Scope) -> None:
    """Note each tie between names that the page suggests and the reading lacks, so that none is refuted through it."""
    for guess in (*_run_together(families, flat, forms), *_defined_once(families, forms), *_unrelated_words(forms)):
        scope.guess(guess)


def _run_together(families: Families, flat: Mapping[Term, str], forms: Sequence[Term]) -> Iterator[str]:
    """The `a_{12}` beside `a_{i,j}` may have two indices, and the `a_{mn}` beside `a_i` one."""
    uses = {use_of(node) for node, _ in walk(forms)} if families else set()
    for (base, template), members in families.items():
        other = "_{#,#}" if template == "_{#}" else "_{#}"
        for member in members if (base, other) in uses else ():
            if re.fullmatch(r"\d\w|[a-z]{2}", flat[member].removeprefix(f"{base}_")):
                yield f"the members of {base} with one index and with two are unrelated"


def _defined_once(families: Families, forms: Sequence[Term]) -> Iterator[str]:
    r"""The hypothesis `\eta_t = 1/t` may be meant for the `\eta_{t+1}` of which no hypothesis speaks."""
    for equation in forms[1:] if families else ():
        if isinstance(equation, Compare) and equation.relations == ("==",):
            member, body = equation.sides
            members = families.get(use_of(member) or ("", ""), ())
            if member in members and mentioned(*parts_of(member)) & mentioned(body):
                alone = head_name(member) not in mentioned(body)
                if alone and set(members) - {node for node, _ in walk(forms[1:])}:
                    yield f"the equation for one member of {head_name(member)} says nothing of the others"


def _unrelated_words(forms: Sequence[Term]) -> Iterator[str]:
    """Names that are one word each: `x_min` beside `x_max`, and `a_n` beside `a_m` where `n = m`."""
    names, assumed = mentioned(*forms), mentioned(*forms[1:])
    for name in sorted(names - assumed):
        stem, _, label = name.rpartition("_")
        if label in ("min", "max") and any(other.startswith(f"{stem}_") or other == stem for other in names - {name}):
            yield f"{name} is no extreme value of {stem}"
    for equation in forms[1:]:
        if isinstance(equation, Compare) and equation.relations == ("==",):
            labels = [str(side.value) if isinstance(side, Num) else head_name(side) for side in children(equation)]
            for name in sorted(names):
                stem, _, label = name.rpartition("_")
                if stem and label == labels[0] != labels[1] and f"{stem}_{labels[1]}" in names:
                    yield f"{name} and {stem}_{labels[1]} are two variables"
