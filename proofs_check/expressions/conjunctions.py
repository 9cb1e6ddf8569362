"""Taking a statement apart at each `and`, and each chain into its links."""

from proofs_check.kernel.terms import Compare, Op, Term


def conjuncts(*statements: Term) -> list[Term]:
    """The statements, split at each `and`, from left to right. A chain stays whole."""
    found = []
    for statement in statements:
        found += conjuncts(*statement.args) if isinstance(statement, Op) and statement.name == "and" else [statement]
    return found


def links(*statements: Term) -> list[Term]:
    """The conjuncts, with each chain replaced by its links: `a < b < c and p` gives `a < b`, `b < c` and `p`."""
    return [link for part in conjuncts(*statements) for link in (part.links() if isinstance(part, Compare) else [part])]
