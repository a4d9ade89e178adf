"""Prints the CPU milliseconds that Pillow's Floyd-Steinberg takes for each picture.

Arguments: the palette as hex colours with commas between, or "" for 1 bit; then the pictures.
"""

import sys
import time

from PIL import Image


def main(colors: str, paths: list[str]) -> None:
    pictures = [Image.open(path).convert("RGB" if colors else "L") for path in paths]
    palette = Image.new("P", (1, 1))
    palette.putpalette(bytes.fromhex(colors.replace(",", "")))
    began = time.process_time()
    for picture in pictures:
        if colors:
            picture.quantize(palette=palette)
        else:
            picture.convert("1")
    print(1000 * (time.process_time() - began) / len(pictures))


main(sys.argv[1], sys.argv[2:])
