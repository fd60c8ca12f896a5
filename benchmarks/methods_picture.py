"""Draw every method's result on one generated sample: `python benchmarks/methods_picture.py`."""

import random
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from timing import chain_for

from ocrprep.arrays import Gray
from ocrprep.methods import registry
from ocrprep.methods.chain import Chain
from ocrprep.synthesis import defects, plain_page

FOLDER = Path(__file__).parents[1] / "docs" / "images"
TEXT = "The harbour master wrote\nin 1887 that the old quay\nhad stood for ninety years."
SEED, SIZE, COLUMNS, CAPTION, GAP = 11, 30, 4, 24, 8


def sample() -> Gray:
    rng = random.Random(SEED)
    page = cv2.GaussianBlur(plain_page(TEXT, SIZE, margin=14), (0, 0), 0.8).astype(np.float32) / 255 * 0.7 + 0.2
    for defect in (defects.bleed_through, defects.stain, defects.texture):
        page = defect(page, SIZE, rng)
    page = page * np.linspace(1, 0.55, page.shape[1]) + 0.012 * defects.grain(page.shape, rng)
    return (page.clip(0, 1) * 255).astype(np.uint8)


def save_sheet(name: str, results: dict[str, Gray]) -> None:
    height, width = next(iter(results.values())).shape
    cell_width, cell_height = width + GAP, height + CAPTION + GAP
    sheet = Image.new("L", (COLUMNS * cell_width + GAP, -(-len(results) // COLUMNS) * cell_height + GAP), 221)
    for place, (caption, result) in enumerate(results.items()):
        left, top = GAP + place % COLUMNS * cell_width, GAP + place // COLUMNS * cell_height
        ImageDraw.Draw(sheet).text((left, top), caption, font=ImageFont.load_default(19))
        sheet.paste(Image.fromarray(result), (left, top + CAPTION))
    sheet.quantize(32).save(FOLDER / f"{name}.png", optimize=True)


def main() -> None:
    page = sample()
    FOLDER.mkdir(exist_ok=True)
    binarizers = [method for method in registry.methods("binarizer") if method.family not in ("chooser", "baseline")]
    save_sheet("binarizers", {"the sample": page} | {m.name: chain_for(m).apply(page) for m in binarizers})
    filtered = {name: Chain(filters=(name,), binarizer="none").apply(page) for name in registry.names("filter")}
    cleaned = {f"otsu, then {m.name}": chain_for(m).apply(page) for m in registry.methods("post")}
    save_sheet("filters", {"the sample": page} | filtered | {"otsu": Chain(binarizer="otsu").apply(page)} | cleaned)


if __name__ == "__main__":
    main()
