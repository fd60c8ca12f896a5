"""An evaluation as one HTML file that needs nothing else."""

import base64
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.axes import Axes

from ocrprep.evaluation import plots, summary
from ocrprep.evaluation.crops import ERROR_COLOURS
from ocrprep.evaluation.ranking import agreement
from ocrprep.evaluation.results import Evaluation, Row, higher_is_better
from ocrprep.text.metrics import Pair, aligned_characters, runs


def render(evaluation: Evaluation) -> str:
    environment = Environment(
        loader=PackageLoader("ocrprep.evaluation"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters |= {"data_url": _data_url, "number": summary.number}
    pixels_and_reading = agreement(evaluation.rows, "f_measure", "cer")
    order = {standing.method: place for place, standing in enumerate(evaluation.standings)}
    pages = [
        _page(evaluation, sorted(rows, key=lambda row: order[row.method]))
        for _, rows in groupby(evaluation.rows, lambda row: row.image)
    ]
    return environment.get_template("report.html").render(
        evaluation=evaluation,
        name=Path(evaluation.source).resolve().name,
        summary=summary,
        time_plot=_plot(plots.draw_time_and_quality, evaluation),
        pixel_plot=_plot(plots.draw_pixels_and_reading, evaluation) if pixels_and_reading else None,
        agreement=pixels_and_reading,
        pages=pages,
        shown=[page for page in pages if page["shown"]],
        colours=ERROR_COLOURS,
    )


def _plot(draw: Callable[[Axes, Evaluation], None], evaluation: Evaluation) -> Markup:
    figure, (axes,) = plots.new_figure()
    draw(axes, evaluation)
    return Markup(plots.svg(figure))  # the methods' names are escaped there


def _page(evaluation: Evaluation, rows: list[Row]) -> dict[str, Any]:
    measure, reference = evaluation.measure, evaluation.references.get(rows[0].image)
    shown = any(row.picture for row in rows)
    scores = [row.scores[measure] for row in rows if measure in row.scores]
    return {
        "name": rows[0].image,
        "rows": rows,
        "shown": shown,
        "best": (max if higher_is_better(measure) else min)(scores, default=None),
        "basis": reference.basis if reference else None,
        "texts": {row.method: _differences(evaluation, row, rows) for row in rows if shown and row.text is not None},
    }


def _differences(evaluation: Evaluation, row: Row, rows: list[Row]) -> list[Pair]:
    """Against the page's reference or, where it has none, against the best method's reading."""
    reference = evaluation.references.get(row.image)
    truth = reference.text if reference else rows[0].text
    return runs(aligned_characters(truth or "", row.text or "", evaluation.settings["fold"]))


def _data_url(picture: bytes) -> str:
    kind = "png" if picture.startswith(b"\x89PNG") else "jpeg"
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"
