"""Writing a proof as the JSON that docs/certificates.md specifies."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from proofs_check.kernel import rules
from proofs_check.kernel.certificates import FACTS, FORMAT
from proofs_check.kernel.polynomials import Poly, lift, number_text
from proofs_check.kernel.signs import SYMBOL
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Num, Op, Term, Var
from proofs_check.prover.engine import writer


def certificate(
    claim: Claim, entries: Sequence[writer.Entry], steps: Sequence[rules.Step]
) -> tuple[dict[str, Any], set[int]]:
    """Without the lemmas that the main proof does not reach; and the numbers of those that rest on the solver."""
    used = set(_lemmas_used(steps))
    for number in reversed(range(len(entries))):
        if number in used:
            used.update(_lemmas_used(entries[number].steps))
    kept = sorted(used - {rules.ITSELF})
    table = _Table({rules.ITSELF: rules.ITSELF} | {old: new for new, old in enumerate(kept)})
    lemmas = [
        [
            [entry.method, table.write(["term"], entry.subjects)],
            table.write(FACTS, entry.lemma.hypotheses),
            table.write(FACTS, entry.lemma.conclusions),
            table.write(["term"], [] if entry.lemma.measure is None else [entry.lemma.measure]),
            table.write("steps", entry.steps),
        ]
        for entry in (entries[number] for number in kept)
    ]
    stated = [
        _formula(claim.conclusion),
        [*map(_formula, claim.given)],
        [*claim.integers],
        [*map(list, claim.functions)],
    ]
    main = table.write("steps", steps)
    data = {"kind": "proof", "format": FORMAT, "claim": stated, "terms": table.rows, "lemmas": lemmas, "steps": main}
    return data, {new for new, old in enumerate(kept) if entries[old].granted}


def _lemmas_used(steps: Sequence[rules.Step]) -> Iterator[int]:
    for name, *args in steps:
        if name in ("use", "monotone"):
            yield args[0]
        elif name in ("contradict", "generalise"):
            yield from _lemmas_used(args[-1])


class _Table:
    def __init__(self, lemma_numbers: dict[int, int]) -> None:
        self.lemma_numbers = lemma_numbers
        self.rows: list[Any] = []
        self.numbers: dict[Poly, int] = {}

    def write(self, shape: object, value: Any) -> Any:
        match shape:
            case list([member]):
                return [self.write(member, item) for item in value]
            case tuple(members):
                return [self.write(member, item) for member, item in zip(members, value, strict=True)]
            case "term":
                return self._term(value)
            case "sign":
                return SYMBOL[value]
            case "number":
                return number_text(value)
            case "lemma":
                return self.lemma_numbers[value]
            case "steps":
                return [[name, *self.write(rules.SIGNATURES[name], args)] for name, *args in value]
        return value

    def _term(self, p: Poly) -> int:
        if p not in self.numbers:
            if factor := p.only_atom:
                row = [
                    factor.kind,
                    self.write(["term"], factor.args),
                    factor.name,
                    [_formula(factor.body)] if factor.body else [],
                ]
            else:
                row = ["+", *([number_text(c), [[self._term(lift(a)), number_text(e)] for a, e in m]] for m, c in p)]
            self.numbers[p] = len(self.rows)
            self.rows.append(row)
        return self.numbers[p]


def _formula(term: Term) -> list[Any]:
    match term:
        case Num(value):
            return ["num", number_text(value)]
        case Var(name):
            return ["var", name]
        case Op(name, args) | Call(name, args):
            return ["op" if isinstance(term, Op) else "call", name, [*map(_formula, args)]]
        case Entry(name, index):
            return ["entry", name, _formula(index)]
        case Compare(sides, relations):
            return ["compare", [*map(_formula, sides)], [*relations]]
        case Bind(kind, variable, domain, body, condition):
            return [
                "bind",
                kind,
                variable,
                _formula(domain),
                _formula(body),
                [_formula(condition)] if condition else [],
            ]
