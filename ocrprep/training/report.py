"""The recogniser's report on the held-out lines."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from sklearn.metrics import ConfusionMatrixDisplay, accuracy_score, classification_report

from ocrprep.text.metrics import aligned_characters

_PLOTTED = 24
_NAMES = {"": "(none)", " ": "(space)"}


def write_report(truths: Sequence[str], readings: Sequence[str], summary: str, folder: Path) -> None:
    """report.txt, with accuracy and each character's precision, recall and F, and confusions.png."""
    pairs = [pair for texts in zip(truths, readings, strict=True) for pair in aligned_characters(*texts)]
    wanted, found = ([_NAMES.get(character, character) for character in side] for side in zip(*pairs, strict=True))
    characters = [name for name, _ in Counter(wanted).most_common() if name != _NAMES[""]]
    table = classification_report(wanted, found, labels=characters, digits=3, zero_division=0)
    accuracy = f"Character accuracy: {100 * accuracy_score(wanted, found):.2f}%"
    (folder / "report.txt").write_text(f"{summary}\n{accuracy}\n\n{table}", encoding="utf-8")

    confused = Counter(name for pair in zip(wanted, found, strict=True) if pair[0] != pair[1] for name in pair)
    shown = sorted(name for name, _ in (confused or Counter(wanted)).most_common(_PLOTTED))
    axes = Figure(figsize=(10, 10), layout="constrained").subplots()
    ConfusionMatrixDisplay.from_predictions(
        wanted,
        found,
        labels=shown,
        display_labels=[name.replace("$", r"\$") for name in shown],
        ax=axes,
        cmap="Blues",
        colorbar=False,
        xticks_rotation="vertical",
        im_kw={"norm": "symlog"},
        text_kw={"fontsize": 7, "color": "black"},
    )
    axes.images[0].set_alpha(0.6)
    axes.set(title="The characters most often confused", xlabel="Read as", ylabel="In the transcription")
    axes.figure.savefig(folder / "confusions.png", dpi=90)  # type: ignore[union-attr]
