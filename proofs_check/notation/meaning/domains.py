"""Builds binders and their domains, and finds the ranges that the text leaves unsaid."""

from collections.abc import Callable, Sequence
from typing import cast

from proofs_check.kernel.sorts import member_sort
from proofs_check.kernel.terms import Bind, Claim, Compare, Op, Term, Var, children, free_variables, substitute
from proofs_check.kernel.vocabulary import BINDERS, Sort
from proofs_check.notation.forms import INFINITY, ONE, REALS, ZERO, is_op, is_rectangular, letter, mentioned
from proofs_check.notation.meaning.inference import Inference
from proofs_check.notation.meaning.naming import Naming
from proofs_check.notation.meaning.products import Sorted
from proofs_check.notation.meaning.sorts import VALUES, argument_use
from proofs_check.notation.meaning.symbols import Symbols
from proofs_check.notation.meaning.walking import SUBSCRIPT, Bound, parts_of, use_of, walk

_SPACES = {"number": REALS, "vector": Op("vectors"), "matrix": Op("matrices")}
_INTERCHANGEABLE = ("i", "j", "k")


class Domains(Symbols):
    def __init__(self, inference: Inference, naming: Naming) -> None:
        super().__init__(inference, naming)
        self.dimensions: dict[Term, None] = {}
        self.extra: dict[Term, None] = {}  # hypotheses that the notation implies
        self.first_unranged: dict[str, str] = {}  # the first variable that runs over each unstated range
        self.binders = [(node, bound) for node, bound in inference.nodes if isinstance(node, Bind)]
        tags = [children(node)[1] for node, _ in inference.nodes if is_op(node, "some_norm")]
        matrices = [use[0] for use, sort in inference.sorts.items() if sort == "matrix"]
        # Padded with zeros, such a matrix is square, but it is singular, and its I is not that of the whole space.
        self.has_rectangles = self.scope.lenient and (
            any(is_rectangular(node) for node, _ in inference.nodes)
            or any(self.scope.context.has(name, "rectangular") for name in matrices)
        )
        self.has_other_norms = ONE in tags  # Beside its dual, a norm with no subscript is any norm.
        #: The subscripts of inner products. A norm with such a subscript is the one that belongs to it.
        self.spaces = {tag for node, _ in inference.nodes if is_op(node, "inner") for tag in children(node)[2:]}

    def binder(self, form: Bind, bound: Bound, hint: str | None) -> Sorted:
        form = self._up_to(form, bound) if self.scope.lenient else form
        inner, outer = {**bound, form.variable: form.domain}, self.variables
        wished = self.inference.known(Var(form.variable), inner)
        domain = self.domain(form.domain, wished if wished in VALUES else "number", bound, form.kind)
        if is_op(domain, "at") and children(domain)[0] == ZERO and (use := use_of(form.body)):
            taken = self.inference.sorts.get(argument_use(use, len(parts_of(form.body)) - 1), "number")
            domain = Op("at", (self.demand(ZERO, taken, bound), children(domain)[1]))
        of_subsets = self.inference.members(form.domain, bound) == "set"
        self.variables = {**outer, form.variable: "set" if of_subsets else self.member_sort(domain)}
        built = self._over(form, domain, inner, hint)
        self.variables = outer
        return built

    def member_sort(self, domain: Term) -> str:
        """As the kernel will find it."""
        sorts = [*self.naming.sorts.items(), *self.naming.members.items()]
        vectors, matrices, sets = (tuple(name for name, each in sorts if each == sort) for sort in (*VALUES[1:], "set"))
        events = tuple(name for name, each in sorts if each == "event")
        claim = Claim(domain, vectors=vectors, matrices=matrices, sets=sets, events=events)
        return member_sort(domain, claim, cast(dict[str, Sort], self.variables))

    def _over(self, form: Bind, domain: Term, inner: Bound, hint: str | None) -> Sorted:
        kind, variable, member = form.kind, form.variable, self.variables[form.variable]
        of_sets = kind[0] == "?" and "set" in (hint, self.inference.known(form.body, inner))
        kind = {"?union": "any", "?intersection": "all"}.get(kind, kind)
        record = BINDERS[kind]
        if of_sets or (is_op(domain, "tuples") and "tuples" not in record.over):
            parts = [self.argument(part, inner) for part in children(form)[1:]]
            return self.opaque(Bind(kind, variable, domain, *parts), form.kind.lstrip("?"), "set" if of_sets else hint)
        condition = None if form.condition is None else self.demand(form.condition, "statement", inner)
        self.averaging += kind == "expect"
        if record.body == "value":
            body = self.build(form.body, inner, None if kind in ("derivative", "set") else hint)
        else:
            body = Sorted(self.demand(form.body, record.body, inner), record.body)
        self.averaging -= kind == "expect"
        if record.body == "value" and (body.sort not in (*VALUES, "row") or (kind, body.sort) == ("prod", "vector")):
            body = Sorted(self.coerce(body, "number", form.body), "number")
        term = Bind(kind, variable, domain, body.term, condition)
        if kind in ("argmin", "argmax"):
            self.scope.assume(f"{kind} always picks the same point of a tie")
        if record.gives == "any":
            higher = kind == "derivative" and member != "number" and children(form.domain)[1] != ONE
            if member != "number" and (body.sort != "number" or higher):
                return self.opaque(term, kind, "matrix")
            return Sorted(term, body.sort if member == "number" else member)
        return Sorted(term, body.sort if record.gives == "value" else record.gives)

    def opaque(self, term: Term, word: str, sort: str | None) -> Sorted:
        """An unknown function of the free variables, which the rest of the term identifies."""
        variables = free_variables(term)
        shape = substitute(term, {name: Var(f"#{at}") for at, name in enumerate(variables)})
        words = f"\\operatorname{{{word}}}({','.join('#' * len(variables))})"
        built = self.unknown(words, sort, [Var(name) for name in variables], f"{word}_of", shape)
        bases = [base for name in mentioned(term) for base in self.naming.bases.get(name, ())]
        self.naming.note(getattr(built.term, "name", ""), built.sort, *bases)
        return built

    def domain(self, form: Term, member: str | None, bound: Bound, kind: str = "") -> Term:
        if isinstance(form, Op) and form.name == "?space":
            for length in form.args:
                if mentioned(length) & bound.keys():
                    self.dimensions[INFINITY] = None  # No one dimension serves.
                else:
                    self.count_with([length], bound)
                    self.dimensions[self.demand(length, "number", bound)] = None
            return _SPACES["vector" if len(form.args) == 1 else "matrix"]
        if isinstance(form, Op) and form.name == "?usual":
            return self._usual(form, member or "number", bound, kind)
        if kind == "expect":
            return self.law(form, member or "number", bound)
        built = self.build(form, bound, "set")
        if built.sort == "domain":
            return built.term
        domain = self.coerce(built, "set", form)
        if member is not None and not isinstance(domain, Op | Bind):
            self.naming.members.setdefault(getattr(domain, "name", ""), member)
        return domain

    def law(self, form: Term, member: str, bound: Bound) -> Term:
        if not isinstance(form, Op):
            form = Op("law", (form,))
        sorts = {self.inference.known(arg, bound) or "number" for arg in form.args}
        if form.name not in ("law", "vector_law") and member == "number" and sorts <= {"number"}:
            return self.build(form, bound).term
        args = [self.argument(arg, bound) for arg in form.args]
        if form.name not in ("law", "vector_law"):
            args = [self.naming.unknown(f"\\operatorname{{{form.name}}}({','.join('#' * len(args))})", "number", args)]
        return Op("law" if member == "number" else "vector_law", tuple(args))

    def membership(self, member: Term, domain: Term, bound: Bound) -> Term:
        if any(letter(name) == "Delta" for name in mentioned(domain)) and (use_of(domain) or is_op(domain, "^")):
            self.scope.guess("\\Delta is any set, and no simplex")
        built = self.build(member, bound, self.inference.members(domain, bound))
        if built.sort not in VALUES:
            built = Sorted(self.coerce(built, "number", member), "number")
        if built.sort == "vector" and self.scope.lenient and is_op(domain, "tuples"):
            entries, length = children(domain)
            self.count_with([length], bound)
            self.dimensions[self.demand(length, "number", bound)] = None
            inside = self.domain(entries, "number", bound)
            return self.everywhere([built.term], lambda entry: Op("in", (entry, inside)))
        wanted = self.inference.members(domain, bound)
        term = self.coerce(built, wanted, member) if wanted else built.term
        inside = self.domain(domain, wanted or built.sort, bound)
        if is_op(inside, "tuples"):
            return self.unknown("# \\in \\operatorname{tuples}(#,#)", "statement", [term, *children(inside)]).term
        return Op("in", (self.coerce(Sorted(term, wanted or built.sort), self.member_sort(inside), member), inside))

    def everywhere(self, vectors: Sequence[Term], holds: Callable[..., Term]) -> Term:
        """That this holds of the coordinates of the vectors, at each index."""
        index = Var(self.scope.name("entry", "entry", "j"))
        entries = [ZERO if each == Op("zero_vector") else Op("coordinate", (each, index)) for each in vectors]
        return Bind("all", index.name, Op("range", (ONE, Op("dimension"))), holds(*entries))

    def share_members(self, one: Term, other: Term) -> None:
        names = [getattr(term, "name", "") for term in (one, other) if not isinstance(term, Op | Bind)]
        for sort in {self.naming.members[name] for name in names if name in self.naming.members}:
            self.naming.members = dict.fromkeys(names, sort) | self.naming.members

    def _usual(self, form: Op, member: str, bound: Bound, kind: str) -> Term:
        """The range of a variable that has none: the one that its letter has elsewhere, or else some set."""
        label, counted = form.args
        assert isinstance(label, Op)
        variable, *partner = label.name[1:].split()
        shown = self.scope.spellings.get(variable, variable)
        if partner and partner[0] not in bound:
            self.naming.integers.add(partner[0])
        if partner and partner[0] in bound and not is_op(bound[partner[0]], "?usual"):
            return self.domain(bound[partner[0]], member, bound)
        if (stated := self._stated_range([*partner, variable], bound)) is not None:
            self.scope.assume(f"{shown} has the same range wherever it stands")
            return self.domain(stated, member, bound)
        if counted != ONE:
            if kind not in ("all", "any"):
                self.scope.assume(f"{shown} runs over all {'reals' if member == 'number' else member + 's'}")
            return _SPACES[member]
        stem = letter(partner[0] if partner else variable)
        nested = any(
            letter(node.variable) != letter(name) and {letter(node.variable), letter(name)} <= {*_INTERCHANGEABLE}
            for node, outer in self.binders
            for name in outer
            if not (is_op(node.domain, "?usual") and " " in getattr(children(node.domain)[0], "name", ""))
        )
        stem = "i" if stem in _INTERCHANGEABLE and not nested else stem
        name = self.scope.name(
            f"range_{stem}", ("range", stem, member), f"\\operatorname{{range}}({self.scope.spellings.get(stem, stem)})"
        )
        self.scope.assume(f"{shown} runs over one finite set wherever no range is given")
        if (first := self.first_unranged.setdefault(name, shown)) != shown:
            self.scope.assume(f"{first} and {shown} run over the same set")
        self.scope.guess(f"the range of {shown} is any set")
        self.naming.note(name, "set")
        self.naming.members[name] = member
        if member == "number" and self.naming.has_integers(form, variable):
            self.naming.integers.add(name)
        if partner and partner[0] not in bound:
            self.extra[Op("in", (Var(partner[0]), Var(name)))] = None
        return Var(name)

    def _stated_range(self, variables: list[str], bound: Bound) -> Term | None:
        """The one range that binders give this letter. In a document, the link's own count first, then look-alikes."""
        ranged = [
            node
            for node, outer in self.binders
            if (use_of(node.domain) or is_op(node.domain, "range", "?space"))
            and not mentioned(node.domain) & {*outer, *bound}
        ]
        for variable in variables:
            same = [node for node in ranged if letter(node.variable) == letter(variable)]
            domains = {node.domain: None for node in same}
            for form in self.inference.forms[1:]:
                match form:
                    case Compare((low, Var(name), high), ("<=", "<=")) if (
                        name == variable == variables[0] != variables[-1]
                    ):
                        domains[Op("range", (low, high))] = None
            if len(domains) == 1:
                return next(iter(domains))
            if self.scope.lenient and (found := self._likeliest_range(variable, same, ranged)):
                return found
        return None

    def _likeliest_range(self, variable: str, same: list[Bind], ranged: list[Bind]) -> Term | None:
        unranged = [node for node, _ in self.binders if node.variable == variable and is_op(node.domain, "?usual")]
        concluded = {id(node) for node, _ in self.inference.concluded}
        unranged = [node for node in unranged if id(node) in concluded] or unranged
        families = set().union(*map(_indexed, unranged))
        alike = [node for node in ranged if families & _indexed(node)]
        for nodes in (
            [node for node in same if id(node) in concluded],
            [node for node in same if node in alike],
            alike,
        ):
            if len(domains := {node.domain for node in nodes}) == 1:
                return domains.pop()
        vectors = {name for name, template, _ in families if template == SUBSCRIPT and self.has_coordinates(name)}
        return Op("range", (ONE, Op("dimension"))) if vectors and letter(variable) in _INTERCHANGEABLE else None

    def _up_to(self, form: Bind, bound: Bound) -> Bind:
        r"""In a document, `\sum_{t \le T}` counts from where t starts elsewhere, or else from 1."""
        match form.domain, form.condition:
            case Op("?usual", (_, counted)), Compare((Var(name), end), ("<=" | "<" as relation,)) if (
                counted == ONE and name == form.variable and self.naming.has_integers(form.domain, name)
            ):
                unranged = {each for each, domain in bound.items() if is_op(domain, "?usual")}
                stated = self._stated_range([name], bound) or Op("range", (ONE, end))
                if (
                    is_op(stated, "range")
                    and self.naming.is_whole(end, bound)
                    and not mentioned(end) & {name, *unranged}
                ):
                    start = children(stated)[0] if children(stated)[0] == ZERO else ONE
                    self.scope.assume(guess := f"{self.scope.spellings.get(name, name)} starts at {int(start == ONE)}")
                    self.scope.guess(guess)
                    last = end if relation == "<=" else Op("-", (end, ONE))
                    return Bind(form.kind, name, Op("range", (start, last)), form.body)
        return form


def _indexed(binder: Bind) -> set[tuple[str, str, int]]:
    """The families that the variable indexes, each with the position of that index."""
    return {
        (*use, at)
        for node, _ in walk(children(binder)[1:])
        if (use := use_of(node)) and use[1][:1] in ("_", "^")
        for at, part in enumerate(parts_of(node))
        if part == Var(binder.variable)
    }
