"""Builds the terms of names, with their indices and arguments."""

from collections.abc import Sequence

from proofs_check.kernel.terms import Call, Entry, Op, Term, Var, children
from proofs_check.notation.forms import HIDDEN, ZERO, head_name, is_call, is_op, letter, mentioned
from proofs_check.notation.meaning.inference import Inference
from proofs_check.notation.meaning.naming import Naming, numbered
from proofs_check.notation.meaning.products import Products, Sorted
from proofs_check.notation.meaning.sorts import argument_use, member_use
from proofs_check.notation.meaning.walking import SUBSCRIPT, Bound, Use, parts_of, use_of

_IDENTITIES = ("I", "I_bf", "I_bb", "I_rm", "Id")
_OF_LAWS = {"KL": "kl", "D_KL": "kl", "TV": "total_variation", "d_TV": "total_variation", "H": "entropy"}


class Symbols(Products):
    def __init__(self, inference: Inference, naming: Naming) -> None:
        super().__init__(inference, naming)
        self.variables: dict[str, str] = {}  # the sort of each that is bound around this place
        self.concluded = {use_of(node) for node, _ in inference.concluded}
        self.sizes: dict[Term, None] = {}  # the subscripts of identity matrices
        self.coordinates: list[tuple[Term, Bound]] = []  # the index of each

    def argument(self, form: Term, bound: Bound) -> Term:
        """A term of any sort."""
        built = self.build(form, bound)
        return self.unknown("#^\\top", "vector", [built.term], "row").term if built.sort == "row" else built.term

    def sort(self, form: Term, use: Use, bound: Bound) -> str:
        sort = self.inference.known(form, bound) or "number"
        return "vector" if sort == "row" else "event" if sort == "statement" else sort

    def named(self, form: Term, use: Use, bound: Bound, hint: str | None) -> Sorted:
        (base, template), naming = use, self.naming
        sort = self.sort(form, use, bound)
        if (
            base in _IDENTITIES
            and sort == "matrix"
            and template in ("", SUBSCRIPT)
            and base not in bound
            and (
                not template or (self.scope.lenient and head_name(parts_of(form)[0]) in ("d", "n", "m", "p", "N", "D"))
            )
        ):
            sizes = {parts_of(node) for each, node, _ in naming.occurrences if each == (base, SUBSCRIPT)}
            if len(sizes) < 2:
                self.sizes.update(dict.fromkeys(parts_of(form)))
                return Sorted(Op("identity"), sort)
            naming.standard.add(naming.name(use))
        stem = base.removesuffix("_bar")
        if sort == "event" and stem != base and self.inference.sorts.get((stem, template)) == "event":
            self.scope.assume("a bar over an event is its complement")
            event = Op(f"@{template}", (Var(stem), *parts_of(form))) if template else Var(stem)
            return Sorted(Op("not", (self.demand(event, "statement", bound),)), "statement")
        if not template:
            if base in bound:
                return Sorted(form, self.variables[base])
            return self._noted(form, base, use, sort)
        if base in bound and not (isinstance(form, Call) and base not in naming.binders):
            return self._of_value(Sorted(Var(base), self.variables[base]), form, use, sort, bound)
        if known := self._of_known_head(form, use, sort, bound):
            return known
        if flat := naming.flat_name(form, use, bound):
            naming.note_standard(flat, use)
            naming.note(flat, sort, *mentioned(*parts_of(form)) & {*naming.random})
            return self._noted(Var(flat), flat, use, sort)
        name, parts = naming.name(use), parts_of(form)
        naming.note_standard(name, use)
        if isinstance(form, Call) or base in self.scope.functions or not naming.is_sequence(use):
            return self._noted(Call(name, self._arguments(use, parts, bound)), name, use, sort)
        self.count_with(parts, bound)
        return self._noted(Entry(name, self.demand(parts[0], "number", bound)), name, use, sort)

    def _arguments(self, use: Use, parts: Sequence[Term], bound: Bound) -> tuple[Term, ...]:
        """A 0 has the sort that the function takes there."""
        sorts = [self.inference.sorts.get(argument_use(use, at), "number") for at in range(len(parts))]
        pairs = zip(parts, sorts, strict=True)
        return tuple(
            self.demand(part, sort, bound) if part == ZERO else self.argument(part, bound) for part, sort in pairs
        )

    def _noted(self, term: Term, name: str, use: Use, sort: str) -> Sorted:
        self.naming.note(name, sort, use[0])
        if members := self.inference.sorts.get(member_use(use)):
            self.naming.members.setdefault(name, members)
        return Sorted(term, sort)

    def _of_known_head(self, form: Term, use: Use, sort: str, bound: Bound) -> Sorted | None:
        """A coordinate, a matrix times a bracket, or a standard function of vectors or events."""
        (base, template), naming, parts = use, self.naming, parts_of(form)
        sorts = [self.inference.known(part, bound) for part in parts]
        whole = self.inference.sorts.get((base, "")) if base in naming.bare else None
        if isinstance(form, Call) and base not in naming.binders:
            return None
        if base == "P" and template in ("(#)", "[#]") and sorts == ["event"]:
            return self.build(Op("prob", parts), bound)
        if (
            base in _OF_LAWS
            and is_call(template)
            and set(sorts) == {"vector"}
            and not self.scope.lenient
            and len(parts) == 1 + (base != "H")
        ):
            return self.build(Op(_OF_LAWS[base], parts), bound)
        if whole == "matrix" and template == "(#)" and sorts[0] in ("vector", "matrix"):
            return self.build(Op("*", (Var(base), parts[0])), bound)
        shorter = _without_last_index(template)
        if (
            shorter
            and sort == "number"
            and self.inference.sorts.get((base, shorter[0])) == "vector"
            and (base, shorter[0]) in (self.concluded if is_call(template) else self.inference.uses)
            and (self.scope.lenient or not is_call(template))
            and self._is_coordinate(parts[shorter[1]], bound)
        ):
            rest = [part for at, part in enumerate(parts) if at != shorter[1]]
            vector = self.build(Op(f"@{shorter[0]}", (Var(base), *rest)), bound)
            return self._coordinate(vector.term, parts[shorter[1]], bound)
        as_value = base in naming.bare and base in naming.binders and template in naming.applied
        as_value = as_value or (base in naming.bare and is_call(template) and template in naming.applied)
        if as_value and self.scope.lenient:  # Some fact names it, but the link needs no value of it.
            as_value = (base, "") in self.concluded or any(
                key.split("/")[0] == letter(base) for key in self.scope.usage.members
            )
        part = template[0] in "_[" and not (self.scope.lenient and template.rstrip(HIDDEN).endswith(")"))
        if as_value or (whole in ("vector", "matrix") and sort == "number" and part):
            return self._of_value(self.build(Var(base), bound), form, use, sort, bound)
        if base in naming.bare and is_call(template):
            self.scope.guess(f"{self.scope.spellings.get(base, base)} and its values are unrelated")
        if template == SUBSCRIPT and sort == "number" and self._is_coordinate(parts[0], bound) and self._is_light(base):
            self.scope.assume(
                f"{self.scope.spellings.get(base, base)} with a subscript is a coordinate of the bold one"
            )
            return self._coordinate(self.build(Var(f"{base}_bf"), bound).term, parts[0], bound)
        return None

    def _is_light(self, name: str) -> bool:
        r"""Whether a link has both this family and the bold vector of its letter: `x_i` and `\mathbf{x}`."""
        if not self.scope.lenient or self.inference.sorts.get((f"{name}_bf", "")) != "vector":
            return False
        return {(f"{name}_bf", ""), (name, SUBSCRIPT)} <= self.concluded

    def has_coordinates(self, name: str) -> bool:
        """Whether the name is a vector, and with a subscript a number."""
        sorts = self.inference.sorts
        return name in self.naming.bare and (sorts.get((name, "")), sorts.get((name, SUBSCRIPT), "number")) == (
            "vector",
            "number",
        )

    def _is_coordinate(self, index: Term, bound: Bound) -> bool:
        if not self.scope.lenient:
            return index != ZERO
        counted = {letter(name) for name in mentioned(index)} <= {"i", "j", "k", "l", "ell", "n", "d"}
        return counted and index != ZERO and self.naming.is_whole(index, bound)

    def _coordinate(self, vector: Term, index: Term, bound: Bound) -> Sorted:
        self.count_with([index], bound)
        self.coordinates.append((index, bound))
        return Sorted(Op("coordinate", (vector, self.demand(index, "number", bound))), "number")

    def _of_value(self, head: Sorted, form: Term, use: Use, sort: str, bound: Bound) -> Sorted:
        """Indices or arguments after something that varies. It becomes the first argument of an unknown function."""
        (base, template), parts = use, parts_of(form)
        if base in bound and template == SUBSCRIPT and (is_op(bound[base], "tuples") or isinstance(form, Entry)):
            return Sorted(Entry(base, self.demand(parts[0], "number", bound)), "number")
        if (
            head.sort == "vector"
            and sort == "number"
            and template in (SUBSCRIPT, "[#]")
            and self._is_coordinate(parts[0], bound)
        ):
            return self._coordinate(head.term, parts[0], bound)
        template = f"({','.join('#' * len(parts))})" if template == "call" else template
        shape = "#" + template
        name = self.scope.name("at", (template, sort, head.sort), numbered(shape))
        if head.sort in ("vector", "matrix") and template == SUBSCRIPT and use[0]:
            self.scope.misfits.append(base)
        if head.sort != "number" or not isinstance(head.term, Var):
            self.naming.standard.add(name)
        args = (head.term, *(self.argument(part, bound) for part in parts))
        return Sorted(Call(self.naming.note(name, sort), args), sort)

    def compound(self, form: Op, bound: Bound, hint: str | None) -> Sorted:
        r"""`(Ax)_i` or `(f \circ g)(x)`."""
        head, template = self.build(form.args[0], bound), form.name[1:]
        if template == "(#)" and head.sort in ("matrix", "row"):
            return self.build(Op("*", form.args), bound, hint)
        sort = hint if hint in ("vector", "matrix", "set") else "number"
        return self._of_value(head, form, ("", template), sort, bound)

    def count_with(self, forms: Sequence[Term], bound: Bound) -> None:
        """In a document, the names in an index or at the end of a range are integers."""
        for form in forms if self.scope.lenient else ():
            if is_op(form, "+", "-", "*", "neg", "min", "max"):
                self.count_with(children(form), bound)
            elif (use := use_of(form)) and use[0] not in bound:
                self.naming.integers.add(self.naming.name(use))
                self.scope.assume(f"{self.scope.spellings.get(use[0], use[0])} is an integer")


def _without_last_index(template: str) -> tuple[str, int] | None:
    """The template of the vector whose coordinate this may be, and the position of the coordinate's index."""
    hidden = HIDDEN * template.count(HIDDEN)
    known = {
        "_{#,#}": (SUBSCRIPT, 1),
        "_{#}^{(#)}": ("^{(#)}", 0),
        "_{#}[#]": (SUBSCRIPT, 1),
        "_{#}_{#}": (SUBSCRIPT, 1),
        "_{#}(#)": (SUBSCRIPT, 1),
    }
    found = known.get(template.rstrip(HIDDEN))
    return found and (found[0] + hidden, found[1])
