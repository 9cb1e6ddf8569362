import subprocess
import sys

PAPER = """
[[step]]
id = "right"
claim = "x^2 >= 0"

[[step]]
id = "wrong"
where = "Lemma 2"
claim = "x^2 > 0"

[[step]]
id = "known-to-be-wrong"
claim = "x^2 > 0"
expect = "refuted"

[[step]]
id = "borrowed"
cited = "Hoeffding"
"""


def test_each_step_is_a_test(pytester):
    pytester.makefile(".claims.toml", paper=PAPER)
    pytester.makefile(".toml", other="[[step]]")
    result = pytester.runpytest("-rs", "--claims-timeout", "120", "--strict-markers", "-m", "claims")
    result.assert_outcomes(passed=2, failed=1, skipped=1)
    result.stdout.fnmatch_lines(["paper.claims.toml:5", "refuted*wrong*Lemma 2", "*at*x = 0", "*cited: Hoeffding"])
    pytester.runpytest("paper.claims.toml::borrowed").assert_outcomes(skipped=1)


def test_a_faulty_file_is_a_collection_error_with_no_traceback(pytester):
    pytester.makefile(".claims.toml", paper='[[step]]\nid = "a"\nclam = "x > 0"')
    result = pytester.runpytest()
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["paper.claims.toml:3, step 'a': unknown key 'clam'; did you mean claim?"])
    result.stdout.no_fnmatch_line("*claims_files.py*")


def test_loading_the_plugin_does_not_import_the_library():
    code = "import sys, exactwidth.pytest_plugin; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    ours = {name for name in modules if name.startswith(("exactwidth", "proofs_check", "finite_spaces", "numpy"))}
    assert ours == {"exactwidth", "exactwidth.pytest_plugin"}
