"""Gives each use of a name its term: a flat variable, an entry of a sequence, or a call."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Num, Op, Term, Var, children, free_variables
from proofs_check.notation.forms import HIDDEN, INDEX_LETTERS, ONE, head_name, is_call, is_op, letter, mentioned
from proofs_check.notation.meaning.walking import SUBSCRIPT, Bound, Use, parts_of, use_of, walk
from proofs_check.notation.parser.scope import Scope
from proofs_check.notation.symbols import NOTIONS

#: The letters that a document uses for whole numbers, where they stand as indices.
_COUNTS = (*INDEX_LETTERS, "t", "s", "T", "N", "K", "M", "H", "d", "r", "h", "tau")
#: Standard mathematics that is not built in. No counterexample may give it a value.
_STANDARD = re.compile(
    r"(?i:kl|tv|rank|diag|dim|deg|gcd|lcm|ker|conv|span|supp|vol|card|re|im|cot|sec|csc|coth|sech|arcsin|arccos|erfc"
    r"|softmax|sigmoid|relu|proj|prox|ent|corr|median|vec|bin|ber|bern|bernoulli|grad_.*)(_|$).*"
    r"|(?i:dist|std|sd|mean|jsd?|sinc|li|lip|nnz|round|clip|logit|softplus|logsumexp|ar?c?(sinh|cosh|tanh)|arccot)(_|$).*"
    r"|[dD]_(rm_)?(KL|kl|TV|tv|H)|Beta|(lambda|sigma)_(max|min)|Phi|zeta|[EPHI](_(bb|bf|rm))?"
    r"|(E|P|Pr|Var|Cov)_(hat|tilde|bar)(_bb)?"
)
#: What is applied to an event, as in `Q(X > 0)`, is a measure.
_EVENT_SIGN = re.compile(r"[<>]|\\(le|ge|ne|in) ")
#: Kronecker's symbol, eigenvalues, singular values, Wasserstein's distance, incomplete gamma and the normal density.
_STANDARD_USES = {("delta", "_{#,#}"), ("lambda", "_{#}(#)"), ("sigma", "_{#}(#)"), ("W", "_{#}(#,#)")}
_STANDARD_USES |= {("Gamma", "(#,#)"), ("N", "(#;#,#)")}


@dataclass(slots=True)
class Declarations:
    """What flags say. A family is declared by its base name. `fixed` names are no random variables."""

    integers: set[str] = field(default_factory=set)
    directions: dict[str, str] = field(default_factory=dict)
    random: set[str] = field(default_factory=set)
    events: set[str] = field(default_factory=set)
    vectors: set[str] = field(default_factory=set)
    matrices: set[str] = field(default_factory=set)
    sets: set[str] = field(default_factory=set)
    independent: list[tuple[str, ...]] = field(default_factory=list)
    large: set[str] = field(default_factory=set)
    fixed: set[str] = field(default_factory=set)
    indices: set[str] = field(default_factory=set)  # free variables that pick the member of a family, as bound ones do


def numbered(template: str) -> str:
    """The template with `#1`, `#2`, ... for its holes. If they are all hidden, it is an empty group."""
    numbers = count(1)
    shown = re.sub("#", lambda _: f"#{next(numbers)}", template.rstrip(HIDDEN))
    return "{}" if template and not shown else shown


class Naming:
    """`nodes` are those of all the forms, and `flat` has the flat name of each form that has one.

    The members of an `entangled` family get no flat names.
    """

    def __init__(
        self,
        nodes: Sequence[tuple[Term, Bound]],
        scope: Scope,
        said: Declarations,
        flat: Mapping[Term, str],
        random: Collection[str],
        entangled: Collection[Use],
    ) -> None:
        self.scope, self.said, self.flat, self.random = scope, said, flat, random
        self.sorts: dict[str, str] = {}  # of each name in the terms
        self.members: dict[str, str] = {}  # the sort of a set's members
        self.bases: dict[str, set[str]] = {}  # the names on the page that each name in the terms comes from
        self.integers = set(said.integers)
        # A flat R_T would stay fixed as T grows, and so be o(T).
        self.varying = said.indices | (said.large if any(is_op(node, "little_o") for node, _ in nodes) else set())
        self.standard: set[str] = set()
        self.names: dict[Use, str] = {}
        self.occurrences = [(use, node, bound) for node, bound in nodes if (use := use_of(node))]
        self.binders = {node.variable for node, _ in nodes if isinstance(node, Bind)}
        self.applied = {use[1] for use, _, bound in self.occurrences if use[1] and use[0] in bound}
        self.families = {use for use, node, bound in self.occurrences if use[1] and not self._may_flatten(node, bound)}
        self.families |= {use for use, _, _ in self.occurrences if any(use[0] in group for group in said.independent)}
        self.coinciding = {use for use in self.families if any(use[0] in group for group in said.independent)}
        self.coinciding |= {*self._coinciding(nodes), *entangled} if flat else set()
        self.families |= self.coinciding
        self.applications = Counter(use for use, _ in {(use, node) for use, node, _ in self.occurrences if flat})
        inside = Counter(
            name
            for _, node, bound in self.occurrences
            if self._may_flatten(node, bound)
            for name in _bare_names(parts_of(node))
        )
        self.bare = set(Counter(use[0] for use, _, _ in self.occurrences if not use[1]) - inside)
        self.explicit = {use for use, node, _ in self.occurrences if isinstance(node, Entry | Call)}

    def _coinciding(self, nodes: Sequence[tuple[Term, Bound]]) -> set[Use]:
        """The families in which two flat names may be one member: `x_{t+1}` and `x_{1+t}`, or `x_i` where `i = j`."""
        equations = [node for node, _ in nodes if isinstance(node, Compare) and "==" in node.relations]
        equated = {side.name for node in equations for side in node.sides if isinstance(side, Var)}
        members: dict[Use, set[Term]] = {}
        for use, node, _ in self.occurrences:
            if use[1] == SUBSCRIPT and node in self.flat:
                members.setdefault(use, set()).add(node)
        return {
            use
            for use, forms in members.items()
            if (len(forms) > 1 and equated & mentioned(*(parts_of(form)[0] for form in forms)))
            or len({tuple(sorted(self.flat[form].split("_"))) for form in forms}) < len(forms)
        }

    def _may_flatten(self, form: Term, bound: Bound) -> bool:
        return (
            bool(self.flat)
            and form in self.flat
            and isinstance(form, Op)
            and not mentioned(form) & {*bound, *self.varying}
        )

    def flat_name(self, form: Term, use: Use, bound: Bound) -> str | None:
        """The one variable that the form is, if nothing is lost by forgetting its parts."""
        if not self._may_flatten(form, bound):
            return None
        name, inside = self.flat[form], mentioned(*parts_of(form))
        if is_call(use[1]):
            lone = self.applications[use] == 1 and use not in self.families and "_open" not in name
            if not lone or inside & {*self.random, *self.said.fixed}:
                return None
            shown = self.scope.spellings.get(name, name)
            self.scope.warn(f"{name} stands for {shown}, an opaque quantity: a witness may not be realisable")
            return name
        if use not in self.families:
            return name
        if use in self.coinciding or set(free_variables(*parts_of(form))) <= self.bare:
            return None
        self.scope.warn(f"{name} is read as a variable of its own, and not as an entry of {use[0]}")
        return name

    def is_whole(self, form: Term, bound: Bound) -> bool:
        """Whether an index is an integer, or may be taken for one."""
        if isinstance(form, Num):
            return form.value.denominator == 1
        if is_op(form, "+", "-", "*", "neg", "min", "max"):
            return all(self.is_whole(arg, bound) for arg in children(form))
        if (use := use_of(form)) is None:
            return is_op(form, "floor", "ceil")
        if use[0] in bound:
            return self.has_integers(bound[use[0]], use[0])
        return use[0] in self.integers or (
            self.scope.lenient and letter(use[0]) in _COUNTS and (use[0].islower() or not use[1])
        )

    def has_integers(self, domain: Term, variable: str) -> bool:
        if is_op(domain, "?usual"):
            return children(domain)[1] == ONE and (not self.scope.lenient or letter(variable) in _COUNTS)
        if isinstance(domain, Bind) or is_op(domain, "difference", "intersection", "tuples"):
            return self.has_integers(children(domain)[0], variable)
        named = head_name(domain) in {*self.integers, *self.scope.names} if use_of(domain) else False
        return named or is_op(domain, "range", "integers", "along_integers")

    def is_sequence(self, use: Use) -> bool:
        """Whether the family has one index, which is always an integer."""
        if use in self.explicit or is_call(use[1]) or use[1].count("#") != 1 or HIDDEN in use[1]:
            return use in self.explicit
        indices = [(parts_of(node)[0], bound) for each, node, bound in self.occurrences if each == use]
        if self.scope.lenient or not any(mentioned(index) & bound.keys() for index, bound in indices):
            return all(self.is_whole(index, bound) for index, bound in indices) or (
                not self.scope.lenient and use[1] == SUBSCRIPT and all(isinstance(index, Num) for index, _ in indices)
            )
        varying = [(name, bound[name]) for index, bound in indices for name in mentioned(index) if name in bound]
        return all(self.has_integers(domain, name) for name, domain in varying)

    def name(self, use: Use) -> str:
        """The name of a family or function. The bare name is a variable's, if there is one."""
        base, template = use
        if use in self.explicit or not template or (base in self.scope.functions and template == SUBSCRIPT):
            return base
        if use not in self.names:
            rivals = {*self.bare, *self.binders, *self.names.values(), *(name for name, _ in self.explicit)}
            rivals |= {each[0] for each, _, _ in self.occurrences if is_call(template) and not each[1]}
            shown = self.scope.spellings.get(base, base)
            twice = (template[0] == "^" and re.search(r"['^]", shown)) or (template[0] == "_" and "_{" in shown)
            spelling = (f"{{{shown}}}" if twice else shown) + numbered(template)
            if base in rivals or base in NOTIONS:
                suffix = "of" if is_call(template) else "seq"
                self.names[use] = self.scope.name(f"{base.rstrip('_')}_{suffix}", use, spelling)
                if suffix == "seq" and base in self.bare and not self.scope.lenient and HIDDEN not in template:
                    self.scope.warn(f"{base} is also a variable, so the sequence {base} is named {self.names[use]}")
            else:
                self.names[use] = base
                self.scope.spellings[f"{base}#"] = spelling
        return self.names[use]

    def note(self, name: str, sort: str, *bases: str) -> str:
        self.sorts.setdefault(name, sort)
        self.bases.setdefault(name, set()).update(bases)
        return name

    def note_standard(self, name: str, use: Use) -> None:
        conditional = "\\mid" in use[1] or "\\parallel" in use[1]
        conditional = conditional or bool(_EVENT_SIGN.search(use[1]))
        primed = "_prime" in use[0] and use[0] not in self.scope.functions
        known = _STANDARD.fullmatch(use[0]) and use[0] not in self.scope.functions
        known = known or self.scope.spellings.get(use[0]) == "\\mathbb{Q}"  # A second probability.
        raised = "^" in use[1]  # It may be a power, an inverse or a derivative.
        if use[1].startswith("_{(#)}") or use in _STANDARD_USES or name in ("I_A", "I_B", "I_E"):
            self.standard.add(name)
        if is_call(use[1]) and (conditional or primed or known or raised):
            self.standard.add(name)

    def unknown(self, shape: str, sort: str, args: Sequence[Term], stem: str = "term", key: Hashable = None) -> Term:
        """Notation with no mathematics here, as an unknown of this sort."""
        name = self.scope.name(stem, (shape, sort, len(args), key), numbered(shape))
        self.standard.add(self.note(name, sort))
        return Call(name, tuple(args)) if args else Var(name)


def _bare_names(forms: Sequence[Term]) -> list[str]:
    return [node.name for node, _ in walk(forms) if isinstance(node, Var)]
