"""The instances of a link's facts that bear on it. Proofs trust this module.

A variable of a fact takes another value only if the text quantifies it, or it is a parameter of a definition. An index
that the text leaves free is also taken through the range of a sum, and the proof then says that it assumes so.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from exactwidth.review.arguing import forms, reaching
from exactwidth.review.arguing.grounds import Ground, Property
from exactwidth.review.arguing.known import Known
from exactwidth.review.arguing.matching import (
    Atom,
    Binders,
    Binding,
    atoms,
    instantiate,
    is_family,
    match,
    names,
    occurrences,
    same,
    same_statement,
    throughout,
)
from exactwidth.review.arguing.side_conditions import excludes_zero, is_whole, whole_variables
from exactwidth.review.arguing.unfolding import Rewriting, Unfolding
from exactwidth.review.symbols import AVERAGES, ORDERS, POINT_NAMES
from proofs_check.api.terms import ONE, ZERO, SortError, all_of, links, member_sort, needs, negation, size, sort_of
from proofs_check.kernel.terms import Bind, Claim, Compare, Num, Op, Term, Var, children, subterms

_ROUNDS = 3
#: Of lines with the link's own unknowns alone, and by the last round of others.
_MOST_LINES = 6
#: Each further unknown puts a line back by so many places.
_FOREIGN_PLACES = 2
_MOST_DEFINITIONS = 14
_INSTANCES_OF_A_FACT = 6
_LARGEST_UNFOLDING = 150


@dataclass
class Gathered:
    """`restated` is the fact that says just what the link says. It is no ground."""

    grounds: list[Ground] = field(default_factory=list)
    restated: int | None = None


def gather(goal: Term, facts: Sequence[Known], sorts: Claim, show: Callable[[Term], str]) -> Gathered:
    """Facts come nearest first, and so do their instances within each round of symbols that they bring in."""
    singles = [single for fact in facts for single in fact.singles()]
    gatherer = _Gatherer(goal, singles, sorts, show)
    for round_ in range(_ROUNDS):
        gatherer.extend(singles, round_)
    for membership in () if forms.is_equation(goal) else reaching.memberships(gatherer.pool):
        if negation(membership) not in gatherer.plain:
            gatherer.add(Ground(membership, "line", assumes=(show(membership),)))
    return gatherer.found


class _Gatherer:
    def __init__(self, goal: Term, facts: Sequence[Known], sorts: Claim, show: Callable[[Term], str]) -> None:
        self.goal, self.sorts, self.show, self.found = goal, sorts, show, Gathered()
        self.pool: list[tuple[Term, Binders]] = []
        self.fresh: list[Term] = [goal]
        self.own = {part for part in subterms(goal) if isinstance(part, Atom)}
        self.bound = {part.variable for part in subterms(goal) if isinstance(part, Bind)}
        self.meanings = Counter(
            getattr(each.statement.sides[0], "name", "")
            for each in facts
            if each.defines and isinstance(each.statement, Compare)
        )
        plain = [(x.statement, x.derived) for x in facts if not x.guards and not isinstance(x.statement, Property)]
        self.plain, self.supposed = [each for each, _ in plain], [each for each, derived in plain if not derived]

    def count(self, kind: str) -> int:
        return sum(ground.kind == kind for ground in self.found.grounds)

    def extend(self, facts: Sequence[Known], round_: int) -> None:
        if round_ == 1:  # A fact may speak of what the link has only once its names are written out.
            rules = [each.content for each in self.found.grounds if each.kind == "definition"]
            unfolded = Unfolding([each for each in rules if isinstance(each, Rewriting) and type(each.old) is Var])
            self.fresh += [written] if (written := unfolded(self.goal)) != self.goal else []
        if not self.fresh:
            return
        self.pool = list(dict.fromkeys([*self.pool, *(each for term in self.fresh for each in occurrences(term))]))
        news, self.fresh = names(*self.fresh), []
        self.atoms = {part for part, _ in self.pool if isinstance(part, Atom)}
        self.names = {atom.name for atom in self.atoms}
        self.by_head: dict[tuple[type, str], list[tuple[Term, Binders]]] = {}
        for pair in self.pool:
            self.by_head.setdefault(forms.head_of(pair[0]), []).append(pair)
        lines: list[tuple[tuple[bool, int], Ground, Term]] = []
        for fact in facts:
            if isinstance(fact.statement, Property):
                if self.names & set(fact.statement.names):
                    self.add(Ground(fact.statement, "range", fact.source))
                continue
            if round_ and news.isdisjoint(names(fact.statement)):
                continue
            found = list(islice(self.instances(fact, fact.statement), 2 * _INSTANCES_OF_A_FACT))
            native = [pair for pair in found if pair[0].kind != "line" or not self.foreign(pair[1])]
            for ground, term in (native or found)[:_INSTANCES_OF_A_FACT]:
                if ground.kind == "line":
                    if not (foreign := len(self.foreign(term))) or round_ < _ROUNDS - 1:
                        rank = not fact.cited, (fact.source or 0) + _FOREIGN_PLACES * min(foreign, 3)
                        lines.append((rank, replace(ground, cited=fact.cited, native=self.is_native(term)), term))
                elif ground.kind == "range" or self.count("definition") < _MOST_DEFINITIONS:
                    self.add(ground, term if ground.kind == "definition" else None)
        for _, ground, term in sorted(lines, key=lambda line: line[0]):
            alike = [each for each in self.found.grounds if each.kind == "line" and each.native == ground.native]
            if len(alike) < _MOST_LINES + (0 if ground.native else round_ - 2):
                self.add(ground, term)

    def has(self, term: Term) -> bool:
        return any(same(term, other) for other, _ in self.by_head.get(forms.head_of(term), ()))

    def foreign(self, term: Term) -> set[Atom]:
        return {atom for atom, _ in atoms(term) if atom not in self.atoms and not reaching.is_step(atom, self.names)}

    def is_native(self, term: Term) -> bool:
        return all(atom in self.own or reaching.is_step(atom, names(self.goal)) for atom, _ in atoms(term))

    def add(self, ground: Ground, brings: Term | None = None) -> None:
        """Of two opposite ranges, such as `x <= b` and `x >= b`, the later to come is of another case."""
        opposite = forms.turned(ground.content) if ground.kind == "range" else None
        if all(other.content not in (ground.content, opposite) for other in self.found.grounds):
            self.found.grounds.append(ground)
            self.fresh += [] if brings is None else [brings]

    def instances(self, fact: Known, statement: Term) -> Iterator[tuple[Ground, Term]]:
        """Each with the term whose symbols it brings in."""
        own = names(statement)
        if not (own - fact.general) & self.names and not (fact.general and (fact.cited or own & self.names)):
            return
        foreign = {name for name in own.intersection(self.sorts.standard) if name.startswith("term")} - self.names
        if self.is_idle_membership(statement) or (foreign and not fact.defines):  # It would only be noise.
            return
        if forms.is_asymptotic(statement) and not forms.is_asymptotic(self.goal):
            return
        if not fact.defines and same_statement(statement, self.goal):
            self.found.restated = fact.source if self.found.restated is None else self.found.restated
            return
        loose, roaming = fact.unquantified(self.goal, self.plain, self.sorts)
        ranges = [each for each in self.plain if each != statement and forms.confined_variable(each) in loose | roaming]
        ranges += [each for each in self.supposed if fact.adjustable and names(each) & roaming and each not in ranges]
        fact = replace(fact, guards=(*fact.guards, *ranges), general=fact.general | roaming)
        if optimised := reaching.optimised(fact, statement, self.goal, self.has):
            variable, bound, rest = optimised
            notes = (f"{self.show(statement)} for every {self.show(Var(variable))}",) * (variable in roaming)
            if (conditions := self.conditions(replace(fact, guards=rest), {}, (), ranges)) and not conditions[0]:
                yield Ground(bound, "line", fact.source, conditions[1] + notes), bound
        seen: list[Term] = []
        for binding, binders in self.bindings(fact, statement, loose):
            instance = instantiate(statement, binding)
            if instance is None or instance in seen or not self.is_admissible(fact, statement, binding, binders):
                continue
            seen.append(instance)
            fixed = frozenset(names(statement, *fact.guards) - binding.keys())
            if fixed & {binder.variable for binder in binders} & names(*binding.values()):
                continue  # One name would stand for a fixed quantity and for a bound variable.
            binders = tuple(binder for binder in binders if binder.variable not in fixed)
            moved = {x for x in (loose | roaming) & binding.keys() if binding[x] != Var(x) or x in self.bound}
            notes = tuple(f"{self.show(statement)} for every {self.show(Var(x))}" for x in sorted(moved))
            since = [each for each in self.plain if reaching.is_run(binders) and reaching.limits(each, binding)]
            if conditions := self.conditions(replace(fact, guards=(*fact.guards, *since)), binding, binders, ranges):
                obligations, assumes = conditions
                found = self.ground(fact, instance, obligations, fixed, binders, is_moved=bool(binding))
                yield from [(replace(found[0], assumes=assumes + notes), found[1])] if found else ()

    def ground(
        self,
        fact: Known,
        instance: Term,
        obligations: list[Term],
        fixed: frozenset[str],
        binders: Binders,
        is_moved: bool,
    ) -> tuple[Ground, Term] | None:
        """The instance as a rewriting, or else as a statement under its obligations, with the term that it brings."""
        is_run, defined = reaching.is_run(binders), getattr(children(instance)[0], "name", "") if fact.defines else ""
        # To write a function that has one definition is to suppose that its arguments are in its domain.
        presupposed = fact.defines and is_moved and self.meanings[defined] == 1
        presupposed &= not any(map(forms.is_equation, obligations))  # That would pick one case.
        if (presupposed or not obligations) and not is_run and (rule := self.rewriting(fact, instance, fixed, binders)):
            rule = replace(rule, needs=tuple(throughout(each, binders, self.sorts) for each in links(*obligations)))
            return Ground(rule, "definition" if fact.defines else "line", fact.source), forms.inside(rule.new, binders)
        if fact.defines and not obligations and not is_run and self.is_idle(instance):
            return None
        # A hypothesis is taken to have a value. At values that the author never wrote, that must be shown.
        assert not isinstance(fact.statement, Property)
        written = {need for each in (self.goal, fact.statement, *fact.guards) for need in needs(each)}
        obligations = [*(x for each in (*obligations, instance) for x in needs(each) if x not in written), *obligations]
        guarded = Op("or", (negation(all_of(obligations)), instance)) if obligations else instance
        whole = throughout(guarded, binders, self.sorts)
        is_cheap = forms.is_range(whole) or (not fact.derived and forms.is_slight(whole) and self.is_native(whole))
        return Ground(whole, "range" if is_cheap else "line", fact.source), whole

    def bindings(self, fact: Known, statement: Term, loose: set[str]) -> Iterator[tuple[Binding, Binders]]:
        general = (fact.general | loose) & names(statement)
        sides = children(statement) if isinstance(statement, Compare) else ()
        if general:
            yield from reaching.runs(statement, general, self.goal, self.plain)
            parts = [
                part for part, binders in occurrences(statement) if not binders and not isinstance(part, Var | Num)
            ]
            patterns = sides[:1] if fact.defines else sorted(parts, key=lambda part: -len(names(part) & general))
            partial: list[tuple[Binding, Binders]] = []
            for pattern in patterns:
                if not names(pattern) & general or not forms.is_telling(
                    pattern, general, pattern in sides or pattern is statement
                ):
                    continue
                for term, binders in self.pool:
                    if type(term) is not type(pattern) or not (binding := match(pattern, term, general)):
                        continue
                    if reaching.is_run(binders) and forms.steps(statement):
                        continue
                    if any(map(is_family, binding.values())) and (
                        pattern not in sides or term not in subterms(self.goal)
                    ):
                        continue  # So loose a pattern tells only as a whole side, and in the link itself.
                    bound = {Var(binder.variable) for binder in binders}
                    if any(name in loose and value not in bound for name, value in binding.items()):
                        continue
                    if binding.keys() >= general - loose or fact.defines:
                        yield binding, binders
                    elif (binding, binders) not in partial:
                        partial.append((binding, binders))
            yield from forms.combined(partial[:8], general - loose)
            if not fact.defines and any(isinstance(part, Bind) for part in subterms(statement)):
                yield from reaching.namesakes(loose, self.goal)
            if fact.defines and len(sides) == 2:  # A definition is also used from right to left.
                for term, binders in self.pool:
                    if size(sides[1]) > 3 and (binding := match(sides[1], term, general)):
                        yield binding, binders
        free = {part for part, binders in self.pool if isinstance(part, Atom) and not forms.depends_on(part, binders)}
        shared = [atom for atom, _ in atoms(statement) if atom in free]
        compound = any(self.has(side) for side in sides if names(side))
        if (
            compound
            or (shared and forms.is_range(statement))
            or forms.is_value_of(statement, names(self.goal))
            or any(not forms.is_index(atom, statement) for atom in shared)
        ):
            yield {}, ()

    def is_admissible(self, fact: Known, statement: Term, binding: Binding, binders: Binders) -> bool:
        """Whether each value is of its variable's sort, whole if that is, and fixed if an expectation needs it so."""
        sorts = self.sorts
        averaged = names(*(x for x in subterms(statement) if isinstance(x, Op) and x.name in AVERAGES))
        integers = {*sorts.integers, *whole_variables(binders)}
        try:
            bound = {binder.variable: member_sort(binder.domain, sorts) for binder in binders}
            domains = {g.args[0]: g.args[1] for g in fact.guards if isinstance(g, Op) and g.name == "in"}
            for name, value in binding.items():
                if isinstance(value, Bind) and is_family(value):
                    bound, value = {**bound, value.variable: "number"}, value.body
                    if sort_of(value, sorts, bound) != sort_of(Var(name), sorts) or name in (
                        *sorts.integers,
                        *fact.described,
                    ):
                        return False
                domain = domains.get(Var(name))
                wanted = sort_of(Var(name), sorts) if domain is None else member_sort(domain, sorts)
                whole = name in sorts.integers or (isinstance(domain, Op) and domain.name in ("range", "integers"))
                computed = not forms.is_index(Var(name), statement)
                if (computed and sort_of(value, sorts, bound) != wanted) or (
                    whole and computed and not is_whole(value, integers)
                ):
                    return False
                if whole and (domain is not None or not names(value)) and not is_whole(value, integers):
                    return False
                if name in averaged and value != Var(name) and (names(value) - bound.keys()) & set(sorts.random):
                    return False
        except SortError:
            return False
        return True

    def conditions(
        self, fact: Known, binding: Binding, binders: Binders, ranges: Sequence[Term]
    ) -> tuple[list[Term], tuple[str, ...]] | None:
        """The guards that the proof must establish, and in words those that it takes for granted.

        The `ranges` among them are facts, and so need no proof for the variable that they speak of.
        """
        obligations, assumes = [], [*fact.granted]
        for guard in fact.guards:
            if (instance := instantiate(guard, binding)) is None:
                return None
            is_bound = any(binder.variable in names(instance) for binder in binders)
            if (guard in ranges and instance == guard and not is_bound) or forms.is_within(instance, binders):
                continue
            if isinstance(guard, Op) and guard.name == "in" and not forms.is_listed(guard.args[1]):
                domain = guard.args[1]
                counted = any(children(instance)[0] == Var(name) for name in whole_variables(binders))
                if negation(instance) in self.plain or (counted and isinstance(domain, Atom)):
                    return None
                if names(guard.args[0]).intersection(POINT_NAMES) and not isinstance(children(instance)[0], Atom):
                    return None  # A slip could put any combination of points there.
                assumes += [] if isinstance(domain, Op) and not domain.args else [self.show(instance)]
            elif (instance == guard and (fact.lemma or self.is_index_range(guard))) or (
                fact.lemma and excludes_zero(instance)
            ):
                assumes.append(self.show(instance))
            else:
                obligations.append(instance)
        if fact.lemma:
            assumes.append("the hypotheses of the cited statement hold here")
        return obligations, tuple(assumes)

    def is_index_range(self, guard: Term) -> bool:
        """Such as `1 <= t <= T`. A free index is taken to be within the range of its family."""
        sides = children(guard) if isinstance(guard, Compare) else ()
        if len(sides) == 2 and isinstance(guard, Compare) and guard.relations == (">=",) and sides[1] in (ZERO, ONE):
            sides = (sides[1], *sides)
        return len(sides) == 3 and isinstance(sides[1], Var) and sides[1].name in self.sorts.integers

    def rewriting(self, fact: Known, instance: Term, fixed: frozenset[str], binders: Binders) -> Rewriting | None:
        """An equation is used to replace a name or an aggregate, unless another already replaces that."""
        if not (isinstance(instance, Compare) and instance.relations == ("==",)):
            return None
        if any(isinstance(part, Op) and part.name in ORDERS for part in subterms(instance)):
            return None  # Two terms of one order need not be equal.
        rules = [ground.content for ground in self.found.grounds if isinstance(ground.content, Rewriting)]
        ways = [instance.sides] if fact.defines else [instance.sides, instance.sides[::-1]]
        if all(map(self.has, instance.sides)):
            ways.sort(key=lambda way: -size(way[0]))
        for old, new in ways:
            if not fact.defines and Op("infinity") in subterms(new):
                continue
            if not names(new).intersection(each.variable for each in binders) <= names(old):
                continue  # A bound variable would leave its binder.
            rule = Rewriting(old, new, fixed, throughout(instance, binders, self.sorts))
            if rule in rules:
                return rule
            plain = isinstance(old, Num) or (isinstance(old, Op) and old.name in forms.ARITHMETIC and not fact.defines)
            if plain or not names(old) or size(new) > _LARGEST_UNFOLDING or any(same(old, x) for x in subterms(new)):
                continue
            taken = any(same(other.old, old) or (same(other.old, new) and same(other.new, old)) for other in rules)
            if not taken and self.has(old) and not self.recedes(old, new) and not self.only_in(instance, old):
                return rule
        return None

    def only_in(self, equation: Term, side: Term) -> bool:
        """Whether the equation is a line already and nothing else has this side, which it would rewrite away."""
        stated = [each.statement for each in self.found.grounds if each.statement]
        others = (part for term in (self.goal, *stated) if term != equation for part in subterms(term))
        is_line = any(ground.content == equation for ground in self.found.grounds)
        return is_line and not any(same(side, part) for part in others)

    def recedes(self, old: Term, new: Term) -> bool:
        """Whether a recurrence would go back to a member that nothing speaks of, and that may not exist."""
        earlier = [atom for atom, _ in atoms(new) if isinstance(old, Atom) and atom.name == old.name]
        return any(atom not in self.atoms and forms.goes_back(atom) for atom in earlier)

    def is_idle_membership(self, statement: Term) -> bool:
        """Whether it names a set that nothing else speaks of, or a law of which nothing is known."""
        if not (isinstance(statement, Op) and statement.name in ("in", "subset", "distributed")):
            return False
        whole = statement.args[1]
        if statement.name == "subset":
            return not self.atoms.issuperset(atom for atom, _ in atoms(statement))
        if statement.name == "distributed":
            return isinstance(whole, Op) and whole.name in ("law", "vector_law")
        return (isinstance(whole, Atom) and whole not in self.atoms) or Op("listed", (Op("infinity"),)) in subterms(
            whole
        )

    def is_idle(self, definition: Term) -> bool:
        """A definition says nothing about the rest, unless what it defines or all of its body is there."""
        defined, body = children(definition)
        present = self.has(defined) or self.has(body)
        present |= forms.is_value_of(definition, names(self.goal))
        return not present or self.recedes(defined, body)
