import pytest

from exactwidth.review.context.wording import cues


@pytest.mark.parametrize(
    ("sentence", "mood"),
    [
        ("we have ?", "stated"),
        ("let ?", "defined"),
        ("let $ be large; then ?", "stated"),
        ("# where ?", "defined"),
        ("# since ?", "stated"),
        ("suppose that $ and ?", "supposed"),
        ("let $ be such that ?", "supposed"),
        ("if ?, then $", "condition"),
        ("if $, then ?", "stated"),
        ("if $, ?.", "stated"),
        ("if $ and ?, then #", "condition"),
        ("for all ?, we have #", "quantifier"),
        ("for all $, ? and $, we have #", "quantifier"),
        ("for all $, ?.", "stated"),
        ("the fact that ? for $", "stated"),
        ("the fact that $ for ?", "quantifier"),
        ("we now show that ?", "mentioned"),
        ("it suffices to find $ such that ?", "mentioned"),
        ("we claim that for all $, ?.", "mentioned"),
        ("we do not have ?", "mentioned"),
        ("the bound ? does not hold", "mentioned"),
        ("the probability that ? is small", "mentioned"),
        ("either ? or $", "mentioned"),
        ("? if and only if $", "mentioned"),
    ],
)
def test_the_words_around_a_formula_give_its_mood(sentence, mood):
    assert cues.mood(*sentence.split("?")) == mood
