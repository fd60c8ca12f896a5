"""Rank binarizers on the `degraded` and `damaged` pages, and rewrite the results in docs/evaluation.md.

    python benchmarks/evaluation.py PAGES [--docs docs] [--reports FOLDER]

PAGES holds the two sets. It takes a few minutes; run it on an idle machine, because it also measures time.
"""

import argparse
import re
import textwrap
from pathlib import Path

import ocrprep
from ocrprep.evaluation import plots, reports
from ocrprep.evaluation.ranking import agreement
from ocrprep.evaluation.results import Evaluation
from ocrprep.evaluation.summary import ranking_cells

SETS = ("degraded", "damaged")
METHODS = (
    *("auto", "neural", "howe", "xiong", "combined", "ensemble", "gatos", "su", "flatten+otsu"),
    *("sauvola", "isauvola", "wolf", "nick", "niblack", "bernsen", "otsu", "li"),
)
TIME_PLOT, PIXEL_PLOT = "images/evaluation-time.svg", "images/evaluation-f-measure.svg"


def markdown(rows: list[list[str]]) -> str:
    rule = ["---" if heading in ("Method", "") else "--:" for heading in rows[0]]
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], rule, *rows[1:]])


def ranking_table(evaluation: Evaluation) -> str:
    headings, *rows = ranking_cells(evaluation)
    for row, standing in zip(rows, evaluation.standings, strict=True):
        row[1] = f"`{row[1]}`"
        row.insert(2, f"{standing.means['estimate']:.1f}")
    return markdown([[*headings[:2], "Estimate", *headings[2:]], *rows]).replace("| * |", "| yes |")


def findings(evaluation: Evaluation) -> dict[str, str]:
    """`auto` is left out of the correlations: it chooses by the estimate, which would flatter them."""
    rows = [row for row in evaluation.rows if row.method != "auto"]
    errors = {each.method: each.means["cer"] for each in evaluation.standings}
    single = next(method for method in errors if method not in ("auto", "none"))
    found = {
        "Character error of `auto`": f"{errors['auto']:.2f}",
        "of the best single binarizer": f"{errors[single]:.2f} (`{single}`)",
        "of the grey page": f"{errors['none']:.2f}",
    }
    for measure, name in (("estimate", "Estimate"), ("f_measure", "F-measure")):
        if match := agreement(rows, measure, "cer"):
            found[f"{name} against character error: Spearman over the methods"] = f"{match.methods:.2f}"
            found[f"{name}: the same within a page, averaged"] = f"{match.within_pages:.2f}"
            found[f"{name}: pages on which its winner reads best"] = f"{match.same_winner} of {match.pages}"
    return found


def prediction(evaluation: Evaluation) -> str:
    bitonal = [each for each in evaluation.standings if "f_measure" in each.means and each.method != "auto"]
    by_pixels = sorted(bitonal, key=lambda each: -each.means["f_measure"])
    close = [each.means["cer"] for each in by_pixels[1:6]]
    return textwrap.fill(
        "F-measure weeds out bad binarizers, but is a weak guide among good ones. On `damaged`, the best by F-measure, "
        f"`{by_pixels[0].method}`, is number {bitonal.index(by_pixels[0]) + 1} of {len(bitonal)} by character error, "
        f"and the next {len(close)} by F-measure range from {min(close):.1f} to "
        f"{max(close):.1f} in character error. The first table has the correlations.",
        120,
    )


def results(evaluations: dict[str, Evaluation]) -> str:
    found = [findings(evaluation) for evaluation in evaluations.values()]
    labels = dict.fromkeys(label for each in found for label in each)
    rows = [[label, *(each.get(label, "") for each in found)] for label in labels]
    parts = [markdown([["", *(f"`{name}`" for name in evaluations)], *rows])]
    parts.append(f"![Character error against time on both sets]({TIME_PLOT})")
    for name, evaluation in evaluations.items():
        parts += [f"### `{name}`", ranking_table(evaluation)]
    parts += ["### How far F-measure predicts OCR accuracy", prediction(evaluations["damaged"])]
    parts.append(f"![Character error against F-measure on the damaged pages]({PIXEL_PLOT})")
    return "\n\n".join(parts)


def pictures(evaluations: dict[str, Evaluation]) -> dict[str, str]:
    times, panels = plots.new_figure(len(evaluations))
    for axes, (name, evaluation) in zip(panels, evaluations.items(), strict=True):
        plots.draw_time_and_quality(axes, evaluation)
        axes.set_title(name)
    pixels, (axes,) = plots.new_figure()
    plots.draw_pixels_and_reading(axes, evaluations["damaged"])
    return {TIME_PLOT: plots.svg(times), PIXEL_PLOT: plots.svg(pixels)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--docs", type=Path, default=Path(__file__).parents[1] / "docs")
    parser.add_argument("--reports", type=Path, help="also save each set's HTML and JSON report here")
    options = parser.parse_args()
    evaluations = {name: ocrprep.evaluate(options.pages / name, METHODS, device="cpu", progress=True) for name in SETS}
    for name, evaluation in evaluations.items():
        print(*evaluation.errors, sep="\n", end="\n" * bool(evaluation.errors))
        for suffix in ("html", "json") if options.reports else ():
            options.reports.mkdir(parents=True, exist_ok=True)
            (options.reports / f"{name}.{suffix}").write_bytes(reports.FORMATS[suffix](evaluation))
    text = results(evaluations)
    print(text)
    page = options.docs / "evaluation.md"
    between_marks = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end of results -->)", re.DOTALL)
    page.write_text(between_marks.sub(lambda _: f"\n{text}\n\n", page.read_text("utf-8")), "utf-8")
    for name, picture in pictures(evaluations).items():
        (options.docs / name).write_text(picture, "utf-8")


if __name__ == "__main__":
    main()
