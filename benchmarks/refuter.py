"""How soon the refuter finds a witness when a true claim is nudged.

    python benchmarks/refuter.py [--nudges 300] [--seed 0] [FILE.jsonl ...]

Each nudge changes one constant, one side or one strictness of a true claim, by between 10^-1 and 10^-12. Nobody knows
beforehand which nudges are false, so the prover is asked too: a nudge that neither decides may be a miss.
"""

import argparse
import json
import random
import statistics
import time
from collections import Counter
from fractions import Fraction
from pathlib import Path

from proofs_check.deadline import Deadline
from proofs_check.kernel.terms import Claim, Compare, Entry, Num, Op, children, map_children, rational
from proofs_check.notation import read_claim, reading
from proofs_check.prover import find_proof
from proofs_check.refute.refuter import Refuter

CASES = Path(__file__).parents[1] / "tests" / "cases"
QUICK, PROVING, DEEP = 0.1, 2, 3.8  # seconds of CPU; the last is the refuter's share of the default limit


def sites(term):
    """The constants and comparisons that may change. Indices, integer arguments and fixed exponents may not."""
    if isinstance(term, Num | Compare):
        yield term
    if isinstance(term, Entry) or (isinstance(term, Op) and term.name in ("factorial", "binomial", "range")):
        return
    fixed_exponent = isinstance(term, Op) and term.name == "^" and isinstance(term.args[1], Num)
    for child in children(term)[: 1 if fixed_exponent else None]:
        yield from sites(child)


def nudged(claim, rng):
    parts = [claim.conclusion, *claim.given]
    position, site = rng.choice([(i, site) for i, part in enumerate(parts) for site in sites(part)])
    step = Fraction(rng.choice((-1, 1)), 10 ** rng.choice((1, 2, 3, 4, 6, 9, 12)))
    if isinstance(site, Num):
        new = rational(site.value * (1 + step) if site.value else step)
    else:
        link, bolder = (
            rng.randrange(len(site.relations)),
            {"<": "<=", ">": ">="} if position else {"<=": "<", ">=": ">"},
        )
        sides, relations = list(site.sides), list(site.relations)
        if relations[link] in bolder and rng.random() < 0.6:
            relations[link] = bolder[relations[link]]
        else:
            sides[link] = Op("*", (Num(1 + step), sides[link]))
        new = Compare(tuple(sides), tuple(relations))

    def change(term):
        return new if term is site else map_children(term, change)

    parts[position] = change(parts[position])
    return Claim(parts[0], tuple(parts[1:]), claim.integers, claim.functions)


def settle(claim):
    """The verdict, and the refuter's CPU time, which includes making the witness simple."""
    refuter, spent = Refuter(claim, Deadline()), 0.0
    for limit in (QUICK, DEEP):
        while spent < limit and not refuter.exhausted:
            start = time.process_time()
            finding = refuter.run(0.02)
            spent += time.process_time() - start
            if finding:
                return finding.verdict, spent
        if limit == QUICK and (verdict := find_proof(claim, PROVING).verdict) != "unknown":
            return verdict, spent
    return "unknown", spent


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, default=[CASES / "inequalities.jsonl"])
    parser.add_argument("--nudges", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    cases = [json.loads(line) for path in options.files for line in path.read_text().splitlines()]
    claims = [
        (read_claim(c["claim"], c["given"], c["int"], functions=c.get("function", ())), c["expect"]) for c in cases
    ]
    rng, true = random.Random(options.seed), [claim for claim, expect in claims if expect == "proved"]
    for title, batch in (
        ("false claims", [claim for claim, expect in claims if expect == "refuted"]),
        ("nudges", [nudged(rng.choice(true), rng) for _ in range(options.nudges)]),
    ):
        verdicts, times = Counter(), []
        for claim in batch:
            verdict, spent = settle(claim)
            verdicts[verdict] += 1
            times += [spent] if verdict in ("refuted", "undefined") else []
            if verdict == "unknown":
                print("  unknown:", reading(claim), flush=True)
        print(f"{title}: {dict(verdicts)}")
        if times:
            print(
                f"  CPU time to a witness: median {statistics.median(times):.3f} s, longest {max(times):.2f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
