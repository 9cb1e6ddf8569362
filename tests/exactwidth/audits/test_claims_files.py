import contextlib
import random
from pathlib import Path

import pytest

from exactwidth.audits.targets import read_target
from proofs_check import InputError
from proofs_check.notation import reading

SAMPLE = Path(__file__).with_name("format-1.toml")
HEAD = 'format = 1\ntitle = "T"\n\n[[step]]\nid = "a"\n'  # A step's further keys start on line 6.
SPACES = 'claim = "width(x) > 0"\npoint = "x"\n'


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content):
        Path("p.claims.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_target("p.claims.toml")

    return read


def test_the_frozen_sample_is_read():
    paper = read_target(SAMPLE)
    steps = {step.id: step for step in paper.steps}
    assert (paper.title, paper.note, len(steps)) == ("Théorème de la grille", "A sample for the tests.", 9)
    assert reading(steps["sign"].claim) == "m^2 + log2(4) <= m for m >= 1, integer m"
    assert reading(steps["ceiling-with-9"].claim) == "6*s + 3 <= 9*s for s >= 1"
    assert steps["covers-shrink"].claim.functions == (("N", "decreasing"),)
    assert (steps["sign"].up_to, steps["ceiling-with-9"].timeout) == ({"m": 5}, 120)
    assert steps["lipschitz"].conjecture.class_counts == (2, 3)
    assert steps["lipschitz"].spaces == {"over": "integer:2", "min_points": 2, "max_points": 3}
    assert steps["measurability"].reason == "The class is finite, so every event is measurable."
    assert (steps["main"].trusted, steps["main"].source) == ("argued", f"{SAMPLE}:78")
    # Only in a claim about spaces is h the classifier.
    assert reading(steps["one-class"].claim) == "h(x) == h(y) for d(x, y) <= 1"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(read, encoding, newline):
    text = SAMPLE.read_text(encoding="utf-8")
    assert read(text.replace("\n", newline).encode(encoding)) == read(text)


@pytest.mark.parametrize(
    ("rest", "line", "words"),
    [
        ('claim = "x > 0"\ngivn = ["x > 1"]', 7, "unknown key 'givn'; did you mean given?"),
        ('claim = "x > 0"\nassume = ["x > 1"]', 7, "did you mean given?"),
        ('claim = "x > 0"\ntitle = "T"', 7, "belongs at the top of the file"),
        ('claim = "x > 0"\ngeneralises = "b"', 7, "in generalises: no step has the id 'b'"),
        ('claim = "x > 0"\ngeneralizes = "b"', 7, "did you mean generalises?"),
        ('claim = "expect(X*Y) == 0"\nindependent = ["X", "Y"]', 7, 'write independent = "X, Y"'),
        ('claim = "x + > 0"', 6, "column 5"),
        ('claim = "x > 0"\ngiven = [\n  "x > 1",\n  "x <",\n]', 7, "the hypothesis at column"),
        ('claim = "x > 0"\nlet = ["t = "]', 7, "definition"),
        ('claim = "x + 1"', 6, "is a number, not a statement"),
        ('claim = "log(x) > 0"', 6, "`log_base`"),
        ('claim = ["x > 0"]', 6, "one text in quotes"),
        ('claim = "x > 0"\ngiven = [1]', 7, "list of texts"),
        ('claim = "x > 0"\nkind = "lemma"', 7, "choose from step, theorem, misprint"),
        ('claim = "x > 0"\nexpect = "true"', 7, "choose from proved, checked"),
        ('claim = "x > 0"\nlog_base = 3', 7, "choose from e, 2, 10"),
        ('claim = "x > 0"\ntimeout = 0', 7, "positive number of seconds"),
        ('claim = "x > 0"\nup_to = 40', 7, "such as m=40"),
        ('claim = "x > 0"\nup_to = "x=40"', 7, "x is real"),
        ('claim = "x > 0"\nuses = ["b"]', 7, "no step has the id 'b'"),
        ('claim = "x > 0"\nrepairs = "aa"', 7, "did you mean 'a'?"),
        ('claim = "x > 0"\nuses = ["a"]', 7, "cycle, a -> a"),
        ('claim = "x > 0"\nrepairs = "a"', 4, "cycle, a -> a"),
        ('cited = "A"\nargued = "B"', 7, "both cited and argued"),
        ('cited = ""', 6, "cited is empty"),
        ('cited = "A"\nexpect = "proved"', 7, "choose from cited"),
        ('where = "here"', 4, "it has no claim"),
        ('cited = "A"\n[[step]]\nid = "a"\ncited = "B"', 8, "the step at p.claims.toml:4 has this id too"),
        (SPACES + 'over = "graphs"', 8, "add max_points"),
        (SPACES + "max_points = 3", 8, "add over"),
        (SPACES + 'over = "grafs"\nmax_points = 3', 8, "choose graphs, trees"),
        (SPACES + 'over = "graphs"\nmax_points = 2.5', 9, "positive whole number"),
        (SPACES + 'over = "graphs"\nmax_points = 3\nmin_points = 4', 9, "`min_points`"),
        (SPACES + 'over = "graphs"\nmax_points = 3\nclasses = 1', 10, "from 2 to"),
        (SPACES + 'over = "graphs"\nmax_points = 3\nup_to = "m=3"', 10, "for claims about numbers"),
        (r'claim = "\alpha > 0"', 6, "single quotes"),
        (r'claim = "x \ne 0"', 6, r"reads \ne as an escape"),
        (r'claim = "x > \nu"', 6, r"reads \nu as an escape"),
        ("claim = “x > 0”", 6, "straight quotes"),
        ('claim =\xa0"x > 0"', 6, "invisible character U+00A0"),
        ("claim = x > 0", 6, "not valid TOML"),
        ('claim = "x > 0"\nclaim = "x > 1"\n', 7, "each key once"),
        ('note = """\nkind = 1\n[[step]]\n"""  # kind = 2\nclaim = "x > 0"\n"kind" = 3', 11, "kind cannot be 3"),
    ],
)
def test_an_error_names_the_line_the_step_and_the_cause(read, rest, line, words):
    with pytest.raises(InputError) as error:
        read(HEAD + rest)
    assert str(error.value).startswith(f"p.claims.toml:{line}, step 'a': ")
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("format = 2\nnew_key = 1", ":1: the file has format 2, and this version reads format 1; upgrade"),
        ("format = true", "write format = 1"),
        ('format = 1\nclaim = "x > 0"', ":2: unknown key 'claim'; it belongs in a step"),
        ('format = 1\n[[steps]]\nid = "a"', ":2: unknown key 'steps'; did you mean step?"),
        ('[step]\nid = "a"', "double brackets"),
        ("format = 1", "there are no steps"),
        ('[[step]]\ncited = "A"', ":1, step 1: it has no id"),
        ('\nlet = ["t = 1 +"]\n[[step]]\nid = "a"\ncited = "A"', ":2: cannot read the definition"),
        ('\ngiven = ["x >"]\n[[step]]\nid = "a"\nclaim = "x > 0"', ":2, step 'a': cannot read the hypothesis"),
        ("", "the file is empty"),
        (b"%PDF-1.4\n\xff\0\x01 1 0 obj", "binary file"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_faults_of_the_whole_file(read, content, words):
    with pytest.raises(InputError, match=r"^p\.claims\.toml") as error:
        read(content)
    assert words in str(error.value)


def test_a_cycle_is_shown_in_the_order_of_use(read):
    text = "".join(f'[[step]]\nid = "{a}"\nargued = "."\nuses = "{b}"\n' for a, b in ("ab", "bc", "ca"))
    with pytest.raises(InputError, match="a -> b -> c -> a"):
        read(text)


def test_shared_keys_reach_every_step_in_any_spelling(read):
    top = 'given = "x > 0"\nint = "m, k"\nlet = ["alpha = 2*x", "t = alpha + 1", "unused = y"]\n'
    claims = ['"2t > m"', '"α > k"', r"'m\alpha > 0'"]
    paper = read(top + "".join(f'[[step]]\nid = "{n}"\nclaim = {claim}\n' for n, claim in enumerate(claims)))
    assert [reading(step.claim) for step in paper.steps] == [
        "2*(2*x + 1) > m for x > 0, integer m",
        "2*x > k for x > 0, integer k",
        "m*(2*x) > 0 for x > 0, integer m",
    ]


def test_a_definition_about_spaces_does_not_trouble_a_step_about_numbers(read):
    spaces = '[[step]]\nid = "a"\nclaim = "gap(x, x) == 0"\npoint = "x"\nover = "trees"\nmax_points = 3\n'
    paper = read('let = "gap(x, y) = width(x) - width(y)"\n' + spaces + '[[step]]\nid = "b"\nclaim = "d*f <= h"')
    assert [reading(step.claim) for step in paper.steps] == ["width(x) - width(x) == 0", "d*f <= h"]


def test_a_cited_step_may_be_stated_in_words(read):
    (step,) = read(HEAD + 'cited = "Sauer"\nclaim = "Growth is O(m^d)."').steps
    assert (step.claim, step.wording) == (None, "Growth is O(m^d).")


def test_a_file_of_spaces_is_found_beside_the_claims_file(tmp_path):
    (tmp_path / "few.g6").write_text("Bw\nBg\n")
    (tmp_path / "p.toml").write_text(HEAD + SPACES + 'over = "few.g6"\nmax_points = 3')
    assert read_target(tmp_path / "p.toml").steps[0].spaces["over"] == str(tmp_path / "few.g6")


def test_damaged_files_give_a_message_and_never_a_traceback(read):
    lines, chance, refused = SAMPLE.read_text(encoding="utf-8").splitlines(), random.Random(0), 0
    values = [
        "1",
        "-1",
        "1e999",
        "nan",
        "true",
        "[]",
        "[[1]]",
        "{}",
        "{a = [1]}",
        '""',
        '" "',
        "1979-05-27",
        '"\\u0000"',
    ]
    for _ in range(200):
        damaged, at = list(lines), chance.randrange(len(lines))
        cut = chance.randrange(len(lines[at]) + 1)
        damaged[at] = chance.choice(
            [
                "",
                lines[at][:cut],
                chance.choice(lines),
                *[f"{lines[at].partition('=')[0]}= {chance.choice(values)}"] * 4,
            ]
        )
        refused += 1
        with contextlib.suppress(InputError):
            read("\n".join(damaged))
            refused -= 1
    assert 50 < refused < 200


def test_a_shared_definition_warns_only_the_steps_that_use_it(read):
    steps = [rf"[[step]]\nid = '{n}'\nclaim = '{claim} \ge 0'\n" for n, claim in enumerate(("x^2", "q(x)"))]
    unused, used = read("let = 'q(x) = g(x)^2'\n" + "".join(steps).replace(r"\n", "\n")).steps
    assert (bool(unused.warnings), bool(used.warnings)) == (False, True)


@pytest.mark.parametrize(
    ("written", "groups"), [('"X, Y"', [("X", "Y")]), ('[["X", "Y"]]', [("X", "Y")]), ('["X", "Y"]', [("X",), ("Y",)])]
)
def test_groups_of_independent_families(read, written, groups):
    (step,) = read(f'{HEAD}claim = "expect(X[1]*Y[1]) == 0"\nrandom = "X, Y"\nindependent = {written}').steps
    assert list(step.claim.independent) == groups


@pytest.mark.parametrize("name", ["x'", "x_prime"])
def test_a_shared_definition_with_a_prime_is_found_in_either_spelling(read, name):
    (step,) = read(f'let = "{name} = x + 1"\n[[step]]\nid = "a"\nclaim = "x\' > x"').steps
    assert reading(step.claim) == "x + 1 > x"
