"""Says so where a claim leans on capitals being numbers, which nothing but the default speaks for."""

from collections.abc import Sequence

from proofs_check.kernel.terms import Op, Term, Var, children
from proofs_check.notation.forms import head_name, is_call, is_op
from proofs_check.notation.meaning.inference import Inference
from proofs_check.notation.meaning.walking import factors_of, parts_of, use_of


def assume_numbers(inference: Inference) -> None:
    """Matrices and kernels do not commute, and `A + A` is not `2A` for sets."""
    nodes, scope = [node for node, _ in inference.nodes], inference.scope

    def capitals(forms: Sequence[Term]) -> tuple[str, ...]:
        names = [form.name for form in forms if isinstance(form, Var) and form.name[0].isupper()]
        return tuple(name for name in names if (name, "") not in inference.sorts and not scope.knows(name))

    if not any(name[0].isupper() for name, _ in inference.uses):
        return
    orders = {capitals(factors_of(node)) for node in nodes if is_op(node, "*")}
    reordered = [order for order in orders if sum(sorted(order) == sorted(other) for other in orders) > 1]
    words = [node for node in nodes if isinstance(node, Op) and (use := use_of(node)) and is_call(use[1])]
    sums = [part for node in words if len(head_name(node)) > 2 for part in parts_of(node) if is_op(part, "+", "-")]
    added = [names for part in sums if len(names := capitals(children(part))) == 2]
    for name in sorted({name for names in (*reordered, *added) for name in names}):
        scope.assume(f"{scope.spellings.get(name, name)} is a number")
