import json
from fractions import Fraction
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"
WIDTH = ("m=64", "C=2", "D=1", "gamma=1/2", "delta=1/2", "N=2")
LABELS = "point,label\na,red\nb,red\nc,[blue]\n"
DISTRIBUTION = "point,label,probability\na,1,0.4\nb,1,1/5\nb,2,10%\nc,2,0.3\n"
TABLE = "x,y,answer\n3,4,yes\n-1,0.5,no\n0.3,-2,yes\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def file(name, text):
        Path(name).write_text(text, encoding="utf-8")
        return name

    file("line.csv", "from,to,weight\na,b,1\nb,c,2\n")
    return file


def test_width_gives_exact_values_and_the_limit(cli, write):
    sample = write("s.csv", "point,label\na,red\nb,red\nc,[blue]\nc,red\n")
    run = cli("width", "line.csv", "--labels", write("h.csv", LABELS), "--sample", sample, "--gamma", 2, "--json")
    assert run.code == 0
    assert run.json["width"] == {"a": "3", "b": "2", "c": "2"}
    assert run.json["f"]["a"] == {"red": "3", "[blue]": "-3"}
    assert (run.json["sample_error"], run.json["width_error"]) == ("1/4", "3/4")
    best = run.json["best"]["cell-agnostic"]
    assert (best["gamma"], best["from_below"], best["width_error"], best["vacuous"]) == ("2", True, "1/4", True)
    assert "f([blue])" in cli("width", "line.csv", "--labels", "h.csv").out


@pytest.mark.parametrize(
    "text",
    ["a,red\nb,red\nc,[blue]\n", "\ufeffMy labels\r\n\r\nClass;Node\r\nred;a\r\nred;b\r\n[blue];c\r\n",
     "town\tlabel\nc\t[blue]\na\tred\nb\tred\na\tred\n"],
)  # fmt: skip
def test_label_tables_as_people_save_them(cli, write, text):
    run = cli("width", "line.csv", "--labels", write("h.csv", text), "--json")
    assert run.json["labels"] == {"a": "red", "b": "red", "c": "[blue]"}


def test_width_builds_a_nearest_neighbour_classifier_and_plots(cli, write):
    run = cli("width", "line.csv", "--sample", write("s.csv", "point,label\na,1\nc,2.0\n"), "--plot", "p.svg", "--json")
    assert run.json["labels"] == {"a": "1", "b": "1", "c": "2"}
    assert "penalty" in Path("p.svg").read_text(encoding="utf-8")


def test_a_label_that_only_the_sample_has_draws_a_warning(cli, write):
    run = cli("width", "line.csv", "--labels", write("h.csv", LABELS), "--sample", write("s.csv", "a,Red\n"), "--json")
    assert "line 1" in run.err and (run.json["sample_error"], run.json["classes"]) == ("1", 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LABELS + "z,red\n", "h.csv, line 5: the space has no point z"),
        ("point,label\na,red\nb,blue\n", "point c has no label"),
        ("point,label\na,red\nb,\nc,red\n", "line 3, column 2: point b has no label"),
        (LABELS + "a,green\n", "line 5: point a is labelled green, but red on line 2"),
        ("z,red\na,red\nb,red\nc,red\n", "line 1: no column is named point"),
        ("point,label\n", "no rows"),
        ("point,label\na,red\nb,red,dark\nc,red\n", "line 3: there are 3 cells"),
    ],
)
def test_bad_labels_name_the_row(cli, write, text, message):
    run = cli("width", "line.csv", "--labels", write("h.csv", text))
    assert run.code == 2 and message in run.err and not run.out


def test_a_width_above_the_diameter_is_refused(cli, write):
    run = cli("width", "line.csv", "--sample", write("s.csv", LABELS), "--gamma", 4)
    assert run.code == 2 and "diameter" in run.err


