"""Draw the README's picture: python benchmarks/before_after.py"""

from pathlib import Path

from PIL import Image, ImageOps

import ocrprep

ROOT = Path(__file__).parents[1]
SIZE = (650, 450)

if __name__ == "__main__":
    sample, picture = ROOT / "data" / "stained.jpg", Image.new("RGB", (2 * SIZE[0], SIZE[1]), "white")
    for place, image in enumerate((Image.open(sample), ImageOps.expand(ocrprep.prep(sample), 50, "white"))):
        picture.paste(ImageOps.pad(image.convert("RGB"), SIZE, color="white"), (place * SIZE[0], 0))
    picture.save(ROOT / "docs" / "images" / "before-after.jpg", quality=85)
