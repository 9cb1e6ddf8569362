r"""Settles what is random, and what the subscript of an expectation means.

A name inside E, Pr, Var or Cov is random unless the conclusion also has it outside them all, or it is an index. What
stands under a subscript may depend on what is drawn without showing it, as in `\mathbb{E}_S[\hat L(h)]`, so it is
never read as a constant.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from proofs_check.kernel.terms import (
    Bind,
    Call,
    Compare,
    Entry,
    Op,
    Term,
    Var,
    children,
    free_variables,
    map_children,
    subterms,
)
from proofs_check.notation.forms import (
    AVERAGES,
    HIDDEN,
    REALS,
    TWO,
    head_name,
    indicator,
    is_call,
    is_marked,
    is_op,
    letter,
    marked,
    mentioned,
    shaped,
    without_averages,
)
from proofs_check.notation.meaning.samples import levels, processes
from proofs_check.notation.meaning.walking import parts_of, use_of, walk
from proofs_check.notation.parser.scope import Scope

#: In a subscript these may count steps, and a fact about one step may be used for another.
_COUNTERS = ("i", "j", "k", "t", "s", "h")
#: In a document these are random inside an expectation, wherever else they stand.
_RANDOM_LETTERS = ("X", "Y", "Z", "W")
#: Indices and ends of ranges that are random if the document says so.
_STOPPING_TIMES = ("N", "T", "K", "M", "I", "J", "tau")
#: With no subscript these are constants, unless the document says otherwise.
_PARAMETERS = ("n", "m", "c", "d", "T", "K", "t", "lambda", "alpha", "beta", "gamma", "delta", "eta")
#: Beside its estimate, any other name is a parameter.
_OBSERVED = (*_RANDOM_LETTERS, "x", "y", "z", "g", "ell", "w", "S", "R", "L", "Q", "V", "f", "h")


@dataclass
class _Names:
    """The free names of a form: those that may be random, and the functions, which seldom are."""

    values: dict[str, None] = field(default_factory=dict)
    functions: dict[str, None] = field(default_factory=dict)
    indices: set[str] = field(default_factory=set)


def _names(forms: Sequence[Term], bound: Collection[str] = ()) -> _Names:
    found = _Names()
    for node, inner in walk(forms):
        if is_op(node, "range", "between", "at"):
            found.indices.update(free_variables(*children(node)[is_op(node, "at") :]))
        elif is_op(node, "?T"):
            found.indices.add("T")
        if (use := use_of(node)) is None or use[0] in inner or use[0] in bound:
            continue
        (found.functions if use[1] == "call" or is_call(use[1]) else found.values)[use[0]] = None
        if use[1] != "call":
            scripts = parts_of(node)[: use[1].partition("}(")[0].count("#")] if use[1][:1] in "_^" else ()
            found.indices.update(name for part in scripts for name in _bare(part) if name[0].islower() or name in "TN")
    return found


def _free_names(form: Term) -> set[str]:
    names = _names([form])
    return {*names.values, *names.functions}


def _drawn_parts(form: Term) -> set[str]:
    """What is random in a tuple or a formula that has a law."""
    names = _names([form])
    return {*names.values} - {*names.indices, *_COUNTERS, *_PARAMETERS}


def _bare(index: Term) -> list[str]:
    if isinstance(index, Op) and not is_marked(index):
        return [name for part in index.args for name in _bare(part)]
    return [index.name] if isinstance(index, Var) else []


def _beside_averages(facts: Sequence[Term]) -> set[str]:
    r"""The names that bound a plain average, as `x` does in `\Pr[X \ge x] \le e^{-x}`. A number is not random."""
    found: set[str] = set()
    for fact in facts:
        plain = not any(is_op(node, "given", "?under") for node in subterms(fact))
        if plain and isinstance(fact, Compare) and any(is_op(side, *AVERAGES) for side in fact.sides):
            found |= mentioned(without_averages(fact))
    return found - {*_RANDOM_LETTERS}


def _is_estimate(name: str) -> bool:
    return "_hat" in name or "_tilde" in name or "_bar" in name


def _suspects(names: _Names, constant: Collection[str]) -> list[str]:
    """The names on which a body that shows no randomness is likeliest to depend."""
    values = [name for name in names.values if name not in names.indices]
    values = [name for name in values if not name.endswith("_star")] or values
    unsettled = [name for name in (*values, *names.functions) if name not in constant]
    customary = [name for name in values if name[0].isupper() or _is_estimate(name)]
    customary += [name for name in names.functions if _is_estimate(name)]
    return unsettled or customary or values or [*names.functions] or [*names.values]


class Randomness:
    """`forms` are the conclusion and the hypotheses, with no subscript left on an expectation."""

    def __init__(self, forms: Sequence[Term], scope: Scope, declared: Collection[str], fixed: Collection[str]) -> None:
        self.scope, self.forms = scope, list(forms)
        self.random: set[str] = set(declared)
        self.levels: set[str] = set()  # constants with the letter of a random process, as `s` is beside `s_t`
        self.laws: list[Term] = []  # what the subscripts say of the laws
        signs = ("?under", "distributed", *AVERAGES)
        nodes = [node for form in forms for node in subterms(form) if isinstance(node, Op) and node.name in signs]
        if not nodes:
            return
        self.constant = {*mentioned(without_averages(forms[0])), *fixed}
        stated = [children(node)[1] for node in nodes if is_op(node, "distributed")]
        self.constant |= mentioned(*stated) - {head_name(children(node)[0]) for node in nodes}  # Parameters of laws.
        self.constant -= set(_RANDOM_LETTERS) if scope.lenient else set()
        self._bounds = _beside_averages(forms[1:]) if scope.lenient else set()
        self._hidden: dict[str, dict[str, None]] = {}  # the drawn variables on which each name depends
        self._outcomes: dict[Term, str] = {}  # the variable of each subscript that names none
        self._afresh: set[str] = set()  # what the one subscript of a document's expectations draws from a law
        self._laws: set[str] = set()  # the names in the laws of subscripts
        self._nested: set[frozenset[Term]] = set()  # the pairs of subscripts of which one stands under the other
        self._indices = _names(forms).indices
        self._indices |= {name for name in mentioned(*forms) if scope.context.has(name, "integer") and name.islower()}
        subscripted = any(is_op(node, "?under") for node in nodes)
        if subscripted:
            self._resolve_subscripts()
        for drawn in (children(node)[0] for node in nodes if is_op(node, "distributed")):
            self.random.update([head_name(drawn)] if head_name(drawn) else _drawn_parts(drawn))
        if scope.lenient:
            moving = processes(self.forms[0]) & self.constant - self.random
            bare = {node.name for node, _ in walk(self.forms) if isinstance(node, Var)}
            self.levels = levels(moving & bare, self.forms[1:])
            self.constant -= moving
            self.random |= moving
        if not declared or scope.lenient:
            self._infer(insist=subscripted or scope.lenient)
        else:
            self._follow_declared(declared)

    def _follow_declared(self, declared: Collection[str]) -> None:
        """`X'` and `X^+` are as random as `X`, and so is what a hypothesis equates with it."""
        self.random.update(name for name in mentioned(*self.forms) if letter(name) in declared)
        self._spread()
        for node, bound in self._averages():
            names = _names(node.args[:1], bound)
            if node.name != "prob" and names.values and not self.random & {*names.values, *names.functions}:
                listed = ",".join(names.values)
                self.scope.warn(f"{listed} is read as a constant; if it is random, add it to --random")

    def _averages(self) -> Iterator[tuple[Op, Collection[str]]]:
        for node, bound in walk(self.forms):
            if isinstance(node, Op) and node.name in AVERAGES:
                yield node, bound

    def _infer(self, insist: bool) -> None:
        indices, context = self._indices, self.scope.context
        bodies = []
        for node, bound in self._averages():
            names = _names(node.args, bound)
            bodies.append((replace(_names(node.args[:1], bound), indices=indices), node))
            if self._afresh.intersection(names.values):  # All else is held fixed, as it is under several subscripts.
                self.random.update({*filter(_is_estimate, (*names.values, *names.functions))} - self.constant)
                self.random.update(set(_RANDOM_LETTERS).intersection(names.values))
                continue
            fixed = {*self.constant, *indices, *self._parameters(node, names)}
            self.random.update(name for name in names.values if name not in fixed)
            told = [name for name in names.values if context.has(name, "random")]
            told = [name for name in told if name not in _PARAMETERS or name not in self.constant]
            self.random.update(name for name in told if name not in indices or name in _STOPPING_TIMES)
            self.random.update(name for name in names.functions if _is_estimate(name) and name not in self.constant)
            if is_op(node.args[-1], "given"):
                quantities = [each for each in children(node.args[-1]) if use_of(each)]
                self.random.update(set(_names(quantities, bound).values) - indices)
        for node, bound in self._averages() if self.scope.lenient and not self._afresh else ():
            self.random.update(self._processes(node, bound) - self.constant)
        for names, node in bodies:
            if not self.random.intersection((*names.values, *names.functions)) and (
                suspects := _suspects(names, self.constant)
            ):
                if insist or not self.constant.issuperset(suspects):
                    self.random.update(suspects)
                elif node.name != "prob" or isinstance(node.args[0], Compare):
                    listed = ",".join(suspects)
                    self.scope.warn(
                        f"{listed} also stands outside every expectation and probability, so it is read as a constant; "
                        f"if it is random, add --random {listed}"
                    )
        self._spread()
        for names, _ in bodies:
            for name in names.values:
                doubtful = self.scope.lenient or (name in _RANDOM_LETTERS and self.random)
                if name not in self.random and name not in indices and doubtful:
                    self.scope.assume(f"{self.scope.spellings.get(name, name)} is not random")

    def _parameters(self, average: Op, names: _Names) -> set[str]:
        """In a document, the customary constants and the calligraphic sets, if something else may be what is random."""
        if not self.scope.lenient:
            return set()
        nodes = [node for node, _ in walk(average.args)]
        members = {head_name(node) for node in nodes if is_marked(node)}
        found = {name for name in names.values if name in {*_PARAMETERS, *self._bounds} and name not in members}
        found |= {name for name in names.values if name in ("mu", "Delta") or name.endswith("_star")}
        found |= {name for name in names.values if f"{name}_hat" in names.values and name not in _OBSERVED}
        found |= {"p", "q", "r"} & {head_name(children(node)[1]) for node in nodes if is_op(node, "^")}
        limits = [node.condition for node in nodes if isinstance(node, Bind) and isinstance(node.condition, Compare)]
        found |= {head_name(limit.sides[-1]) for limit in limits if is_op(limit.sides[0], "norm", "some_norm")}
        domains = [(node.kind, head_name(node.domain)) for node in nodes if isinstance(node, Bind)]
        found |= {name for kind, name in domains if name[1:] == "_cal" or (kind == "sup" and name in ("F", "G", "H"))}
        others = {*names.values, *names.functions} - found - self.constant - self._indices
        return found if others else found & {*_PARAMETERS}

    def _processes(self, average: Op, bound: Collection[str]) -> set[str]:
        r"""The functions that are applied to nothing random, as `N` is in `\mathbb{E}[N_k(T)]`."""
        return {
            use[0]
            for node, inner in walk(average.args)
            if (use := use_of(node)) and is_call(use[1]) and use[0] not in inner and use[0] not in bound
            if use[0][0].isupper() and not mentioned(*parts_of(node)) & self.random
        }

    def _spread(self) -> None:
        """A name that a hypothesis equates with something random is random."""
        equations = [without_averages(form) for form in self.forms[1:]]
        links = [node for form in equations for node in subterms(form) if isinstance(node, Compare)]
        pairs = [link.sides for chain in links for link in chain.links() if link.relations == ("==",)]
        for _ in pairs:
            before = len(self.random)
            for one, other in (pair[::step] for pair in pairs for step in (1, -1)):
                name = head_name(one) if use_of(one) and not is_call((use_of(one) or "  ")[1]) else ""
                fixed = {*_PARAMETERS, *self._indices} - {*_STOPPING_TIMES} if self.scope.lenient else self.constant
                free = name and name not in fixed and not isinstance(one, Call)
                if free and self.random.intersection(_free_names(other)):
                    self.random.add(name)
            if len(self.random) == before:
                return

    def _resolve_subscripts(self) -> None:
        unders = [(node, bound) for node, bound in walk(self.forms) if isinstance(node, Op) and node.name == "?under"]
        labels = {node.args[2] for node, _ in unders}
        drawn = {name for node, _ in unders for draw in node.args[3:] for name in self._drawn_names(draw)}
        said = mentioned(*labels)
        laws = [law for node, _ in unders for draw in node.args[3:] for law in children(draw)[1:]]
        self._laws = mentioned(*laws)
        self._indices |= {name for name in mentioned(*laws) - drawn if name in ("m", "n", "N", "T")}
        varies = any(said & bound.keys() for _, bound in unders) or (self.scope.lenient and said & {*_COUNTERS} - drawn)
        shared = len(labels) == 1 and sum(1 for _ in self._averages()) == len(unders)
        lawful = {name for node, _ in unders for draw in node.args[3:] for name in self._drawn_names(draw, lawful=True)}
        if shared and not varies and not (lawful | (drawn & {"i", "j"})) & self.constant:
            self.random |= drawn - self.constant
            self._afresh = drawn if self.scope.lenient and lawful == drawn else set()
            for draw in unders[0][0].args[3:]:
                pattern, *law = children(draw)
                if law and isinstance(pattern, Var) and isinstance(law[0], Op) and law[0].name[0] not in "#l":
                    self.laws.append(Op("distributed", (pattern, _without_subscripts(law[0]))))
            self.forms = [_without_subscripts(form) for form in self.forms]
            return
        self._nested = {
            frozenset((node.args[2], children(inner)[2]))
            for node, _ in unders
            for inner in subterms(node.args[0])
            if is_op(inner, "?under")
        }
        self.scope.assume("what each subscript of an expectation names is drawn afresh, with all else held fixed")
        self.forms = [self._bound(form, frozenset()) for form in self.forms]
        self.forms = [self._shown(form, frozenset()) for form in self.forms]
        for at, form in enumerate(self.forms[1:], 1):
            for outcome in sorted({*self._outcomes.values()} & {*free_variables(form)}):
                self.forms[at] = Bind("all", outcome, REALS, self.forms[at])

    def _drawn_names(self, draw: Term, lawful: bool = False) -> set[str]:
        pattern, *law = children(draw)
        members = [node for node in (pattern, *children(pattern)) if use_of(node)] if not use_of(pattern) else [pattern]
        return {head_name(member) for member in members} if law or not lawful else set()

    def _bound(self, form: Term, bound: frozenset[str]) -> Term:
        """The form with each subscripted expectation as a binder over a law."""
        if isinstance(form, Bind):
            scope = (self._bound(part, bound | {form.variable}) for part in children(form)[1:])
            return Bind(form.kind, form.variable, self._bound(form.domain, bound), *scope)
        if not (isinstance(form, Op) and form.name == "?under"):
            return map_children(form, lambda child: self._bound(child, bound))
        average, stand_in, label, *draws = form.args
        assert isinstance(average, Op)
        if len(average.args) > 1:
            return stand_in
        variables = self._variables(draws, label, average.args[0], bound)
        body = self._bound(average.args[0], bound | {name for name, _ in variables})
        self._hide(body, variables, draws, bound)

        def mean(inner: Term) -> Term:
            for name, law in reversed(variables):
                inner = Bind("expect", name, law, inner)
            return inner

        if average.name == "variance":
            return Op("-", (mean(Op("^", (body, TWO))), Op("^", (mean(body), TWO))))
        return mean(indicator(body) if average.name == "prob" else body)

    def _variables(
        self, draws: Sequence[Term], label: Term, body: Term, bound: frozenset[str]
    ) -> list[tuple[str, Term]]:
        """What is drawn, with its law. If the subscript names no plain variable, that is an outcome of its own."""
        variables, names = list[tuple[str, Term]](), _names([body])
        for draw in draws:
            pattern, *law = children(draw)
            if not isinstance(pattern, Var) or (len(draws) > 1 and not law):  # A joint law is no product.
                break
            parameter = pattern.name in {*bound, *self.constant, *names.indices, *names.functions}
            sampled = pattern.name in ("i", "j") and pattern.name in names.indices and pattern.name not in bound
            if not (law or sampled) and (parameter or pattern.name not in names.values):
                break
            known = law[0] if law else shaped(f"P_{{{self.scope.spellings.get(pattern.name, pattern.name)}}}")
            known = self._bound(known, bound)
            variables.append(
                (pattern.name, known if isinstance(known, Op) and known.name[0] != "#" else Op("law", (known,)))
            )
        else:
            if variables:
                return variables
        if label not in self._outcomes:  # Laws on one space of outcomes share a variable, unless they are nested.
            taken = {name for other, name in self._outcomes.items() if frozenset((label, other)) in self._nested}
            names_for = (self.scope.name("outcome", ("outcome", at), "\\omega" + "'" * at) for at in count())
            self._outcomes[label] = next(name for name in names_for if name not in taken)
        return [(self._outcomes[label], Op("law", children(label) if is_op(label, "##") else (label,)))]

    def _hide(
        self, body: Term, variables: list[tuple[str, Term]], draws: Sequence[Term], bound: frozenset[str]
    ) -> None:
        names = _names([body], bound | {name for name, _ in variables})
        names.indices |= self._indices
        everything = [*names.values, *names.functions]
        for variable, _ in variables:
            dependent = [
                name for name in everything if _is_estimate(name) and name not in {*self.constant, *self._laws}
            ]
            told = [name for name in names.values if self.scope.context.has(name, "random")]
            afresh = variable in mentioned(body) and all(len(children(draw)) > 1 for draw in draws)
            dependent += [name for name in told if name not in names.indices and not afresh]
            if variable not in mentioned(body):
                drawn = {name for draw in draws for name in self._drawn_names(draw)}
                shown = [name for name in everything if name in drawn and name not in names.indices]
                settled = {*self.constant, *names.indices, *(_PARAMETERS if self.scope.lenient else ())}
                unsettled = [name for name in names.values if name not in settled]
                lawful = any(len(children(draw)) > 1 or not isinstance(children(draw)[0], Var) for draw in draws)
                dependent += (
                    shown if shown and lawful else [each for each in (*shown, *unsettled) if each not in self.constant]
                )
                dependent = dependent or _suspects(names, self.constant)
            for name in dependent:
                self._hidden.setdefault(name, {})[variable] = None

    def _shown(self, form: Term, bound: frozenset[str], in_law: bool = False) -> Term:
        """The form with the drawn variables as further arguments of the names that depend on them.

        A law depends only on what was drawn around it.
        """
        if isinstance(form, Bind):
            scope = (self._shown(part, bound | {form.variable}) for part in children(form)[1:])
            return Bind(form.kind, form.variable, self._shown(form.domain, bound), *scope)
        if (use := use_of(form)) is None:
            return map_children(form, lambda child: self._shown(child, bound, in_law or is_op(form, "law")))
        (name, template), parts = use, [self._shown(part, bound, in_law) for part in parts_of(form)]
        hidden = [each for each in self._hidden.get(name, ()) if each != name and (each in bound or not in_law)]
        extra = [] if name in bound else [*map(Var, hidden)]
        if isinstance(form, Call):
            return Call(name, (*parts, *extra))
        if isinstance(form, Entry) and not extra:
            return Entry(name, parts[0])
        return marked(Var(name), template + HIDDEN * len(extra), [*parts, *extra]) if template or extra else form


def _without_subscripts(form: Term) -> Term:
    return map_children(children(form)[0] if is_op(form, "?under") else form, _without_subscripts)
