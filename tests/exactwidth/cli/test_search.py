from xml.etree import ElementTree

import pytest

LIPSCHITZ = ("abs(f(k,x) - f(k,y)) <= 2*d(x,y)", "--point", "x,y", "--class", "k")


def test_json_has_the_witness(cli):
    run = cli("search", "diam <= 3*width(x)", "--point=x", "--json")
    assert (run.code, run.err, run.json["verdict"], run.json["cases"]) == (1, "", "refuted", None)
    witness = run.json["witness"]
    d, labels, x = [list(map(int, row)) for row in witness["distances"]], witness["labels"], witness["values"]["x"]
    assert max(map(max, d)) == 4 > 3 * min(d[x][y] for y in range(3) if labels[y] != labels[x])


def test_checked_says_what_was_covered_and_never_proved(cli):
    run = cli("search", *LIPSCHITZ, "--over", "graphs", "--max-points", "4", "--classes", "2,3")
    assert run.code == 0 and run.out.startswith("checked") and "proved" not in run.out
    cases = 2 * (1 * 2 * 4 + 2 * 6 * 9 + 6 * 14 * 16) + 3 * (2 * 6 * 9 + 6 * 36 * 16)
    assert f"{cases:,} cases" in run.out and "tightest on 2 points" in run.out
    assert max(map(len, run.out.splitlines())) <= 80


def test_a_claim_may_start_with_a_minus_and_unknown_exits_3(cli):
    run = cli("search", "-diam < 0", "--given", "size > 9", "--over", "trees", "--max-points", "4")
    assert run.code == 3 and "no case met the hypotheses" in run.out


def test_a_file_keeps_its_names_as_text_in_the_terminal_and_the_picture(cli, tmp_path):
    (space := tmp_path / "space.csv").write_text("source,target,weight\n[red]a,<b>&$x^$,0.5\n<b>&$x^$,c,2\n")
    run = cli("search", "width(x) < 2.5", "--point", "x", "--over", space, "--plot", tmp_path / "witness.svg")
    assert run.code == 1 and "[red]a-<b>&$x^$ (1/2)" in run.out
    texts = {node.text for node in ElementTree.parse(tmp_path / "witness.svg").iter()}
    assert {"[red]a", "<b>&$x^$", "1/2", "2", "x", "class 1", "class 2"} <= texts


def test_there_is_no_picture_without_a_witness(cli, tmp_path):
    run = cli("search", "diam > 0", "--max-points", "3", "--plot", tmp_path / "witness.png")
    assert run.code == 0 and "no witness" in run.err and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--classes", "k"), "use --class"),
        (("--class", "3"), "--classes"),
        (("--plot", "witness.gif"), ".svg, .png or .pdf"),
        (("--checkpoint", "no/such/folder/run.json"), "cannot write"),
        (("--over", "integer:9", "--max-points", "9"), "too large to finish"),
    ],
)
def test_bad_options_exit_2(cli, options, message):
    run = cli("search", *LIPSCHITZ, *options)
    assert (run.code, run.out) == (2, "") and message in run.err


def test_an_integer_may_be_named_in_latex(cli):
    run = cli("search", r"\ell^2 \ge \ell", "--int", r"\ell", "--max-points", "2", "--timeout", "60", "--json")
    assert run.json["verdict"] in ("checked", "proved") and "integer ell" in run.json["reading"]
