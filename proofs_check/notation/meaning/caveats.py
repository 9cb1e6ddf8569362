"""Says so where a claim leans on a default that its author may not have meant."""

from collections.abc import Collection, Sequence

from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, children, free_variables, subterms
from proofs_check.notation.definitions import MisusedName
from proofs_check.notation.forms import head_name, is_call, is_op, mentioned
from proofs_check.notation.meaning.inference import Inference
from proofs_check.notation.meaning.walking import SUBSCRIPT, factors_of, parts_of, use_of, walk
from proofs_check.notation.parser.scope import Scope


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


def check_bound_letters(conclusion: Term, hypotheses: Sequence[Term], scope: Scope) -> None:
    """A hypothesis cannot speak of the variable that the conclusion binds, although it has the same letter."""
    binders = [node for node in subterms(conclusion) if isinstance(node, Bind)] if hypotheses else []
    for binder in binders:
        letter, inside = binder.variable, free_variables(binder.body)
        shown = scope.spellings.get(letter, letter)
        for hypothesis in (each for each in hypotheses if letter in free_variables(each)):
            equation = isinstance(hypothesis, Compare) and hypothesis.relations == ("==",)
            name = head_name(side) if equation and isinstance(side := children(hypothesis)[0], Var) else letter
            if name != letter and name in inside and binder.kind in ("limit", "derivative", "integral"):
                if not scope.lenient:
                    cause = f"a hypothesis makes `{name}` depend on {shown}, which the {binder.kind} binds"
                    raise MisusedName(f"{cause}; write {name}({shown}) in both", name)
                scope.assume(f"{scope.spellings.get(name, name)} does not vary with {shown}")
            indexed = any(Var(letter) in parts_of(node) for node, _ in walk([hypothesis]) if use_of(node))
            if indexed and not scope.lenient and letter not in free_variables(conclusion):
                scope.warn(f"a hypothesis speaks of one fixed {shown}; if it holds for each, add \\forall {shown}")


def check_habits(forms: Sequence[Term], scope: Scope, large: Collection[str]) -> None:
    """Note where a field's habit may mean more than is read: `o(...)`, a measure, or `A'` for a complement."""
    for node, _ in walk(forms):
        if is_op(node, "@(#)") and isinstance(argument := children(node)[1], Bind) and argument.kind == "set":
            scope.guess(f"{head_name(node)} is any function of a set, and no measure")
        event = head_name(children(node)[0]) if is_op(node, "prob") else ""
        if event.endswith("_prime") and not scope.knows(event) and event.removesuffix("_prime") in mentioned(*forms):
            scope.guess("a prime on an event is no complement")
        if is_op(node, "little_o") and not large:
            scope.warn("o(...) needs a variable that tends to infinity; name it with --large")


def doubt_empirical_means(forms: Sequence[Term], scope: Scope) -> None:
    """`P_n f` is read as a product."""
    for node, _ in walk(forms) if "P" in scope.places else ():
        if is_op(node, "*"):
            measure, averaged = children(node)
            empirical = any(use_of(part) == ("P", SUBSCRIPT) for part in (measure, *children(measure)))
            if empirical and {"f", "g"} & {part.name for part, _ in walk([averaged]) if isinstance(part, Var)}:
                scope.warn("P with a subscript is read as a factor; for an empirical mean, write the sum")
                scope.guess("P with a subscript is a number, and no measure")
                scope.assume("P with a subscript is a number, and no measure")
