"""Make the samples in this folder: python data/make_samples.py FOLDER-WITH-EB-GARAMOND"""

import random
import sys
from pathlib import Path

import cv2

from ocrprep.synthesis import defects
from ocrprep.synthesis.sheet import Sheet
from ocrprep.synthesis.typefaces import find_typefaces
from ocrprep.synthesis.typesetting import Style

TITLE = "THE NORTH WALL"
TEXT = (
    "In the spring of 1862 the harbour master wrote to the council, asking for £340 to mend the north wall before "
    "the winter storms came again. Nobody answered him until the autumn. By then the sea had taken forty yards of "
    "stone, and the fishing boats lay on the sand below the church, where the women brought bread and coffee to the "
    "men who guarded them. A new wall was begun the next year, with granite from the island, and it stands there "
    "still, although the boats have gone and the old master is remembered only by his letters."
)
SIZE = 20


def typeset(style: Style, rng: random.Random) -> Sheet:
    sheet, span = Sheet.blank(1300, 900), (90.0, 1210.0)
    sheet.write(TITLE, style, 1.4 * SIZE, span, 130, "centre", rng)
    rest, y = TEXT, 230
    while rest:
        sheet.write(rest, style, SIZE, span, y, "justify", rng)
        rest, y = rest.removeprefix(sheet.texts[-1]).strip(), y + 3 * SIZE
    return sheet


def main(fonts: Path, folder: Path) -> None:
    face = next(face for face in find_typefaces([fonts]) if face.name == "ebgaramond12-regular.otf")
    rng = random.Random(11)
    sheet = typeset(Style(face, tracking=0.6, wobble=0.3, uneven_ink=0.2, bookish=True), rng)
    ink = defects.to_lightness(sheet.ink)
    page = 0.92 * (1 - 0.85 * ink)
    for defect in (defects.fading, defects.bleed_through, defects.stain, defects.shadow, defects.texture):
        page += 0.7 * (defect(page, SIZE, rng) - page)
    sepia = cv2.merge([defects.to_bytes(page * tint) for tint in (0.72, 0.92, 1.04)])
    cv2.imwrite(str(folder / "stained.jpg"), sepia, [cv2.IMWRITE_JPEG_QUALITY, 82])
    cv2.imwrite(str(folder / "clean.png"), ~sheet.ink)
    for name in ("stained", "clean"):
        cv2.imwrite(str(folder / f"{name}.gt.png"), 255 * (ink < 0.4).astype("uint8"), [cv2.IMWRITE_PNG_BILEVEL, 1])
        (folder / f"{name}.gt.txt").write_text("\n".join(sheet.texts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(__file__).parent)
