"""A fact as terms, and which of its variables may take other values. Proofs trust this module."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from exactwidth.review.arguing import forms
from exactwidth.review.arguing.grounds import Property
from exactwidth.review.arguing.matching import Atom, names
from proofs_check.api.terms import links, size
from proofs_check.kernel.terms import Bind, Claim, Compare, Op, Term, Var, children, free_variables, subterms


@dataclass(frozen=True)
class Known:
    """A fact as terms: `statement` holds for all values of the `general` names that meet the `guards`.

    The guards of a `lemma` are its hypotheses. Those that an instance leaves as they are, it assumes and says so.
    """

    source: int | None
    statement: Term | Property
    general: frozenset[str] = frozenset()
    guards: tuple[Term, ...] = ()
    defines: bool = False
    cited: bool = False
    lemma: bool = False
    particular: bool = False
    #: Conditions in LaTeX that could not be read, and are taken for granted.
    granted: tuple[str, ...] = ()
    standing: bool = False
    described: tuple[str, ...] = ()
    #: Whether the text has shown it, and not supposed it.
    derived: bool = False
    #: Whether the link says that it chooses a value for what the fact leaves free, as in "optimising over".
    adjustable: bool = False

    def singles(self) -> Iterator[Known]:
        """One fact for each link, with its leading quantifiers as general variables."""
        if isinstance(self.statement, Property):
            yield self
            return
        for link in links(self.statement):
            general, guards = self.general, self.guards
            if isinstance(link, Bind) and link.kind == "all" and link.variable not in names(*guards):
                guards += (Op("in", (Var(link.variable), link.domain)), *([link.condition] if link.condition else []))
                yield from replace(
                    self, statement=link.body, general=general | {link.variable}, guards=guards
                ).singles()
                continue
            defines = self.defines and isinstance(link, Compare) and link.relations == ("==",)
            if defines and not self.particular:
                general |= forms.parameters_of(*children(link))
            # A range says nothing of a statement in which its variable is not free.
            guards = tuple(each for each in guards if names(each) & general & names(link) or not names(each) & general)
            yield replace(self, statement=link, general=general, guards=guards, defines=defines)

    def unquantified(self, goal: Term, plain: Sequence[Term], sorts: Claim) -> tuple[set[str], set[str]]:
        """The free variables that may follow a bound one, and those that may take any value.

        The first are indices, and what the link sums, averages or maximises over by name. The others are the
        arguments in a formula for a function, and what the link chooses. `plain` are the facts with no conditions.
        """
        statement = self.statement
        if self.particular or self.defines or isinstance(statement, Property):
            return set(), set()
        sides = children(statement) if isinstance(statement, Compare) else ()
        if forms.is_equation(statement) and isinstance(sides[0], Atom) and not names(sides[1]):
            return set(), set()  # `x_i = 0` is nearly always one case.
        bound = {part.variable for part in subterms(goal) if isinstance(part, Bind)}
        indices = forms.free_indices(statement, sorts)
        # Where the link has a t of its own, a line about t is about that one, unless it steps from one t to the next.
        meant = (
            set() if self.standing else names(goal) - bound - (forms.steps(statement).keys() if self.derived else set())
        )
        loose, roaming = (indices - meant) | (bound & names(statement)), set[str]()
        if forms.is_equation(statement):
            roaming = forms.parameters_of(*sides) - set(sorts.integers) if size(sides[1]) > 3 else roaming
        elif self.adjustable:
            uses = Counter(part.name for part in subterms(statement) if isinstance(part, Var))
            roaming = (
                {name for name in free_variables(statement) if uses[name] > 1}
                - names(goal)
                - indices
                - {*sorts.integers, *sorts.random}
            )
        pinned = (side for each in plain if forms.is_equation(each) for side in children(each))
        barred = self.general | {side.name for side in (*pinned, *children(statement)) if isinstance(side, Var)}
        return loose - roaming - barred, roaming - barred
