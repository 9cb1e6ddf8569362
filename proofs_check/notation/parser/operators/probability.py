"""Reads expectations, probabilities, variances and laws."""

import re
from collections.abc import Sequence

from proofs_check.kernel.terms import Compare, Op, Term, Var, children
from proofs_check.notation.forms import (
    INDEX_LETTERS,
    ZERO,
    conjunction,
    head_name,
    indicator,
    is_op,
    letter,
    marked,
    shaped,
)
from proofs_check.notation.parser.operators.binders import Binders, product_of
from proofs_check.notation.parser.operators.pieces import is_pattern
from proofs_check.notation.parser.symbols.flat_names import flat
from proofs_check.notation.parser.symbols.names import CALL_BRACKETS
from proofs_check.notation.parser.usage import is_one_symbol, is_step, past_marks, use_key
from proofs_check.notation.symbols import GREEK, RELATION_SIGNS, table
from proofs_check.notation.tokens.plain import NotationError, Token
from proofs_check.notation.tokens.tree import Row, has, leaves, places, spell, split

_WORDS = table("""
    Pr prob Prob prob prob prob Proba prob Var variance var variance Cov covariance cov covariance Exp expect
""")
_LETTERS = table("E expect P prob V variance")
_LAWS = table("""
    N gaussian Normal gaussian Gaussian gaussian Bernoulli bernoulli Bern bernoulli Ber bernoulli Poisson poisson
    Poi poisson Pois poisson Uniform uniform Unif uniform U uniform Rademacher rademacher Rad rademacher
""")
_LAW_ARITY = {"gaussian": 2, "bernoulli": 1, "poisson": 1, "uniform": 2, "rademacher": 0}
EVENT_LETTERS = ("A", "B", "C", "E", "F", "S")
_RANDOM_LETTERS = ("X", "Y", "Z", "x", "y", "z", "xi", "eta", "zeta")
EVENT_SIGNS = (*RELATION_SIGNS, "cup", "cap", "⋃", "⋂", "∀", "∃", "prose")


