"""How far a statement is from failing, as a term. The tightest case of a search is the one with the least slack."""

from proofs_check.kernel.terms import Bind, Compare, Op, Term


def slack(statement: Term) -> Term | None:
    """The greater side less the smaller, through `and`, `or`, `all` and `any`; None if there is no inequality."""
    match statement:
        case Compare():
            gaps = [
                Op("-", link.sides[::-1] if link.relations[0] in ("<", "<=") else link.sides)
                for link in statement.links()
                if link.relations[0] not in ("==", "!=")
            ]
            return Op("min", tuple(gaps)) if gaps else None
        case Op("not", (inner,)):
            return None if (gap := slack(inner)) is None else Op("neg", (gap,))
        case Op("and" | "or" as name, args):
            slacks = [(arg, slack(arg)) for arg in args]
            measured = tuple(gap for _, gap in slacks if gap is not None)
            whole: Term = Op("min" if name == "and" else "max", measured)
            # A case that holds by an alternative with no slack of its own is not tight.
            for alternative in (arg for arg, gap in slacks if gap is None and name == "or"):
                whole = Op("if", (alternative, Op("inf"), whole))
            return whole if measured else None
        case Op("if", (condition, yes, no)):
            branches = [slack(yes), slack(no)]
            return Op("if", (condition, *(gap or Op("inf") for gap in branches))) if any(branches) else None
        case Bind(kind, variable, domain, body, condition) if (gap := slack(body)) is not None:
            return Bind("min" if kind == "all" else "max", variable, domain, gap, condition)
    return None


def finite_slack(statement: Term) -> Term | None:
    """The same where that is finite. An outermost `all` leaves out the members that are not tight, which is quicker."""
    gap = slack(statement)
    while True:
        match gap:
            case Bind("min", variable, domain, Op("if", (alternative, Op("inf"), rest)), condition):
                tight = Op("not", (alternative,))
                gap = Bind("min", variable, domain, rest, tight if condition is None else Op("and", (condition, tight)))
            case _:
                return gap
