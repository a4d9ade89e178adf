"""mosaic_peer.py GOBO CHAFA PICTURE...: how near each one's blocks, sextants and braille are to the pictures.

Both write 80 columns of true colour from the same 640 pixels. This draws their text in one way, by the
characters' Unicode names, and prints the PSNR. It fails if Gobo's is ever the lower.
"""
import re
import subprocess
import sys
import tempfile
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

Pixels = np.ndarray[Any, Any]
WIDTH, HEIGHT, COLUMNS = 8, 16, 80
CHAFA_SYMBOLS = {"blocks": "block", "sextants": "sextant", "braille": "braille"}
SHARES = {"ONE EIGHTH": 1, "ONE QUARTER": 2, "THREE EIGHTHS": 3, "HALF": 4, "FIVE EIGHTHS": 5,
          "THREE QUARTERS": 6, "SEVEN EIGHTHS": 7}


@cache
def ink_of(glyph: str) -> Pixels:
    name = unicodedata.name(glyph)
    down, across = (np.mgrid[:HEIGHT, :WIDTH] + 0.5) / np.array([HEIGHT, WIDTH])[:, None, None]
    digits = [int(digit) for digit in re.findall(r"\d", name)]
    if "SEXTANT" in name:
        return np.isin(2 * (3 * down).astype(int) + (across > 0.5) + 1, digits)
    if "BRAILLE" in name:
        dots = np.array([[1, 4], [2, 5], [3, 6], [7, 8]])[(4 * down).astype(int), (2 * across).astype(int)]
        return np.logical_and(np.isin(dots, digits), (4 * down % 1 < 0.5) & (2 * across % 1 < 0.5))
    edges = {"UPPER": down, "LOWER": 1 - down, "LEFT": across, "RIGHT": 1 - across}
    if "QUADRANT" in name:
        corners = re.findall("(UPPER|LOWER) (LEFT|RIGHT)", name)
        return np.asarray(np.any([np.maximum(edges[a], edges[b]) < 0.5 for a, b in corners], axis=0))
    if name in ("SPACE", "FULL BLOCK"):
        return np.full((HEIGHT, WIDTH), name == "FULL BLOCK")
    edge, share = name.removesuffix(" BLOCK").split(" ", 1)
    return np.asarray(edges[edge] < SHARES[share] / 8)


def drawn(text: str) -> Pixels:
    rows = []
    ink = ground = np.zeros(3)
    swapped = False
    for line in re.sub(r"\x1b\[\?\d+[hl]", "", text).strip("\n").split("\n"):
        cells = []
        for codes, glyph in re.findall(r"\x1b\[([\d;]*)m|(.)", line):
            if glyph:
                cells.append(np.where((ink_of(glyph) != swapped)[..., None], ink, ground))
            for side, *color, plain in re.findall(r"([34])8;2;(\d+);(\d+);(\d+)|(\d+)", codes):
                if plain:
                    swapped = plain == "7"
                elif side == "3":
                    ink = np.array(color, float)
                else:
                    ground = np.array(color, float)
        rows.append(np.hstack(cells))
    return np.vstack(rows)


def main(gobo: str, chafa: str, *pictures: str) -> None:
    behind = False
    with tempfile.TemporaryDirectory() as folder:
        source, ours = Path(folder, "in.png"), Path(folder, "out.ans")
        for picture in pictures:
            image = Image.open(picture).convert("RGB")
            rows = round(COLUMNS * WIDTH * image.height / image.width / HEIGHT)
            image = image.resize((COLUMNS * WIDTH, rows * HEIGHT))
            image.save(source)
            for charset, symbols in CHAFA_SYMBOLS.items():
                subprocess.run([gobo, "run", source, "-e", "ascii", f"charset={charset}", "-qy", "-o", ours],
                               check=True)
                theirs = subprocess.check_output(
                    [chafa, "--format=symbols", "--colors=full", "--work=9", "--optimize=0", "--stretch",
                     f"--symbols=space+solid+{symbols}", f"--size={COLUMNS}x{rows}", source], text=True)
                own, peer = (10 * np.log10(255 ** 2 / np.mean((drawn(text) - np.asarray(image)) ** 2))
                             for text in (ours.read_text(), theirs))
                print(f"{Path(picture).name:28}{charset:10}Gobo {own:.2f} dB, chafa {peer:.2f} dB")
                behind |= own < peer
    if behind:
        sys.exit("chafa is nearer")


if __name__ == "__main__":
    main(*sys.argv[1:])
