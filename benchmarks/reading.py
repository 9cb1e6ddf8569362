"""What reading a book costs, beside `audit --suggest` of an earlier release. It needs a POSIX system.

Reading is loading the book, and making a claim of each link under the sorts that the text near it shows. Planning is
all that `review` does before it decides a link, which adds the prose, the inline formulas and each link's facts.

Each run is a whole process, start-up included, on a generated book in which no two displays are alike.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

PREAMBLE = r"""\documentclass{book}
\newtheorem{lemma}{Lemma}
\newcommand{\eps}{\varepsilon}
\newcommand{\ratio}[2][n]{\frac{#2}{#1}}
\DeclarePairedDelimiter{\up}{\lceil}{\rceil}
\begin{document}
"""
#: A lemma and its proof, with two displays. Both releases can read all of it.
LEMMA = r"""
\begin{lemma}\label{lem:@}
Let $0 < \eps \le 1$ and $n \ge @$. Then the grid, whose spacing is $h = \eps / @$, has few points:
\[ \up*{\ratio[\eps]{@}} \le \ratio[\eps]{@ + 1} . \]
\end{lemma}
\begin{proof}
We count the points on one axis, and then round up, as in the proof of Lemma~\ref{lem:1}. Since $\eps \le 1$,
\begin{align}
  \ratio{@ \ln(1 + \eps)} + \sqrt{@ n} &\le \ratio{@ \eps} + \sqrt{@ n} \label{eq:@} \\
    &\le \ratio{@} + \frac{@ + n}{2} \\
    &= \frac{2 \cdot @ + @ n + n^2}{2n} .
\end{align}
\end{proof}
"""
READ = """
import sys
from exactwidth.manuscripts.document import Display, Inline
from exactwidth.manuscripts.loading import load
from proofs_check.notation.documents import Survey, read_link, split_display
survey, claims = Survey(), []
items = [item for item in load(sys.argv[1]).items if isinstance(item, (Inline, Display))]
for position, item in enumerate(items):
    survey.add(item.formula.latex, position)
for position, item in enumerate(items):
    if isinstance(item, Display):
        context = survey.near(position)
        claims += [read_link(link.formula, context=context) for link in split_display(item.formula.latex).links]
assert len(claims) == int(sys.argv[2])
"""
PLAN = """
import sys
from exactwidth.manuscripts.loading import load
from exactwidth.review.following import follow
from exactwidth.review.results import Outcome
review = follow(load(sys.argv[1]), lambda tasks: [Outcome("open")] * len(tasks))
assert len(review.links) == int(sys.argv[2]) and not review.counts["unread"], review.counts
"""
SUGGEST = "from exactwidth.cli.app import main; main()"


def book(displays: int) -> str:
    lemmas = (
        "\\section{Grids}" * (number % 10 == 1) + LEMMA.replace("@", str(number))
        for number in range(1, displays // 2 + 1)
    )
    return PREAMBLE + "".join(lemmas) + "\\end{document}\n"


def measure(program: str, arguments: list[str], source: Path, runs: int) -> tuple[float, float]:
    """The median CPU seconds of the process, and its peak megabytes."""
    seconds, peak = [], 0.0
    for _ in range(runs):
        environment = {**os.environ, "PYTHONPATH": str(source)}
        command = [sys.executable, "-P", "-c", program, *arguments]
        process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        if status:
            raise SystemExit(f"the run failed: {' '.join(arguments)}")
        seconds.append(usage.ru_utime + usage.ru_stime)
        peak = max(peak, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
    return statistics.median(seconds), peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="a folder that holds the packages of the release to compare with")
    parser.add_argument("--displays", type=int, nargs="+", default=[100, 1000, 10_000])
    parser.add_argument("--runs", type=int, default=3)
    options, here = parser.parse_args(), Path(__file__).resolve().parent.parent
    print("| Displays | Release's `--suggest` | `--suggest` | Reading | Planning | Peak memory |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for displays in options.displays:
            path = Path(folder, "book.tex")
            path.write_text(book(displays))
            before, now = (
                measure(SUGGEST, ["audit", str(path), "--suggest"], source, options.runs)[0]
                for source in (options.release.resolve(), here)
            )
            (reading, _), (planning, peak) = (
                measure(program, [str(path), str(displays // 2 * 4)], here, options.runs) for program in (READ, PLAN)
            )
            times = " | ".join(f"{each:.2f} s ({each / before:.1f}×)" for each in (now, reading, planning))
            print(f"| {displays:,} | {before:.2f} s | {times} | {peak:.0f} MB |")


if __name__ == "__main__":
    main()
