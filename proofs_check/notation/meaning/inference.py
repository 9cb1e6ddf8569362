"""Infers the sort of each name from its use. Firmer evidence is applied first, and what is left over is a number."""

from collections import Counter
from collections.abc import Mapping, Sequence

from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.terms import CONNECTIVES, Bind, Call, Compare, Entry, Num, Op, Term, Var, children
from proofs_check.kernel.vocabulary import BINDERS, OPERATORS
from proofs_check.notation.forms import (
    ONE,
    SCALAR_LETTERS,
    SPECTRAL,
    TWO,
    ZERO,
    head_name,
    is_call,
    is_op,
    letter,
    mentioned,
)
from proofs_check.notation.meaning.habits import Rank, habits, is_bold, is_capital, may_be_matrix, sort_of_shape
from proofs_check.notation.meaning.sorts import (
    PASSED_ON,
    SET_SIGNS,
    TRANSPOSED,
    VALUES,
    Sorts,
    argument_use,
    member_use,
    point_of,
)
from proofs_check.notation.meaning.walking import Bound, Use, factors_of, parts_of, use_of, walk
from proofs_check.notation.parser.scope import Scope

VECTOR_LETTERS = ("x", "w", "u", "v", "g", "z", "theta")
_COEFFICIENTS = ("alpha", "beta", "delta", "epsilon", "lambda")


def _is_arithmetic(form: Term) -> bool:
    if isinstance(form, Bind):
        return form.kind in ("sum", "prod", "min", "max") and form.condition is None and is_op(form.domain, "range")
    if not isinstance(form, Op):
        return True
    if form.name == "abs" and head_name(form.args[0]).endswith("_cal"):
        return False
    if form.name[0] == "#":
        return sort_of_shape(form.name[1:]) is None and "\\otimes" not in form.name
    return (form.name in ARITY and form.name != "if") or form.name[0] == "@" or form.name in ("?dot", "range")


def _is_scalar_letter(form: Term) -> bool:
    """Also as a numerator, as in `β/2`."""
    return letter(head_name(children(form)[0] if is_op(form, "/") else form)) in SCALAR_LETTERS


def _quadratic(form: Term) -> list[Term]:
    r"""The `\alpha` of `\alpha^T K \alpha`."""
    *factors, last = factors_of(form)
    return [last for factor in factors if is_op(factor, "?T") and children(factor)[0] == last]