class Probability(Binders):
    def average_here(self) -> str:
        """Which of "expect", "prob", "variance" and "covariance" the next name is, if any."""
        token, scope = self.peek(), self.scope
        if token.text not in _WORDS and token.text not in _LETTERS:
            return ""
        if token.kind != "name" or scope.knows(token.text) or token.text in self.bound:
            return ""
        after = self.row[past_marks(self.row, self.at + 1) :]
        if has(self.row[self.at + 1 : len(self.row) - len(after)], ("'",)):
            return ""
        after = after[2:] if after and after[0].kind == "^" and (self.lenient or token.style) else after
        group = after[0] if after and after[0].kind in CALL_BRACKETS else None
        if token.text in _WORDS:
            plain = token.style == "word"
            return _WORDS[token.text] if not plain or (group and token.text[0].isupper()) else ""
        name = _LETTERS.get(token.text, "")
        point = split(group.items, ("mid", ","))[0][0] if group and name == "prob" and self.lenient else ()
        if is_one_symbol(point) and point[0].text.islower() and not point[0].style and point[0].text != "xi":
            return ""  # The chance of a point, as in P(s | a), is some function of it.
        operand = group.items if group else after[:1]
        if name == "prob" and self.lenient and operand and letter(operand[0].text) == "V":
            return name if has(operand, EVENT_SIGNS) else ""  # Before a value function it is a kernel.
        if token.style == "bb" or not name:
            return name
        if group is None or (name == "variance" and token.style not in ("bold", "roman")):
            upright = name == "expect" and (token.style in ("operator", "roman") or self._is_expectation(token))
            return name if upright and after and after[0].kind in ("name", "‖", "|", "∑", "frac", "function") else ""
        computed = use_key(self.row, self.at) in scope.usage.computed
        if name == "prob":
            others = scope.usage.arguments.get(use_key(self.row, self.at), ())
            like_others = is_one_symbol(split(group.items, ("mid", "^"))[0][0]) and group.items[0].text[0].isupper()
            like_others = like_others and any(re.search(r"\\(cup|cap|le|ge|in)\b|[<>]", other) for other in others)
            like_others = like_others or (group.kind == "[" and spell(group.items) in EVENT_LETTERS)
            stated = (has(group.items, EVENT_SIGNS) or like_others) and not (
                group.kind == "[" and token.style == "" and computed
            )
            return name if stated or (token.style in ("operator", "roman") and not self.lenient) else ""
        if token.style in ("cal", "scr", "frak") or has(split(group.items, ("mid",))[0][0], (",", ";")):
            return ""
        capital = any(each.kind == "name" and each.text[0].isupper() for each in leaves(group.items))
        computed = computed and not (self.lenient and name == "expect" and self._is_expectation(token))
        squared = group.kind == "[" and self.latex and (self.lenient or len(group.items) > 1)
        return name if token.style or ((capital or squared) and not computed) else ""

    def _is_expectation(self, token: Token) -> bool:
        """Whether an E with no brackets is one. Beside other bold capitals, a bold one may be a matrix."""
        if not token.style and self.latex:
            later = [line[at + 1 : at + 2] for line, at in places(self.whole) if line[at].text == "E"]
            return all(row and (row[0].text in _RANDOM_LETTERS or row[0].kind in ("‖", "|", "[", "(")) for row in later)
        if token.style != "bold":
            return False
        others = (text for text, style in self.scope.usage.letters if style == "bold" and text not in ("E", "P", "1"))
        return not any(text[0].isupper() for text in others)

    def average(self, name: str) -> Term:
        start, first = self.at, self.take()
        below, above = self.script("_") or (), self.script("^") or ()
        if above and above[0].kind in ("number", "-", "frac") and self._is_bracketed(name) and first.text != "P":
            self.row = [*self.row[: self.at - 2], *self.row[self.at :]]
            self.at = start
            return Op("^", (self.average(name), self.value(above)))
        step = below if is_step(below) and below[0].text in ("t", "k") and not above else ()
        fenced = self._is_bracketed(name) or (self.lenient and name == "expect" and self.starts_operand())
        if step and fenced and not has(self.peek().items, ("mid",)) and name != "covariance":
            return self._at_step(name, first, step)
        drawn, outer = self._drawn(below), self.bound[:]
        self.bound += [head_name(each) for pattern, _ in drawn for each in members(pattern)]
        variables = set(self.bound[len(outer) :])
        group = self.peek() if self._is_bracketed(name) else None
        try:
            if group is not None:
                args = self._averaged(name, self.take())
            elif not self.starts_operand():
                return self._bare_sign(start, first)
            elif name == "prob":
                args = [self.nested(self.signed)]
            else:
                args = [self._unbracketed(first, below, variables)]
        finally:
            self.bound = outer
        if name == "covariance" and len(args) == 1:
            return self.opaque(self.row[start : self.at])
        form: Term = Op(name, tuple(args))
        if len(stages := _stages(below)) > 1 and self.lenient and len(args) == 1 and not above and name != "variance":
            for stage in reversed(stages):
                form = Op("expect", (self._under(form, (), self._drawn(stage), stage, True),))
            form = children(form)[0]
        elif below or above:
            form = self._under(form, self.row[start : self.at], drawn, (*below, *above) if above else below, not above)
        if group is None or self.lenient:
            return form
        if name == "expect" and len(args) == 1 and not (below or above) and _may_cover_power(group, self.rest()):
            return self._either_power(args[0])
        label = f"_{flat(below)}" if below else ""
        return self.named(form, f"{first.text}{label}_{self.flat_arguments(group.items, args)}", first)

    def _either_power(self, body: Term) -> Term:
        r"""`\mathbb{E}[X - \mu]^2` is a variance to a statistician and a square to others, so a proof covers both."""
        exponent = self.value(self.script("^") or ())
        inside, outside = Op("expect", (Op("^", (body, exponent)),)), Op("^", (Op("expect", (body,)), exponent))
        self.scope.warn("the power may stand inside the expectation or outside it; write E[(...)^2] or (E[...])^2")
        return Op("if", (Compare((shaped("\\text{inside}"), ZERO), (">",)), inside, outside))

    def _at_step(self, name: str, first: Token, step: Row) -> Term:
        r"""`\mathbb{E}_t[X]`, which is conditioned on what is known at that step."""
        self.scope.assume(f"an expectation with the subscript {step[0].text} is conditioned on the history so far")
        given = Op("given", (self._history(self.value(step)),))
        if self._is_bracketed(name):
            return Op(name, (*self._averaged(name, self.take()), given))
        return Op(name, (self._unbracketed(first, step, set()), given))

    def _bare_sign(self, start: int, first: Token) -> Term:
        if not self.lenient:
            self.fail(f"put the argument of `{spell([first])}` in brackets, straight after it", first)
        return self.opaque(self.row[start : self.at])

    def _is_bracketed(self, name: str) -> bool:
        r"""Whether the brackets here hold the whole argument. In `\mathbb{E}(X - \mu)^2` they do not."""
        group = self.peek()
        if group.kind not in CALL_BRACKETS:
            return False
        after = self.peek(1)
        goes_on = after.kind in ("^", "(", "_") or (self.lenient and after.kind == "name" and after.style != "bb")
        if name != "expect" or not goes_on or has(group.items, ("mid",)):
            return True
        added, raised = has(group.items[1:], ("+", "-")), after.kind == "^"
        if is_one_symbol(group.items) or not (added or raised):
            return True
        if group.kind != "(" or (not added and has(group.items[-2:-1], ("^",))):
            if raised and (self.lenient or not added):
                self.scope.assume("a power after the brackets of an expectation stands outside it")
            if raised and added:
                self.scope.guess("a power after the square brackets of an expectation may stand outside it")
            return True
        self.scope.guess("an expectation covers what follows its round brackets")
        self.scope.warn("the expectation is read as covering what follows its round brackets; write E[...] to end it")
        return False

    def _unbracketed(self, first: Token, below: Row, variables: set[str]) -> Term:
        def another() -> bool:
            """An expectation of the same kind starts a new factor."""
            at = self.at + (self.peek().kind in ("*", "/"))
            later = self.row[at + 2].items if at + 2 < len(self.row) and self.row[at + 1].kind == "_" else ()
            token = self.row[at] if at < len(self.row) else self.previous
            same = token.style in ("bb", "operator") and token.text in "EPr"
            same = at < len(self.row) and (same or (token.text, token.style) == (first.text, first.style))
            return same and spell(later) == spell(below)

        body, after = self.reach("expect", variables, first, another)
        return product_of([("", body), *after])

    def _averaged(self, name: str, group: Token) -> list[Term]:
        self.demand_match(group)
        row = group.items
        quantified = bool(row) and row[0].kind in ("∀", "∃")
        subject = row if quantified else split(row, ("mid",))[0][0]
        if name == "prob":
            if spell(subject) == "\\Omega":
                self.scope.guess("\\Omega is some event, and not the whole space")
            args = [self.event(subject)]
        else:
            pieces = split(subject, (",",))[0] if name == "covariance" else [subject]
            args = [self._quantity(piece) for piece in pieces]
        if len(args) > 2:
            self.fail("a covariance takes two arguments", group)
        if len(subject) == len(row):
            return args
        pieces = split(row[len(subject) + 1 :], (",", ";"))[0]
        if any(len(piece) > 1 and piece[0].style in ("cal", "scr") for piece in pieces):
            self.scope.guess("the members of a filtration are unrelated")
        given = [self._conditioned_on(piece, row) for piece in pieces]
        return [*args, Op("given", tuple(given))]

    def _conditioned_on(self, piece: Row, whole: Row) -> Term:
        """Words, or the index of a sum, name something random. As a constant it would be no condition at all."""
        form = self._member_of_list(piece, whole)
        counter = isinstance(form, Var) and form.name in self.bound and form.name in INDEX_LETTERS
        return self._history(form) if counter or [token.kind for token in piece] == ["prose"] else form

    def _history(self, label: Term) -> Term:
        self.scope.guess("nothing is known of the history")
        return marked(Var(self.scope.name("history", "history", "\\mathcal{F}")), "_{#}", [label])

    def _quantity(self, row: Row) -> Term:
        if self.lenient and len(pieces := split(row, (";",))[0]) == 2 and has(pieces[1], EVENT_SIGNS):
            return Op("*", (self._quantity(pieces[0]), indicator(self.event(pieces[1]))))  # As in E[X; X > t].
        form = self.anything(row) if self.lenient or has(row, ("prose",)) else self.value(row)
        return self.opaque(row) if self.is_statement(form) else form

    def _member_of_list(self, piece: Row, whole: Row) -> Term:
        if [token.kind for token in piece] == ["…"]:
            return self.opaque(whole)
        outer, self.in_event = self.in_event, True
        try:
            return self.anything(piece) if self.lenient or has(piece, ("prose",)) else self.within(piece, self.formula)
        finally:
            self.in_event = outer

    def event(self, row: Row) -> Term:
        """What a probability or an indicator holds. Commas join its parts."""
        whole = bool(row) and (row[0].kind in ("∀", "∃") or has(row, ("prose", "for", "∀", ":")))
        pieces = [row] if whole else split(row, (",",))[0]
        if (
            len(pieces) > 1
            and not all(has(piece, (*EVENT_SIGNS, "…")) for piece in pieces)
            and any(has(piece, RELATION_SIGNS) for piece in pieces)
        ):
            return self.opaque(row)  # It may be a list that shares one relation.
        try:
            return conjunction([self._member_of_list(piece, row) for piece in pieces])
        except NotationError:
            if len(pieces) > 1 or not row or row[0].kind not in "([":
                raise
            return self.opaque(row)

    def _drawn(self, below: Row) -> list[tuple[Term, Term | None]]:
        """What a subscript says is drawn, each with its law if it names one."""
        drawn: list[tuple[Term, Term | None]] = []
        waiting: list[Term] = []
        outer, free = self.bound[:], set(self.free)
        for piece in split(below, (",", ";"))[0] if below else ():
            (left, *right), signs = split(piece, ("sim", "in", "related"))
            if len(right) <= 1 and is_pattern(left):
                waiting.append(self.pattern(left)[0])
                self.bound = outer[:]
            elif [token.kind for token in piece] == ["…"] and waiting:
                waiting.append(shaped("\\dots"))
            else:
                drawn, waiting = [], []
                break
            if right and right[0]:
                law = self.within(right[0], self.law) if signs[0].kind == "sim" else self.opaque(piece[len(left) :])
                drawn, waiting = [*drawn, *((each, law) for each in waiting)], []
        self.bound, self.free = outer, free
        return [*drawn, *((each, None) for each in waiting)]

    def _under(
        self, form: Term, written: Sequence[Token], drawn: list[tuple[Term, Term | None]], below: Row, own: bool
    ) -> Term:
        stand_in = self.opaque(written) if len(children(form)) > 1 else ZERO
        draws = [Op("?draw", (pattern, *([] if law is None else [law]))) for pattern, law in drawn] if own else []
        return Op("?under", (form, stand_in, self.opaque(below), *draws))

    def law(self) -> Term:
        r"""What follows `\sim`."""
        token, group, start = self.peek(), self.peek(1), self.at
        name = _LAWS.get(token.text, "") if token.kind == "name" and not self.scope.knows(token.text) else ""
        if token.text in _LAW_ARITY and token.style in ("word", "typewriter"):
            name = token.text
        pieces = [piece for piece in split(group.items, (",",))[0] if piece] if group.kind in CALL_BRACKETS else []
        pieces = split(pieces[0][0].items, (",",))[0] if name == "uniform" and _is_interval(pieces) else pieces
        length = 1 + (group.kind in CALL_BRACKETS)
        ended = self.peek(length).kind not in ("^", "_", "odd", "*")
        if name == "gaussian" and any(each.text in ("I", "Sigma", "Id") for piece in pieces[1:] for each in piece):
            name = ""  # A law of vectors.
        if name and len(pieces) == _LAW_ARITY[name] and group.kind != "\\{" and ended:
            self.at += length
            return Op(name, tuple(self.value(piece) for piece in pieces))
        named = (
            token.kind == "name" and (len(token.text) > 2 or token.text == "N") and token.text not in ("law", *GREEK)
        )
        if (named or token.text in ("chi", "Gamma")) and token.text != "vector_law":
            self.scope.guess(f"{spell([token])} is any law")
            if group.kind in CALL_BRACKETS and ended:
                self.at += 2
                template, parts = self.parts(group.items, called=True)
                return Op("law", (shaped(f"{spell([token])}({template})", parts),))
        if not self.lenient:
            inner = self.number(self.side)
            if is_op(inner, "law", "vector_law"):
                return inner
            if not (
                token.text[0].isupper() or (token.kind == "name" and token.text in ("mu", "nu", "pi", "rho", "p", "q"))
            ):
                self.fail("`∼` is read as `is drawn from`, and this is no law; for an estimate, state its error", token)
            return Op("law", (inner,))
        self.at += len(row := split(self.rest(), (",", "gap", "for", "if", "∀", "and", "prose", *RELATION_SIGNS))[0][0])
        if not row:
            self.fail("expected a law", self.row[start - 1])
        return Op("law", (self.anything(row),))


def members(pattern: Term) -> list[Term]:
    tupled = isinstance(pattern, Op) and pattern.name[0] == "#"
    return (
        [each for part in pattern.args for each in members(part)] if isinstance(pattern, Op) and tupled else [pattern]
    )


def _stages(below: Row) -> list[Row]:
    r"""The draws of `(x, y) \sim D, h \sim \rho`, one after the other. Those of plain names need no such cutting."""
    pieces = split(below, (",",))[0]
    drawn = [split(piece, ("sim",))[0] for piece in pieces]
    each_has_a_law = all(len(sides) == 2 and is_pattern(sides[0]) for sides in drawn)
    marked_one = each_has_a_law and any(sides[0][0].kind == "(" or has(sides[0], ("_",)) for sides in drawn)
    return pieces if marked_one else [below]


def _may_cover_power(group: Token, after: Row) -> bool:
    return has(after[:1], ("^",)) and has(group.items[1:], ("+", "-"))


def _is_interval(pieces: list[Row]) -> bool:
    return len(pieces) == 1 and [token.kind for token in pieces[0]] in (["["], ["("])
