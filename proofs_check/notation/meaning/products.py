"""The sorts of terms as they are built, and the products of numbers, vectors, rows and matrices."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from proofs_check.kernel.terms import Compare, Op, Term, subterms
from proofs_check.notation.definitions import MisusedName
from proofs_check.notation.forms import ONE, ZERO, is_op, mentioned
from proofs_check.notation.meaning.inference import Inference
from proofs_check.notation.meaning.naming import Naming
from proofs_check.notation.meaning.sorts import fold
from proofs_check.notation.meaning.walking import Bound, factors_of, use_of

_FLAGS = {"vector": "--vector", "row": "--vector", "matrix": "--matrix", "set": "--set"}
_FLAGS |= {"event": "--event", "statement": "--event"}
_WORDS = {"row": "a transposed vector", "event": "an event", "given": "a condition"}
_ZEROS = {"vector": Op("zero_vector"), "row": Op("zero_vector"), "matrix": Op("zero_matrix")}


class Sorted(NamedTuple):
    """A term of a sort. The term of a "row" is the vector whose transpose it is."""

    term: Term
    sort: str


class Products(ABC):
    def __init__(self, inference: Inference, naming: Naming) -> None:
        self.inference, self.naming, self.scope = inference, naming, naming.scope
        self.averaging = 0  # how many expectations and probabilities stand around this place

    @abstractmethod
    def build(self, form: Term, bound: Bound, hint: str | None = None) -> Sorted:
        """The term of a form. `hint` is the sort that an opaque quantity, or 0, takes there."""

    def demand(self, form: Term, sort: str, bound: Bound) -> Term:
        return self.coerce(self.build(form, bound, sort), sort, form)

    def coerce(self, built: Sorted, sort: str, form: Term) -> Term:
        """The term as one of this sort. In a document, a misfit goes through an unknown function."""
        if built.sort == sort:
            return built.term
        if (built.sort, sort) == ("event", "statement"):
            return Op("occurs", (built.term,))
        if built.term == ZERO and sort in _ZEROS:
            return _ZEROS[sort]
        if not self.scope.lenient:
            self.refuse(form, built.sort, sort)
        self.scope.misfits += mentioned(form) or [""]
        self.scope.guess(f"{_word(built.sort)} stands for {_word(sort)}")
        return self.unknown("#", sort, [built.term], f"as_{sort}", built.sort).term

    def unknown(
        self, shape: str, sort: str | None, args: Sequence[Term], stem: str = "term", key: object = None
    ) -> Sorted:
        if sort == "statement" and not self.averaging:
            return Sorted(Compare((self.naming.unknown(shape, "number", args, "holds", key), ONE), ("==",)), sort)
        if sort == "statement":
            return Sorted(Op("occurs", (self.naming.unknown(shape, "event", args, "happens", key),)), sort)
        sort = sort if sort in ("vector", "row", "matrix", "set", "event") else "number"
        return Sorted(self.naming.unknown(shape, "vector" if sort == "row" else sort, args, stem, key), sort)

    def refuse(self, form: Term, found: str, wanted: str) -> NoReturn:
        """A sort error, at the name that is to blame."""
        uses = [use for node in subterms(form) if (use := use_of(node)) and not (use == ("T", "") and node != form)]
        blamed = [use for use in uses if self.inference.sorts.get(use, "number") == found.replace("row", "vector")]
        if not uses:
            shown = "a numeral" if found == "number" else _word(found)
            others = [
                use[0] for use, sort in self.inference.sorts.items() if sort == wanted and use[0] in self.scope.places
            ]
            mend = (
                f", since {others[0]} is {_word(wanted)} (see {_FLAGS[wanted]})" if others and wanted in _FLAGS else ""
            )
            raise MisusedName(f"{shown} stands where {_word(wanted)} is needed{mend}", *others[:1])
        name = ([use for use in blamed if use[0] in self.scope.declared] or blamed or uses)[-1][0]
        if found == "number":
            mend = (
                f"if it is {_word(wanted)}, declare it with {_FLAGS[wanted]} {name}"
                if wanted in _FLAGS
                else "change it"
            )
        else:
            flag = _FLAGS.get(found, "")
            declared = name in self.scope.declared
            mend = f"correct the formula, or {'remove it from' if declared else 'declare the other names with'} {flag}"
        shown = self.scope.spellings.get(name, name)
        subject = f"`{shown}`" if use_of(form) else f"the part with `{shown}`"
        raise MisusedName(f"{subject} is {_word(found)}, where {_word(wanted)} is needed; {mend}", name)

    def product(self, form: Term, bound: Bound, hint: str | None) -> Sorted:
        forms = factors_of(form)
        sorts = [self.inference.known(factor, bound) for factor in forms]
        hints = list[str | None]([None] * len(forms))
        opaque = [at for at, factor in enumerate(forms) if sorts[at] is None and not use_of(factor)]
        if opaque and "row" in sorts[: opaque[-1]] and "vector" not in sorts[opaque[-1] :]:
            hints[opaque[-1]] = "vector"
        elif opaque and hint != fold([sort or "number" for sort in sorts]):
            hints[opaque[-1]] = hint
        factors = [self.build(factor, bound, each) for factor, each in zip(forms, hints, strict=True)]
        dotted = any(is_op(node, "?dot") for node in subterms(form))
        merged: list[tuple[Sorted, Term]] = []
        at = 0
        while at < len(factors):
            end = at + 1
            if factors[at].sort == "row":
                while end < len(factors) and factors[end].sort in ("matrix", "number"):
                    end += 1
            if end < len(factors) and (factors[at].sort, factors[end].sort) == ("row", "vector"):
                column = self._chain(list(zip(factors, forms, strict=True))[at + 1 : end + 1], dotted)
                merged.append((Sorted(Op("inner", (factors[at].term, column.term)), "number"), forms[at]))
                at = end + 1
            else:
                merged.append((factors[at], forms[at]))
                at += 1
        return self._chain(merged, dotted)

    def _chain(self, factors: Sequence[tuple[Sorted, Term]], dotted: bool) -> Sorted:
        result = factors[0][0]
        for factor, form in factors[1:]:
            result = self._times(result, factor, form, dotted)
        return result

    def _times(self, left: Sorted, right: Sorted, form: Term, dotted: bool) -> Sorted:
        args, sorts = (left.term, right.term), (left.sort, right.sort)
        if "number" in sorts and set(sorts) <= {"number", "vector", "row", "matrix"}:
            return Sorted(Op("*", args), right.sort if left.sort == "number" else left.sort)
        match sorts:
            case "matrix", "matrix" | "vector":
                return Sorted(Op("*", args), right.sort)
            case "vector", "row":
                return Sorted(Op("outer", args), "matrix")
            case "row", "matrix":
                return Sorted(Op("*", (Op("transpose", (right.term,)), left.term)), "row")
            case "vector", "vector" if dotted:
                return Sorted(Op("inner", args), "number")
        if not self.scope.lenient:
            blamed = left.sort if right.sort == "number" else right.sort
            self.refuse(form, blamed, "vector" if sorts == ("row", "row") else "number")
        if sorts == ("set", "set"):
            return self.unknown("# \\times #", "set", args, "times")
        self.scope.misfits += mentioned(form, left.term)
        sort = next(each for each in ("matrix", "vector", "number") if each in (*sorts, "number"))
        return self.unknown("# \\, #", sort, args, "times", sorts)


def _word(sort: str) -> str:
    return _WORDS.get(sort, f"a {sort}")
