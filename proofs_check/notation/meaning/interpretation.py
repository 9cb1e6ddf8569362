"""From the forms of a conclusion and its hypotheses to a well-sorted claim."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from proofs_check.errors import InputError
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Claim,
    Compare,
    Entry,
    Op,
    Term,
    Var,
    children,
    free_variables,
    map_children,
    rational,
    substitute,
    subterms,
)
from proofs_check.notation.definitions import MisusedName
from proofs_check.notation.forms import INFINITY, ONE, head_name, is_op, letter, marked, mentioned
from proofs_check.notation.meaning.caveats import (
    assume_numbers,
    check_bound_letters,
    check_habits,
    doubt_empirical_means,
)
from proofs_check.notation.meaning.elaboration import Elaboration
from proofs_check.notation.meaning.inference import Inference
from proofs_check.notation.meaning.members import doubt_members, entangled, flat_families
from proofs_check.notation.meaning.naming import Declarations, Naming
from proofs_check.notation.meaning.randomness import Randomness
from proofs_check.notation.meaning.samples import with_marginals
from proofs_check.notation.meaning.sorts import member_use
from proofs_check.notation.meaning.transposes import with_adjoints, with_transposes
from proofs_check.notation.meaning.walking import SUBSCRIPT, Use, use_of, walk
from proofs_check.notation.parser.scope import Scope

_DIMENSION, _IDENTITY = Op("dimension"), Op("identity")
_PHASES = ("theta", "omega", "phi", "xi", "t", "u", "x", "X")


@dataclass(frozen=True)
class Interpretation:
    """`terms` has one term for each form, or None for a hypothesis that only gives a sort or cannot be used."""

    claim: Claim
    terms: tuple[Term | None, ...]
    bases: Mapping[str, frozenset[str]]


def interpret(forms: Sequence[Term], scope: Scope, said: Declarations, statement: bool = True) -> Interpretation:
    """The first form is the conclusion, which need be no `statement`."""
    flat: dict[Term, str] = {}
    forms = forms if scope.lenient else [_without_flat_names(form, scope, flat, frozenset()) for form in forms]
    if words := {name: form for form, name in flat.items() if {(name, "word"), (name, "italic")} & scope.usage.letters}:
        forms = [substitute(form, words) for form in forms]
    if members := _members_in_words(forms, scope):
        forms = [substitute(form, members) for form in forms]
        flat |= {form: name for name, form in members.items()}
    for form in forms[1:]:
        match form:
            case Op("subset", (Var(name), Op("range", _))):
                said.integers.add(name)
    forms = with_adjoints(forms, scope) if scope.lenient else with_transposes(forms, scope) if statement else forms
    forms = [with_marginals(forms[0], scope), *forms[1:]] if scope.lenient else forms
    _refuse_imaginary(forms, scope)
    check_bound_letters(forms[0], forms[1:], scope)
    families = flat_families(flat)
    whole = entangled(families, forms[1:])
    doubt_empirical_means(forms, scope)
    if statement and not scope.lenient:
        doubt_members(families, flat, forms, scope)
        check_habits(forms, scope, said.large)
    declared_random = said.random | {name for group in said.independent for name in group if said.random}
    randomness = Randomness(forms, scope, declared_random, said.fixed)
    random = randomness.random | {name for group in said.independent for name in group}
    count, forms = len(forms), [*randomness.forms, *randomness.laws]
    inference = Inference(forms, scope, _declared_sorts(forms, said))
    if not inference.has_numbers_alone:
        inference.run()
    assume_numbers(inference)
    naming = Naming(inference.nodes, scope, said, flat, random, whole)
    builder = Elaboration(inference, naming)
    built = [builder.demand(forms[0], "statement", {}) if statement else builder.argument(forms[0], {})]
    scope.sorts, scope.misread = inference.sorts, scope.misfits[:]
    built += [builder.demand(form, "statement", {}) for form in forms[1:]]
    idle = [_only_gives_a_sort(term) or (builder.has_rectangles and _IDENTITY in subterms(term)) for term in built]
    terms = [None if at and idle[at] else term for at, term in enumerate(built)]
    given = [*(term for term in terms[1:] if term is not None), *builder.extra, *_dimension(builder)]
    claim = _claim(built[0], given, builder, random, _aliases(flat, builder, built))
    if randomness.levels:
        claim = replace(claim, random=tuple(name for name in claim.random if name not in randomness.levels))
    return Interpretation(claim, tuple(terms[:count]), {name: frozenset(bases) for name, bases in naming.bases.items()})


def _refuse_imaginary(forms: Sequence[Term], scope: Scope) -> None:
    r"""The `i` of `e^{i \theta}`, if it stands in such exponents alone."""
    if "i" not in scope.places or scope.knows("i"):
        return
    free = [node for node, bound in walk(forms) if "i" not in bound]
    exponents = [children(node)[-1] for node in free if is_op(node, "exp") or children(node)[:1] == (Op("e"),)]
    products = [node for exponent in exponents for node in subterms(exponent) if is_op(node, "*")]
    phased = any(
        is_op(node, "pi") or letter(head_name(node)) in _PHASES for each in products for node in subterms(each)
    )
    factors = sum(part in (Var("i"), Op("neg", (Var("i"),))) for node in products for part in children(node))
    if phased and 0 < factors == free.count(Var("i")):
        mend = "complex numbers are not supported" + "; if it is an integer, add --int i" * (not scope.lenient)
        raise MisusedName(f"`i` may be the imaginary unit, and {mend}", "i")


def _without_flat_names(form: Term, scope: Scope, flat: dict[Term, str], bound: frozenset[str]) -> Term:
    """The form with its flat names moved to `flat`. One that a flag declares stands for itself."""
    inner = bound | {form.variable} if isinstance(form, Bind) else bound
    form = map_children(form, lambda child: _without_flat_names(child, scope, flat, inner))
    if not (isinstance(form, Op) and form.name[0] == "="):
        return form
    name, meant = form.name[1:], form.args[0]
    if name in scope.declared and not mentioned(meant) & bound:
        return Var(name)
    flat.setdefault(meant, name)
    return meant


def _members_in_words(forms: Sequence[Term], scope: Scope) -> dict[str, Term]:
    r"""The `w_1` of a plain hypothesis, where LaTeX has the family `w_t`."""
    words = [name for name, style in scope.usage.letters if style == "word" and "_" in name and not scope.knows(name)]
    families = {head_name(node) for node, _ in walk(forms) if is_op(node, f"@{SUBSCRIPT}")} if words else set()
    members: dict[str, Term] = {}
    for word in sorted(words):
        base, _, index = word.rpartition("_")
        if base in families and (index.isdigit() or len(index) == 1):
            members[word] = marked(Var(base), SUBSCRIPT, [rational(int(index)) if index.isdigit() else Var(index)])
    return members


def _declared_sorts(forms: Sequence[Term], said: Declarations) -> dict[Use, str]:
    if not (said.sets or said.events or said.vectors or said.matrices or said.integers):
        return {}
    uses = {use for node, _ in walk(forms) if (use := use_of(node))}
    uses |= {(node.variable, "") for node, _ in walk(forms) if isinstance(node, Bind)}
    sorts: dict[Use, str] = {}
    for use in sorted(uses):
        name, template = use
        stem, _, subscript = name.rpartition("_")
        for sort, names in (
            ("set", said.sets),
            ("event", said.events),
            ("vector", said.vectors),
            ("matrix", said.matrices),
        ):
            # Beside the whole vector, a subscript may pick a coordinate.
            part = template[:1] == "_" and ((name, "") in uses or (template != SUBSCRIPT and (name, SUBSCRIPT) in uses))
            part = part or (template[:1] == "_" and (name, template.removeprefix(SUBSCRIPT)) in uses)
            if name not in names and not (stem in names and (subscript.isdigit() or len(subscript) == 1)):
                continue
            if sorts.get(use) == "set" and sort in ("vector", "matrix"):
                sorts[member_use(use)] = sort
            elif use in sorts:
                raise InputError(f"{name} is declared both a {sorts[use]} and a {sort}; keep one")
            elif not (part and sort in ("vector", "matrix")):
                sorts[use] = sort
        if name in said.integers and not template:
            sorts.setdefault(use, "number")
    return sorts


def _only_gives_a_sort(hypothesis: Term) -> bool:
    return is_op(hypothesis, "in") and is_op(children(hypothesis)[1], "vectors", "matrices")


def _dimension(builder: Elaboration) -> list[Term]:
    """What the claim says of the one dimension of its vectors."""
    scope, lengths = builder.scope, list(builder.dimensions)
    if (len(lengths) > 1 and not scope.lenient) or (INFINITY in lengths and not scope.lenient):
        raise InputError("the vectors and matrices of a claim have one dimension; give them all the same, or none")
    if scope.lenient and not lengths:
        domains = [bound.get(index.name) if isinstance(index, Var) else None for index, bound in builder.coordinates]
        ends = {children(domain) for domain in domains if domain is not None and is_op(domain, "range")}
        if (
            len(ends) == 1
            and (end := ends.pop())[0] == ONE
            and isinstance(end[1], Var)
            and end[1].name not in builder.naming.binders
        ):
            scope.assume(f"the vectors have {scope.spellings.get(end[1].name, end[1].name)} coordinates")
            lengths = [end[1]]
    if len({*lengths, *builder.sizes}) > 1:
        scope.guess("vectors of several dimensions are padded to one")
        scope.assume("the vectors and matrices all have one size")
        return []
    if lengths and scope.lenient and "matrix" in builder.naming.sorts.values():
        scope.assume("the vectors and matrices all have one size")
    if len(lengths) != 1 or lengths == [INFINITY]:
        return []
    builder.naming.integers.update(name for name in free_variables(lengths[0]) if lengths[0] == Var(name))
    return [Compare((_DIMENSION, lengths[0]), ("==",))]


def _aliases(flat: Mapping[Term, str], builder: Elaboration, built: Sequence[Term]) -> dict[str, Term]:
    """The numbers that have a flat name and kept their structure."""
    if not flat:
        return {}
    present = {node for term in built for node in subterms(term)}
    free = {node for node, bound in builder.inference.nodes if node in flat and not mentioned(node) & bound.keys()}
    aliases: dict[str, Term] = {}
    for form in (form for form in flat if form in free):
        term, sort = builder.build(form, {})
        if sort == "number" and term in present and not isinstance(term, Var | Entry):
            aliases[flat[form]] = term
    return aliases


def _claim(
    conclusion: Term, given: Sequence[Term], builder: Elaboration, random: Collection[str], aliases: Mapping[str, Term]
) -> Claim:
    naming, scope, said = builder.naming, builder.scope, builder.naming.said
    nodes = list(walk([conclusion, *given]))
    called = {node.name for node, _ in nodes if isinstance(node, Call)}
    present = called | {node.name for node, bound in nodes if isinstance(node, Var | Entry) and node.name not in bound}

    def having(sort: str) -> tuple[str, ...]:
        return tuple(sorted(name for name in present if sort in (naming.sorts.get(name), naming.members.get(name))))

    def derived(bases: Iterable[str]) -> tuple[str, ...]:
        wanted = set(bases)
        return tuple(sorted(name for name in present if wanted & {name, *naming.bases.get(name, ()), _family(name)}))

    def members(group: Collection[str]) -> tuple[str, ...]:
        """Not what only depends on them, as `g_X_Y` does."""
        return tuple(name for name in derived(group) if name in group or letter(name) in map(letter, group))

    standard = sorted(naming.standard & present)
    spellings = {name: scope.spellings.get(f"{name}#") or scope.spellings.get(name, "") for name in sorted(present)}
    spellings |= {node.variable: scope.spellings.get(node.variable, "") for node, _ in nodes if isinstance(node, Bind)}
    if scope.guesses and not scope.lenient:
        standard.append(name := scope.name("guess", "guess"))
        spellings[name] = next(iter(scope.guesses))
    averaged = any(is_op(node, "expect", "prob", "variance", "covariance", "distributed") for node, _ in nodes)
    return Claim(
        conclusion,
        tuple(given),
        integers=tuple(sorted(naming.integers & present)),
        functions=tuple((name, said.directions.get(name, "")) for name in sorted(called)),
        random=tuple(name for name in derived(random) if naming.sorts.get(name) != "event")
        if averaged or said.random
        else (),
        events=having("event"),
        vectors=having("vector"),
        matrices=having("matrix"),
        sets=having("set"),
        independent=tuple(group for names in said.independent if (group := members(names))),
        large=tuple(sorted(said.large & (present | naming.varying))),
        standard=tuple(standard),
        spellings=tuple((name, shown) for name, shown in spellings.items() if shown and shown != name),
        aliases=tuple(aliases.items()),
        assumes=tuple(scope.assumes),
        warnings=tuple(scope.warnings),
    )


def _family(name: str) -> str:
    """The family of a flat name such as `X_1`."""
    stem, _, subscript = name.rpartition("_")
    return stem if stem and (subscript.isdigit() or len(subscript) == 1) else name
