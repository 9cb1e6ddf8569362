"""The walk through a manuscript that gives each link its role, and each fact its scope."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from exactwidth.manuscripts.document import (
    Begin,
    Display,
    End,
    Inline,
    Item,
    ParagraphBreak,
    Reference,
    Section,
)
from exactwidth.review.context.displays import note_display
from exactwidth.review.context.formulas import Formulas
from exactwidth.review.context.notes import Notes, Setting
from exactwidth.review.context.records import Outline, Record, Site
from exactwidth.review.context.scopes import outliving, prolong_sole_meanings, prolong_sole_ranges
from exactwidth.review.context.shapes import symbols
from exactwidth.review.context.wording import cues
from exactwidth.review.context.wording.cues import Mood
from exactwidth.review.context.wording.sentences import Sentence
from proofs_check.api.text import split_display


def outline(pieces: Sequence[Sentence | Item], formulas: Formulas) -> Outline:
    walk = _Walk(formulas)
    for number, piece in enumerate(pieces):
        walk.visit(number, piece)
    walk.found.records += list(outliving(walk.found.records))
    prolong_sole_meanings(walk.found.records)
    prolong_sole_ranges(walk.found.records)
    return walk.found


class _Walk(Notes):
    """Follows the sentences, and says what each lends to its formulas."""

    def __init__(self, formulas: Formulas) -> None:
        super().__init__(formulas)
        #: The links of the last display, and the position before it, while the text may still be explaining it.
        self.explaining: tuple[list[Site], int] | None = None
        #: The lines that wait for their proof to end.
        self.postponed: list[Record] = []
        self.likely = False

    def visit(self, number: int, piece: Sentence | Item) -> None:
        self.number, self.position = number, self.position + 1
        if isinstance(piece, Sentence):
            self.sentence(piece)
        elif isinstance(piece, Section):
            self.scopes.enter_section(piece, self.position)
        elif isinstance(piece, Begin):
            self.scopes.begin(piece, self.position)
            if piece.kind == "proof" and not self.scopes.current.theorem:
                self.postpone()
        elif isinstance(piece, End):
            self.scopes.end(self.position)
        elif isinstance(piece, ParagraphBreak) and not self.in_statement():
            self.scopes.leave("if", self.position)
        if isinstance(piece, Section | End):
            self.explaining, self.latest = None, []
        if isinstance(piece, Section | End) or (isinstance(piece, ParagraphBreak) and not self.is_in_proof()):
            for record in self.postponed:
                record.since = self.position
            self.postponed = []
        self.likely &= not isinstance(piece, Section | End | ParagraphBreak)

    def postpone(self) -> None:
        """What follows proves the latest lines, and so may not use them."""
        for record in self.latest:
            record.since = sys.maxsize
        self.postponed += self.latest

    def is_in_proof(self) -> bool:
        """Of a proof that has no theorem but the postponed lines."""
        proof = self.scopes.current.within("proof")
        return proof is not None and not proof.theorem

    def works_in_case(self, text: str) -> bool:
        """Once a display has been derived under an "if", its paragraph goes on under it until another case comes."""
        last = self.found.sites[-1] if self.found.sites else None
        return last is not None and last.scope is self.scopes.current and not cues.has_case(text)

    def frees_case(self, sentence: Sentence) -> bool:
        """Whether it takes "any" value of a name that the present case has fixed."""
        if self.scopes.current.kind != "if" or self.in_statement():
            return False
        case = takewhile(lambda record: record.scope is self.scopes.current, reversed(self.found.records))
        fixed = {name for record in case if record.is_condition and record.equates for name in record.subjects}
        return any(
            isinstance(part, Inline)
            and sentence.text[:offset].endswith(("any ", "every ", "all ", "arbitrary ", "general "))
            and fixed & symbols(part.formula.latex.partition(r"\in")[0])
            for offset, part in sentence.parts
        )

    def sentence(self, sentence: Sentence) -> None:
        text, scopes = sentence.text, self.scopes
        stays = cues.stays_in_case(text) or self.in_statement() or self.works_in_case(text)
        if cues.opens_next_case(text) or self.frees_case(sentence) or not stays:
            scopes.leave("if", self.position)
        if cues.opens_next_case(text) and not self.in_statement():
            scopes.leave("case", self.position)
        if self.explaining and not cues.explains_display(text):
            self.explaining = None
        for scope in scopes.current.outwards():
            scope.cites.update((*sentence.keys, *self.unnumbered(text)) if scope.kind == "proof" else ())
        if (proof := scopes.current.within("proof")) and cues.is_indirect(text):
            proof.indirect = True
        if cues.justifies_previous(text):
            self.postpone()
        self.latest = []
        self.likely = cues.is_only_likely(text) or (self.likely and "expectation" not in text)
        if cues.sets_base_two(text, [part.formula.latex for _, part in sentence.parts if isinstance(part, Inline)]):
            self.log_base = "2"
        self.formulas_of(sentence)
        if not self.in_statement() and (cues.dismisses_case(text) or cues.ends_supposition(text)):
            self.position += 1
            had_if = scopes.current.kind == "if"
            scopes.leave("if" if had_if or not cues.ends_supposition(text) else "case", self.position)

    def formulas_of(self, sentence: Sentence) -> None:
        text, previous = sentence.text, 0
        ranges, general = self.quantifiers(sentence)
        said, start, last = self.formulas.said[self.number], self.position, 0
        for offset, part in sentence.parts:
            self.position += 1
            before, after = text[:offset], text[offset + 1 :]
            if self.explaining and cues.draws_consequence(text[last:offset]):
                self.explaining = None
            between, previous = text[previous:offset], offset
            if cues.turns_to_other_case(between) and not self.in_statement():
                self.scopes.leave("if", self.position)
                ranges, general = (), ()
            if isinstance(part, Reference):
                cited = part.kind == "ref" and not cues.is_denied(before, after)
                self.explain(text[last:offset] + "@", part.keys if cited else ())
                continue
            if isinstance(part, Display) and cues.justifies_earlier(between):
                self.postpone()
            mood = self.mood(text, offset, isinstance(part, Display))
            since = self.explaining[1] if self.explaining and mood != "mentioned" else None
            since = start if since is None and mood == "quantifier" else since
            particular = cues.is_particular(text) or (cues.is_only_likely(text) and bool(ranges) and not general)
            if mood in ("defined", "supposed") and cues.picks_point(before):
                mood, particular = "supposed", True
            universal = () if particular and "exist" not in text else general
            setting = Setting(
                mood,
                before,
                since,
                ranges,
                universal,
                self.likely,
                "throughout" in text,
                particular,
                after.startswith(" is "),
                re.match(r" (?:be|denotes?) (?:the|our|its)\b", after) is not None,
            )
            if isinstance(part, Inline):
                self.inline(part.formula, setting)
                for each in said:
                    if each.offset == offset and not each.sort and mood != "mentioned":
                        self.worded(each, part.formula, setting)
            else:
                self.explain(text[last:offset], ())
                position = self.position
                sites = note_display(self, part, replace(setting, since=since if mood == "defined" else None))
                self.explaining, words, last = (sites, position), text[last:offset], offset
                self.explain(
                    words,
                    [
                        key
                        for at, ref in sentence.parts
                        if at < offset and isinstance(ref, Reference) and not cues.is_denied(text[:at], text[at + 1 :])
                        for key in ref.keys
                    ],
                )
        if self.explaining and not cues.draws_consequence(text[last:]):
            self.explain(text[last:], ())
        elif self.explaining:
            self.explaining = None

    def mood(self, text: str, offset: int, display: bool) -> Mood:
        mood, environment = cues.mood(text[:offset], text[offset + 1 :], display), self.scopes.environment
        if not environment or environment.kind != "theorem":
            return mood
        if mood == "supposed" and not cues.supposes(text[:offset], text[offset + 1 :]):
            return "stated"  # As in "the output satisfies" and "there is a point such that".
        return "mentioned" if mood == "condition" and self.is_part(text) else mood

    def is_part(self, text: str) -> bool:
        """Of a theorem. Its conditions are no hypotheses of the whole, and bind its own conclusions alone."""
        environment = self.scopes.environment
        in_theorem = environment is not None and environment.kind == "theorem"
        return in_theorem and (cues.is_part(text) or self.scopes.is_in_item)

    def unnumbered(self, words: str) -> tuple[str, ...]:
        return self.scopes.last_result() if cues.names_last_result(words) else ()

    def explain(self, words: str, keys: Sequence[str]) -> None:
        for site in self.explaining[0] if self.explaining else ():
            site.cites.update(keys, self.unnumbered(words))
            site.explained |= cues.gives_reason(words)
            site.words += words

    def quantifiers(self, sentence: Sentence) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The ranges that "for" or a closing "if" gives in a sentence, and the names that run over them."""
        ranges: list[str] = []
        general: set[str] = set()
        stated = False
        for offset, part in sentence.parts:
            if isinstance(part, Reference):
                continue
            before, after = sentence.text[:offset], sentence.text[offset + 1 :]
            mood, latex = cues.mood(before, after, isinstance(part, Display)), part.formula.latex
            stated |= mood == "stated" and any(each.links for each in split_display(latex).statements)
            closing = mood == "condition" and stated and "#" not in after and "then" not in after
            closing |= mood == "condition" and self.is_part(sentence.text)
            if not isinstance(part, Inline) or not (mood == "quantifier" or closing):
                continue
            statements = [each for each in split_display(latex).statements if each.links]
            ranges += [each.formula.latex for each in statements if each.links[0].relation != "to"]
            if closing or cues.depends_on_choice(before, after):
                continue
            for shape in filter(None, (self.formulas.shape(statement, self.number) for statement in statements)):
                general |= set() if shape.defined else shape.ranged
            if not statements and re.fullmatch(r"[a-zA-Z\\,\s]+", latex):
                general |= symbols(latex)
                ranges += [rf"{latex} \in \mathbb{{Z}}"] if before.endswith(("integer ", "integers ")) else []
        return tuple(ranges), tuple(sorted(general))
