"""Solving a claim in one variable: each piece that the scan proposes is proved to be what it seems."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofs_check.algebra.answers import Interval, Proof, Solution
from proofs_check.algebra.confirmation import CONTRADICTORY, Referee
from proofs_check.algebra.solving import scanning
from proofs_check.algebra.solving.scanning import FAILS, HOLDS, OUTSIDE, UNDEFINED, UNKNOWN, Piece, Scan, merged
from proofs_check.expressions.inversion import principal_root
from proofs_check.expressions.statements import (
    FALSE,
    all_of,
    any_of,
    as_fraction,
    assuming,
    comparisons,
    concluding,
    instance,
    needs_to_hold,
    negation,
)
from proofs_check.kernel.terms import Bind, Claim, Op, Term
from proofs_check.numerics import approximation
from proofs_check.numerics.balls import Ball

_LONGEST_LIST, _MOST_RUNS = 3000, 120


class Line:
    def __init__(self, claim: Claim, blank: Solution, referee: Referee) -> None:
        self.claim, self.name, self.blank, self.referee = claim, blank.variable, blank, referee
        self.whole = self.name in claim.integers
        roots = (
            principal_root(link.sides[0], link.sides[1], self.name)
            for link in comparisons(claim.conclusion, *claim.given)
        )
        places = (approximation.value(root, {}) for root in roots if root)
        self.hints: list[Ball] = [x * k for x in places if x is not None and _is_in_reach(x) for k in (0.6, 1.7)]

    def solve(self) -> Solution:
        for _ in range(5):
            scan = None if self.whole else Scan(self.claim, self.name, self.hints)
            pieces = scan.pieces() if scan else scanning.integer_pieces(self.claim, self.name, self.hints)
            pieces = _thinned(pieces)
            if not any(self._is_wrong(run, 0.03) for run in merged(pieces) if run.status in (HOLDS, FAILS)):
                break
        best = self._confirm(pieces)
        for digits in (5, 3) if scan and not best.exact else ():
            if best.verdict != "proved" and (coarser := _thinned(scan.pieces(digits))) != pieces:  # type: ignore[union-attr]
                best = again if (again := self._confirm(coarser)).verdict == "proved" else best
        return best

    def _is_wrong(self, piece: Piece, seconds: float) -> bool:
        """Whether the refuter finds a point in the piece that the scan missed. The next scan looks there."""
        if piece.interval.is_point or not (point := self.referee.counterexample(next(self._ways(piece))[0], seconds)):
            return False
        x = approximation.value(point[self.name], {})
        if x is None or not _is_in_reach(x):
            return False
        self.hints.append(x)
        return True

    def _ways(self, piece: Piece) -> Iterator[list[Claim]]:
        """Lists of claims, any one of which shows that the piece is what it seems."""
        claim, interval = self.claim, piece.interval
        inside = replace(claim, given=())
        if interval.is_point and interval.low_term:
            whole = all_of([*claim.given, claim.conclusion])
            closed = instance(concluding(inside, whole), {self.name: interval.low_term})
            if piece.status in (HOLDS, FAILS):
                yield [closed if piece.status == HOLDS else concluding(closed, negation(closed.conclusion))]
        inside = assuming(inside, interval.condition(self.name))
        if piece.status == HOLDS:
            yield [assuming(inside, *claim.given), *(concluding(inside, each) for each in claim.given)]
        elif piece.status == FAILS:
            yield [concluding(assuming(inside, *claim.given), negation(claim.conclusion))]
        else:
            statements = claim.given if piece.status == OUTSIDE else (claim.conclusion,)
            for duties in (needs_to_hold(all_of(statements)), statements):
                yield [concluding(assuming(inside, *duties), FALSE)] if duties else []

    def _listed(self, piece: Piece) -> list[Claim]:
        """For a short run of integers, one closed claim that lists them."""
        low, high = piece.interval.low_term, piece.interval.high_term
        if not (self.whole and low and high and piece.status in (HOLDS, FAILS)):
            return []
        if (as_fraction(high) or 0) - (as_fraction(low) or 0) > _LONGEST_LIST:
            return []
        body = all_of([*self.claim.given, self.claim.conclusion])
        body = body if piece.status == HOLDS else negation(self.claim.conclusion)
        return [Claim(Bind("all", self.name, Op("range", (low, high)), body))]

    def _prove(self, piece: Piece, share: float) -> tuple[Proof, ...] | None:
        ways = () if piece.status == UNKNOWN else (self._listed(piece), *self._ways(piece))
        return next(filter(None, (self.referee.proofs(claims, share) for claims in ways if claims)), None)

    def _confirm(self, pieces: list[Piece]) -> Solution:
        """Prove each run of pieces as a whole, or failing that, piece by piece. Those that hold come first."""
        runs = merged(pieces)
        settled = [[Piece(run.interval, UNKNOWN)] for run in runs]
        proofs: list[Proof] = []
        self.referee.announce(self._answer(runs, settled, proofs))
        for i in sorted(range(len(runs)), key=lambda i: runs[i].status != HOLDS):
            if found := self._prove(runs[i], 0.4):
                settled[i] = [runs[i]]
                proofs += found
            elif len(members := _members(pieces, runs[i])) > 1:
                attempts = [self._prove(member, 0.25) for member in members]
                settled[i] = [
                    m if done else Piece(m.interval, UNKNOWN) for m, done in zip(members, attempts, strict=True)
                ]
                proofs += [proof for done in attempts for proof in done or ()]
            self.referee.announce(self._answer(runs, settled, proofs))
        return self._answer(runs, settled, proofs)

    def _answer(self, runs: list[Piece], settled: list[list[Piece]], proofs: list[Proof]) -> Solution:
        pieces = merged([piece for group in settled for piece in group])
        holding, seeming = (tuple(piece.interval for piece in each if piece.status == HOLDS) for each in (pieces, runs))
        known = replace(self.blank, proofs=tuple(proofs), reason=None)
        if all(piece.status == OUTSIDE for piece in pieces):
            return replace(known, verdict="vacuous", reason=CONTRADICTORY)
        if all(piece.status != UNKNOWN for piece in pieces):
            return replace(known, verdict="proved", exact=True, intervals=holding, term=self._condition(holding))
        possible = merged([Piece(p.interval, HOLDS if p.status in (HOLDS, UNKNOWN) else FAILS) for p in pieces])
        if any(piece.status in (FAILS, UNDEFINED) for piece in pieces):
            known = replace(
                known, necessary_term=self._condition(tuple(p.interval for p in possible if p.status == HOLDS))
            )
        if all(run.status != UNKNOWN for run in runs):
            known = replace(known, unproved=self._condition(seeming), reason="the rest of the line was not decided")
        else:
            known = replace(known, reason="no closed form was found for the rest")
        if holding:
            return replace(known, verdict="proved", intervals=holding, term=self._condition(holding))
        unlisted = "no closed form was found; it may switch between true and false without end"
        return replace(known, reason="no part of the solution was proved" if known.unproved else unlisted)

    def _condition(self, intervals: tuple[Interval, ...]) -> Term:
        return any_of(interval.condition(self.name) for interval in intervals)


def _thinned(pieces: list[Piece]) -> list[Piece]:
    """The pieces; or, if they are too many to list, the outer ones with an unknown stretch between."""
    if len(runs := merged(pieces)) <= _MOST_RUNS:
        return pieces
    return merged([runs[0], *(Piece(run.interval, UNKNOWN) for run in runs[1:-1]), runs[-1]])


def _is_in_reach(x: Ball) -> bool:
    return abs(approximation.magnitude(x)) < 10_000


def _members(pieces: list[Piece], run: Piece) -> list[Piece]:
    """The pieces that were merged into the run."""
    start = (run.interval.low_term, run.interval.low_closed)
    first = next(i for i, piece in enumerate(pieces) if (piece.interval.low_term, piece.interval.low_closed) == start)
    last = next((i for i in range(first, len(pieces)) if pieces[i].status != run.status), len(pieces))
    return pieces[first:last]