@pytest.mark.parametrize("words", [("--set", *WIDTH), [f"--set={word}" for word in WIDTH], ("--set", ",".join(WIDTH))])
def test_bound_takes_its_parameters_in_any_of_three_ways(cli, words):
    found = cli("bound", *words, "width-zero", "--digits", 5, "--json").json
    assert (found["lower"], found["upper"], found["vacuous"]) == ("0.89624", "0.89625", False)


def test_bound_says_vacuous_and_finds_the_least_m(cli, write):
    assert "vacuous" in cli("bound", "width-zero", "--set", "m=5", *WIDTH[1:]).out
    given = ("--set", "C=2", "gamma=2.99", "delta=0.05", "--space", "line.csv")
    assert cli("bound", "width-zero", *given, "--below", 1, "--json").json["least_m"] == 75
    assert "zhang-cover" in cli("bound", "--json").json["bounds"]


def test_risk(cli, write):
    given = ("risk", "line.csv", "--distribution", write("p.csv", DISTRIBUTION))
    one = (*given, "--m", 2, "--gamma", 1, "--epsilon", 0.5, "--json")
    assert cli(*one).json["probability"] == "4/25"
    assert cli(*one, "--empty-classes", "forbid").json["probability"] == "1/10"
    assert "5.00e+98 times" in cli(*given, "--m", 100, "--bound", "width-zero", "--delta", 0.05).out
    assert len(cli(*given, "--m", 9000, "--gamma", 1, "--epsilon", 0.2, "--json").json["probability"]) > 4300
    stopped = cli(*one, "--timeout", "1e-9")
    assert stopped.code == 3 and stopped.json["probability"] is None and "time limit" in stopped.out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("0.4", "0.39", "lines 2 to 5: the probabilities sum to 0.99"), ("0.4", "often", "line 2, column 3: 'often'"),
     ("0.3", "-0.3", "line 5, column 3"), ("c,2", "q,2", "line 5: the space has no point q")],
)  # fmt: skip
def test_bad_distributions_name_the_row(cli, write, old, new, message):
    path = write("p.csv", DISTRIBUTION.replace(old, new))
    run = cli("risk", "line.csv", "--distribution", path, "--m", 2, "--gamma", 1, "--epsilon", 0.5)
    assert run.code == 2 and message in run.err


@pytest.mark.parametrize(
    "weights", ["y,x,threshold\n0,4,-3\n", "unit,x,y,bias\nu,4,0,3\n", "4,0,-3\n", "w1;w2;theta\n0,4;0;-0,3\n"]
)
def test_committee_folds_thresholds_in(cli, write, weights):
    run = cli("committee", write("t.csv", TABLE), "--label", "answer", "--weights", write("w.csv", weights), "--json")
    assert (run.json["accuracy"], run.json["margins"], run.json["R"]) == ("1", ["1/5"], "sqrt(26)")
    assert run.json["bounds"]["committee-uniform-zero"]["vacuous"]


def test_columns_of_remarks_are_ignored_with_a_warning(cli, write):
    table = write("t.csv", "id,x,answer,note\n1,0.5,yes,fine\n2,-1,no,\n")
    weights = write("w.csv", "unit,x,remark\nu,2,checked\n")
    run = cli("committee", table, "--label", "answer", "--weights", weights, "--json")
    assert run.json["margins"] == ["1/2"] and "t.csv, line 1, column 4" in run.err
    # 36·8² log2(2·34·4 + 1), at the radius 1/8 on 4 points
    assert run.json["bounds"]["committee-uniform-zero"]["zhang_log2_covers"] == ["18645.71246"]
    total = cli("committee", table, "--label", "answer", "--weights", write("w.csv", "unit,x\nu,2\nTotal,2\n"))
    assert total.code == 2 and "line 3" in total.err


def test_labels_that_differ_only_in_case_draw_a_warning(cli, write):
    run = cli("width", "line.csv", "--labels", write("h.csv", "point,label\na,red\nb,Red\nc,blue\n"))
    assert run.code == 0 and "line 3: the labels Red and red" in run.err


