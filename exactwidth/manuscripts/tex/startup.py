"""An engine with all its primitives, and with the macros that LaTeX itself defines."""

from functools import cache

from exactwidth.manuscripts.tex import choices, conditionals, definitions, expansions, inputs, numbers
from exactwidth.manuscripts.tex.engine import Engine, Primitives
from exactwidth.manuscripts.tex.files import Files
from exactwidth.manuscripts.tex.meanings import Meanings

PRIMITIVES = Primitives(
    conditionals.EXPANDABLE | choices.EXPANDABLE | expansions.EXPANDABLE | numbers.EXPANDABLE,
    choices.COMMANDS | definitions.COMMANDS | expansions.COMMANDS | inputs.COMMANDS | numbers.COMMANDS,
    conditionals.unknown_test,
    numbers.assign_count,
)


@cache
def _latex() -> Meanings:
    engine, source = Engine(PRIMITIVES, Files(None)), inputs.supplied("latex")
    assert source is not None
    inputs.load(engine, source, [])
    while engine.next():
        pass
    return engine.meanings


def start(files: Files) -> Engine:
    meanings = Meanings()
    for name, meaning in _latex().table.items():
        meanings.define(name, meaning)
    engine = Engine(PRIMITIVES, files, meanings)
    engine.supplied.update(meanings.table)
    return engine
