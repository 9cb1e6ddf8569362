"""The `cover` command, as a user runs it."""

import json
from pathlib import Path

import networkx as nx
import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"
TOWNS = str(EXAMPLES / "towns.csv")


def test_a_cover_and_its_certificate(cli, tmp_path):
    file = str(tmp_path / "cover.json")
    run = cli("cover", TOWNS, "--radius=4.5", "--json", "--certificate", file)
    assert run.code == 0
    assert (
        run.json.items() >= {"points": 8, "diameter": "14", "lower": 3, "upper": 3, "evidence": "certificate"}.items()
    )
    assert cli("verify", file, "--space", TOWNS).code == 0
    assert cli("verify", file, "--space", str(EXAMPLES / "flights.csv"), "--closure").code == 1
    Path(file).write_text(json.dumps(json.loads(Path(file).read_text()) | {"lower": 4}))
    assert cli("verify", file).code == 1


def test_the_least_radius_and_a_packing(cli, tmp_path):
    run = cli("cover", TOWNS, "--centres", "2", "--json", "--certificate", str(tmp_path / "radius.json"))
    assert (run.code, run.json["radius"], len(run.json["centres"])) == (0, "11/2", 2)
    assert cli("verify", str(tmp_path / "radius.json")).code == 0
    assert len(cli("cover", TOWNS, "--radius", "7", "--packing", "--json").json["packing"]) == 3


@pytest.mark.parametrize(("name", "start"), [("n.png", b"\x89PNG"), ("n.SVG", b"<?xml")])
def test_the_profile_and_its_plot(cli, tmp_path, name, start):
    (space := tmp_path / "$\\frac$.csv").write_text("x,y\n0,0\n1,1\n3,3\n")
    run = cli("cover", str(space), "--metric", "l2", "--profile", "--plot", str(tmp_path / name), "--json")
    assert [(step["radius"], step["upper"]) for step in run.json["profile"]] == [
        ("0", 3),
        ("sqrt(2)", 2),
        ("sqrt(8)", 1),
    ]
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize("job", [["--radius", "1"], ["--centres", "60"], ["--profile"], ["--radius", "2", "--packing"]])
def test_at_the_time_limit_the_answer_is_a_pair_of_bounds(cli, tmp_path, job):
    nx.write_graph6(nx.convert_node_labels_to_integers(nx.grid_2d_graph(16, 16)), space := tmp_path / "grid.g6")
    certificate = ["--certificate", str(tmp_path / "c.json")] if len(job) == 2 else []
    run = cli("cover", str(space), *job, *certificate, "--timeout", "1e-9")
    assert run.code == 3
    assert "raise --timeout" in run.out and " = " not in run.out
    assert not (tmp_path / "c.json").exists()


def test_names_stay_text_and_choices_go_to_standard_error(cli, tmp_path):
    (space := tmp_path / "s.csv").write_text("from,to,km\n[bold]a,b,1\n[bold]a,c,1\n")
    run = cli("cover", str(space), "--radius", "1")
    assert "centres: [bold]a" in run.out
    assert "took the column km" in run.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([TOWNS], "exactly one of"),
        ([TOWNS, "--radius", "1", "--profile"], "exactly one of"),
        ([TOWNS, "--radius", "wide"], "--radius is 'wide'"),
        ([TOWNS, "--radius", "-1"], "negative"),
        ([TOWNS, "--centres", "0"], "--centres"),
        ([TOWNS, "--profile", "--plot", "n.txt"], ".png"),
        ([TOWNS, "--profile", "--certificate", "c.json"], "--certificate is for"),
        ([TOWNS, "--radius", "1", "--certificate", "no/such/c.json"], "no folder"),
        ([TOWNS, "--radius", "1", "--format", "xls"], "no format"),
        (["absent.csv", "--radius", "1"], "absent.csv: cannot read"),
        ([str(EXAMPLES / "flights.csv"), "--radius", "1"], "--closure"),
    ],
)
def test_bad_input(cli, arguments, message):
    run = cli("cover", *arguments)
    assert (run.code, run.out) == (2, "")
    assert message in run.err