class Inference(Sorts):
    """`ranks` says how firmly each of the `sorts` is known."""

    def __init__(self, forms: Sequence[Term], scope: Scope, declared: Mapping[Use, str]) -> None:
        super().__init__(scope, declared)
        self.forms, self.ranks = forms, dict.fromkeys(declared, Rank.CERTAIN)
        self.concluded = list(walk(forms[:1]))
        self.nodes = [*self.concluded, *walk(forms[1:])]
        self.uses = {use: None for node, _ in self.nodes if (use := use_of(node))}
        self.uses |= {(node.variable, ""): None for node, _ in self.nodes if isinstance(node, Bind)}
        self._operators = Counter(node.name for node, _ in self.nodes if isinstance(node, Op))
        powers = self._operators["?T"]
        elsewhere = powers and sum(node == Var("T") for node, _ in self.nodes) > powers
        self.has_horizon = bool(elsewhere or (powers and scope.context.has("T", "integer")))
        self.transposes = bool(powers) and any(is_op(node, "?T") and children(node)[2] == ONE for node, _ in self.nodes)
        self._iterates = {
            use
            for node, _ in self.nodes
            if isinstance(node, Op | Entry | Call) and (use := use_of(node))
            if (use[1][:1] == "^" or mentioned(*parts_of(node)) & {"t", "s", "T", "tau"})
        }
        self._quadratic = {base for node, _ in self.nodes if powers for base in _quadratic(node)}
        self._wishes: list[tuple[Rank, Use, str]] = []
        self._unheard: set[Use] = set()  # the uses for which the present node may not speak
        self._habits = list(habits(self.nodes, self.uses, self._iterates, scope))
        self._has_matrices = "matrix" in (*declared.values(), *(sort for _, _, sort in self._habits)) or any(
            self._operators[name] for name in ("trace", "succeq", "succ")
        )
        self.has_numbers_alone = self._is_needless()

    def _is_needless(self) -> bool:
        """Whether nothing speaks for any sort but numbers."""
        sorts = {*self.sorts.values(), *(sort for _, _, sort in self._habits)}
        sorts |= {"matrix" for name, role in self.uses if role and SPECTRAL.fullmatch(name)}
        return sorts <= {"number"} and all(_is_arithmetic(node) for node, _ in self.nodes)

    def run(self) -> "Inference":
        weakest = Rank.CERTAIN
        partial = {id(children(node)[0]) for node, _ in self.nodes if is_op(node, "*", "?dot")}
        compound = [
            (at >= len(self.concluded), node, bound)
            for at, (node, bound) in enumerate(self.nodes)
            if not isinstance(node, Var | Num) and not (id(node) in partial and is_op(node, "*", "?dot"))
        ]
        own = {use for node, _ in self.concluded if (use := use_of(node)) and use[0] in self.scope.distrusted}
        while True:
            self._known.clear()
            self._wishes = []
            for is_hypothesis, node, bound in compound:
                self._unheard = own if is_hypothesis else set()
                self._constrain(node, bound)
            self._consult()
            if not self._wishes:
                return self
            best = min(rank for rank, _, _ in self._wishes)
            weakest = max(weakest, best)  # What follows from a guess is no firmer than the guess.
            for rank, use, sort in self._wishes:
                if rank == best and use not in self.sorts:
                    self.sorts[use], self.ranks[use] = sort, weakest

    def _consult(self) -> None:
        matrices = "matrix" in self.sorts.values()
        self._wishes += [wish for wish in self._habits if wish[1] not in self.sorts]
        for use in self.uses:
            if use in self.sorts:
                continue
            name, role = use
            if name in ("I", "I_bf", "I_bb", "Id") and matrices and not is_call(role):
                self._wish(use, "matrix", Rank.SHAPE)
            sibling = self.sorts.get((letter(name) if name.endswith(("_star", "_prime", "_hat", "_bar")) else name, ""))
            iterate = role in ("_{#}", "^{(#)}") and use in self._iterates and self.scope.lenient
            if iterate and (whole := self.sorts.get((name, ""), "")) in ("vector", "matrix"):
                self._wish(use, whole, Rank.CUSTOM)
            if sibling in ("vector", "matrix") and not role and self.scope.lenient:
                self._wish(use, sibling, Rank.CUSTOM)

    def _wish(self, use: Use, sort: str, rank: Rank) -> None:
        if use not in self.sorts and use not in self._unheard:
            self._wishes.append((rank, use, sort))

    def is_consistent(self) -> bool:
        """Whether all that is added or compared has one sort, which is a number if it is strictly ordered."""
        for node, bound in self.nodes:
            if isinstance(node, Compare) or is_op(node, "+", "-"):
                sorts = {self.known(part, bound) for part in children(node)} - {None}
                sorts |= {"number"} if isinstance(node, Compare) and {"<", ">"} & {*node.relations} else set()
                if len(sorts) > 1:
                    return False
        return True

    def _want(self, form: Term, sort: str | None, rank: Rank, bound: Bound) -> None:
        """Wish for what would give the form this sort."""
        if sort is None or self.known(form, bound) is not None:
            return
        if point := point_of(form, bound):
            self._want(point, sort, rank, {name: each for name, each in bound.items() if Var(name) != form})
        elif use := use_of(form):
            self._wish(use, "event" if sort == "statement" else "vector" if sort == "row" else sort, rank)
        elif isinstance(form, Bind):
            inner = {**bound, form.variable: form.domain}
            by_variable = form.kind in ("argmin", "argmax", "derivative")
            self._want(Var(form.variable) if by_variable else form.body, sort, rank, inner)
        elif not isinstance(form, Op):
            return
        elif inside := self.matrix_argument(form):
            self._want(inside, sort if sort == "matrix" else "number", rank, bound)
        elif form.name in ("*", "?dot"):
            self._want_product(factors_of(form), sort, rank, bound)
        elif form.name in ("transpose", "?T"):
            self._want(form.args[0], TRANSPOSED.get(sort), max(rank, Rank.ALIKE), bound)
        elif form.name in (*PASSED_ON, *SET_SIGNS, "^", "if"):
            args = form.args[:1] if form.name in ("/", "^", "expect") else form.args[form.name == "if" :]
            squared = self.scope.lenient and form.name == "^" and form.args[1] == TWO  # Vectors are squared too.
            for arg in args:
                self._want(arg, sort, max(rank, Rank.TOLD) if squared else rank, bound)

    def _want_product(self, factors: list[Term], sort: str, rank: Rank, bound: Bound) -> None:
        sorts = [self.known(factor, bound) for factor in factors]
        unknown = [factor for factor, each in zip(factors, sorts, strict=True) if each is None]
        if sort == "number":
            dotted = sum(self._is_bold_vector(factor) for factor in unknown) > 1
            if set(sorts) <= {None, "number"} and not dotted and not any(map(self.is_transposed, unknown)):
                sole = self.scope.lenient and len(unknown) == 1
                for factor in unknown:
                    self._want(factor, sort, max(rank, Rank.ALIKE if sole else Rank.FACTOR), bound)
            return
        likely = [factor for factor in unknown if not _is_scalar_letter(factor)]
        acted_on = self.scope.lenient and sort == "vector" and len(factors) > 1 and is_capital(factors[-2])
        if acted_on and factors[-1] in unknown and letter(head_name(factors[-1])) in _COEFFICIENTS:
            likely = factors[-1:]  # A number would stand first.
        rank = Rank.CUSTOM if self.scope.lenient and not likely else rank
        likely = likely or unknown
        customary = [factor for factor in likely if letter(head_name(factor)) in VECTOR_LETTERS]
        likely = customary if sort == "vector" and customary and not any(map(is_capital, likely)) else likely
        rank = max(rank, Rank.ALIKE if len(unknown) == 1 else Rank.SHAPE)
        if sort == "matrix" and any(map(self.is_transposed, unknown)) and not all(map(is_capital, likely)):
            return
        capitals = [factor for factor in likely if is_capital(factor)]
        for factor in (capitals or likely[-1:]) if sort == "matrix" else likely[-1:]:
            self._want(factor, sort, rank, bound)

    def _is_bold_vector(self, form: Term) -> bool:
        return isinstance(form, Var) and form.name[0].islower() and is_bold(form.name, self.scope)

    def is_transposed(self, form: Term) -> bool:
        while is_op(form, "neg"):
            form = children(form)[0]
        if not is_op(form, "?T"):
            return is_op(form, "transpose")
        base, _, followed = children(form)
        if not self.has_horizon:
            return self.transposes and (letter(head_name(base)) not in SCALAR_LETTERS or base in self._quadratic)
        scalar = letter(head_name(base)) in (*SCALAR_LETTERS, "q")
        return followed == ONE and not scalar and (self.scope.lenient or bool(parts_of(base) and use_of(base)))

    def _alike(self, forms: Sequence[Term], bound: Bound) -> None:
        sorts = [sort for form in forms if (sort := self.known(form, bound))]
        shifts = (Var("lambda"), Var("epsilon")) if self.scope.lenient and "matrix" in sorts else ()  # As in A + λ.
        for form in (each for each in forms if sorts and each not in shifts):
            self._want(form, next((sort for sort in sorts if sort != "number"), "number"), Rank.ALIKE, bound)

    def _constrain(self, node: Term, bound: Bound) -> None:
        match node:
            case Compare(sides, relations):
                if set(relations) <= {"==", "!="}:
                    self._alike(sides, bound)
                for side in sides if not set(relations) <= {"==", "!="} else ():
                    self._want(side, "number", Rank.FACTOR if self.scope.lenient else Rank.ALIKE, bound)
            case Bind():
                self._constrain_binder(node, bound)
            case Op(name, args) if name[0] not in "@#":
                self._constrain_operator(node, name, args, bound)
        if is_op(node, "## \\otimes #"):
            for part in filter(is_capital, children(node)):
                self._want(part, "matrix", Rank.CUSTOM, bound)
        if (use := use_of(node)) and (use[1] == "call" or is_call(use[1])):
            self._constrain_arguments(use, parts_of(node), bound)

    def _constrain_arguments(self, use: Use, parts: Sequence[Term], bound: Bound) -> None:
        """A function takes arguments of one sort wherever it stands."""
        for position, part in enumerate(parts):
            place = argument_use(use, position)
            if SPECTRAL.fullmatch(use[0]) and may_be_matrix(part):
                self._want(part, "matrix", Rank.ALIKE, bound)
            if (sort := self.known(part, bound)) in ("vector", "matrix"):
                self._wish(place, sort, Rank.SHAPE)
            self._want(part, self.sorts.get(place), Rank.SHAPE, bound)

    def _constrain_binder(self, node: Bind, bound: Bound) -> None:
        inner = {**bound, node.variable: node.domain}
        wanted = BINDERS[node.kind].body if node.kind in BINDERS else "value"
        self._want(node.body, None if wanted == "value" else wanted, Rank.CERTAIN, inner)
        if node.kind[0] == "?" and self.scope.lenient:
            self._want(node.body, "set", Rank.CUSTOM, inner)
        elif node.kind == "derivative" and self.scope.lenient and self.known(Var(node.variable), inner) == "vector":
            self._want(node.body, "number", Rank.ALIKE, inner)
        if node.condition is not None:
            self._want(node.condition, "statement", Rank.CERTAIN, inner)
        if use_of(node.domain) or is_op(node.domain, *SET_SIGNS, "^"):
            self._constrain_member(self.sorts.get((node.variable, "")), node.domain, bound)

    def _constrain_member(self, sort: str | None, domain: Term, bound: Bound) -> None:
        if is_op(domain, "^"):
            return
        self._want(domain, "set", Rank.CERTAIN, bound)
        for part in children(domain) if is_op(domain, *SET_SIGNS) else [domain]:
            if (use := use_of(part)) and sort in ("vector", "matrix"):
                self._wish(member_use(use), sort, Rank.ALIKE)

    def _constrain_operator(self, node: Op, name: str, args: tuple[Term, ...], bound: Bound) -> None:
        if self.matrix_argument(node):
            return
        if name in ("+", "-", "if", "subset", *SET_SIGNS):
            self._alike(args[name == "if" :], bound)
            if name == "if":
                self._want(args[0], "statement", Rank.CERTAIN, bound)
            for arg in args if name in ("subset", *SET_SIGNS) else ():
                self._want(arg, "set", Rank.CUSTOM, bound)
        elif name in ("*", "?dot"):
            self._constrain_product(factors_of(node), name == "?dot", bound)
        elif name in ("/", "^"):
            complement = name == "^" and args[1] in (Var("c"), Var("C"))
            self._want(args[1], None if complement else "number", Rank.FACTOR, bound)
            if name == "^" and isinstance(args[1], Num) and not is_capital(args[0]):
                self._want(args[0], "number", Rank.FACTOR, bound)
        elif name in ("transpose", "?T"):
            if self.is_transposed(node):
                capital = is_capital(args[0])
                firm = name == "transpose" and not capital and use_of(args[0]) is not None
                self._want(args[0], "matrix" if capital else "vector", Rank.ALIKE if firm else Rank.SHAPE, bound)
        elif name == "abs":
            if self.scope.lenient and isinstance(args[0], Var) and args[0].name.endswith("_cal"):
                self._want(args[0], "set", Rank.ALIKE, bound)
            dotted = children(args[0]) if is_op(args[0], "?dot") else ()
            if "vector" in (self.known(factor, bound) for factor in dotted):
                for factor in (each for each in dotted if letter(head_name(each)) in (*VECTOR_LETTERS, "y")):
                    self._want(factor, "vector", Rank.SHAPE, bound)
            is_number = self.scope.lenient and not self._is_bold_vector(args[0])
            self._want(args[0], "number" if is_number else None, Rank.FACTOR, bound)
        elif name == "given":
            for arg in args:
                complement = is_op(arg, "^") and children(arg)[1] == Var("c")
                if complement or (letter(head_name(arg)) in ("A", "B", "C", "E") and not self._is_valued(arg)):
                    self._want(arg, "statement", Rank.CUSTOM, bound)
        elif name == "in":
            if not (self.scope.lenient and is_op(args[1], "tuples")):
                self._want(args[0], self.members(args[1], bound), Rank.CERTAIN, bound)
            cone = children(args[1])[0] if is_op(args[1], "^") else ZERO
            if self.scope.lenient and (isinstance(cone, Bind) or is_op(cone, "listed") or is_op(args[1], "tuples")):
                self._want(args[0], "vector", Rank.ALIKE, bound)  # A point of a cube.
            if head_name(cone).startswith("S_bb") and is_capital(args[0]):  # The symmetric matrices.
                self._want(args[0], "matrix", Rank.ALIKE, bound)
            self._constrain_member(self.known(args[0], bound), args[1], bound)
        elif name in ("norm", "some_norm"):
            weight = children(args[1])[0] if name == "some_norm" and is_op(args[1], "##") else ZERO
            if is_op(weight, "^") and is_op(children(weight)[1], "neg") and is_capital(weight):
                self._want(weight, "matrix", Rank.SHAPE, bound)
            several = sum(map(is_capital, factors_of(args[0]))) > 1 and is_capital(args[0])
            rank = Rank.CUSTOM if is_capital(args[0]) else Rank.CERTAIN
            self._want(args[0], "matrix" if several else "vector", rank, bound)
        elif name in CONNECTIVES or (name in ARITY and name not in ("neg", "abs")):
            for arg in args:
                self._want(arg, "statement" if name in CONNECTIVES else "number", Rank.CERTAIN, bound)
        elif name in OPERATORS:
            for arg, place in zip(args, OPERATORS[name].takes, strict=False):
                firm = name in ("variance", "covariance", "gaussian", "inner") and is_capital(arg)
                if place in (*VALUES, "statement", "event", "set"):
                    self._want(arg, place, Rank.FACTOR if firm else Rank.CERTAIN, bound)

    def _is_valued(self, form: Term) -> bool:
        """Whether a name that is conditioned on is declared, or has a value elsewhere, and so is no event."""
        parts = (part for node, _ in self.nodes if not is_op(node, "given", "prob") for part in parts_of(node))
        return head_name(form) in self.scope.declared or use_of(form) in map(use_of, parts)

    def _constrain_product(self, factors: list[Term], dotted: bool, bound: Bound) -> None:
        """After a row comes a vector; and a capital before a vector or beside a matrix is a matrix."""
        sorts = [self.known(factor, bound) for factor in factors]
        if "row" in sorts:
            after = len(sorts) - sorts[::-1].index("row")
            if "vector" not in sorts[after:] and "vector" not in sorts[after - 2 : after - 1]:
                self._want_product(factors[after:], "vector", Rank.ALIKE, bound)
        if is_op(factors[-1], "transpose") and sorts[-1] == "row" and len(factors) > 1 and "vector" not in sorts:
            self._want(factors[-2], "vector", Rank.CUSTOM, bound)
        for at, factor in enumerate(factors):
            beside = "vector" in sorts[at + 1 : at + 2] or "matrix" in sorts[max(at - 1, 0) : at + 2]
            if sorts[at] is None and beside and is_capital(factor) and not dotted:
                self._want(factor, "matrix", Rank.CUSTOM if at + 1 == len(factors) else Rank.SHAPE, bound)
            elif (
                sorts[at] is None
                and at
                and sorts[at - 1] == "matrix"
                and "vector" not in sorts
                and not dotted
                and letter(head_name(factor)) not in SCALAR_LETTERS
            ):
                self._want(factor, "vector", Rank.CUSTOM, bound)