def test_cells_with_more_digits_than_a_float_are_exact(cli, write):
    table = write("t.csv", "x,label\n0.09999999999999999999,1\n1/3,1\n")
    run = cli("committee", table, "--label", "label", "--weights", write("w.csv", "x\n2\n"), "--gamma", 0.1, "--json")
    assert run.json["bounds"]["committee-fixed-agnostic"]["margin_error"] == "1/2"


def test_committee_trains_and_its_saved_weights_give_the_same_margins(cli, write):
    given = ("committee", EXAMPLES / "quadrants.csv", "--label", "kind", "--json")
    trained = cli(*given, "--folds", 3, "--save-weights", "w.csv")
    assert Fraction(trained.json["accuracy"]) > 0.9
    assert json.loads(cli(*given, "--folds", 3).out) == trained.json
    loaded = cli(*given, "--weights", "w.csv").json
    assert (loaded["margins"], loaded["bounds"]) == (trained.json["margins"], trained.json["bounds"])


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (TABLE.replace("0.5", "half"), (), "t.csv, line 3, column 2: 'half' is not a number"),
        (TABLE.replace("0.5", ""), (), "line 3, column 2: a number is missing"),
        (TABLE + "1,1,maybe\n", (), "line 5, column 3: 'maybe' is a third label"),
        (TABLE.replace("answer", "class"), (), "no column is named answer"),
        (TABLE, ("--gamma", "2"), "margins up to 1"),
        (TABLE, ("--combine", "h1 or h2"), "--weights"),
        (TABLE, ("--positive", "si"), "no example has the label si"),
    ],
)
def test_bad_committee_input(cli, write, table, options, message):
    run = cli("committee", write("t.csv", table), "--label", "answer", *options)
    assert run.code == 2 and message in run.err


def test_committee_does_not_save_its_weights_over_its_examples(cli, write):
    table = write("t.csv", TABLE)
    before = Path(table).read_bytes()
    assert "would overwrite" in cli("committee", table, "--label", "answer", "--save-weights", table).err
    assert Path(table).read_bytes() == before


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("x,y,label", ()),
        ("0,1,target", ("--labels", "own.csv")),
        ("a,b,kind", ("--label", "kind")),
        ("a,b,class", ("--columns", "1-2", "--sample", "own.csv")),
        ("", ("--label", "3", "--labels", "own.csv", "--sample", "own.csv")),
    ],
)
def test_the_labels_may_be_a_column_of_the_points(cli, tmp_path, monkeypatch, header, options):
    monkeypatch.chdir(tmp_path)
    Path("own.csv").write_text(f"{header}\n3,3,7\n3,4,7\n6,4,9\n")
    assert cli("width", "own.csv", "--metric", "l1", "--json", *options).json["width"] == {"0": "4", "1": "3", "2": "3"}


def test_width_leads_with_the_papers_bound_and_says_what_it_is_about(cli, tmp_path):
    (path := tmp_path / "own.csv").write_text("x,label\n0,a\n1,a\n5,b\n")
    out = cli("width", path, "--metric", "l1", "--sample", path).out
    assert out.startswith("the paper's width-") and "true error" not in out
    assert "from the 3 points of this space" in " ".join(out.split())


def test_committee_says_when_it_thins_the_rows_and_skips_old_row_names(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("exactwidth.learning.training.validation.MOST_TRAINING_EXAMPLES", 10)
    rows = "".join(f"{i},{i},{i - 5.5},{int(i > 5)}\n" for i in range(12))
    (path := tmp_path / "twice.csv").write_text(",Unnamed: 0,x,label\n" + rows)
    run = cli("committee", path, "--label", "label", "--folds", 0)
    assert "10 of the 12 rows" in run.err and "the first 2 columns" in run.err
