"""make-pictures.py: writes one picture, in the many ways that artists' tools save it, to the working folder.

Upright and in sRGB, each is 192x128 with a colour in each quarter. In those named clear-*, the right half is
clear, and the bottom left is half opaque.
"""

import subprocess
from pathlib import Path

from PIL import Image, ImageCms

COLORS = [(200, 40, 40), (40, 160, 60), (50, 60, 190), (240, 240, 240)]
PROFILES = Path("/usr/share/color/icc/colord")
SAVING = {"png": {}, "tif": {}, "webp": {"lossless": 1}, "jpg": {"quality": 98}}
# For each EXIF code from 2, how the upright picture is stored.
STORED = "FLIP_LEFT_RIGHT ROTATE_180 FLIP_TOP_BOTTOM TRANSPOSE ROTATE_90 TRANSVERSE ROTATE_270".split()


def tool(words: str) -> None:
    subprocess.run(words.split(), check=True, stdout=subprocess.DEVNULL)


def avif(source: str, name: str, options: str = "") -> None:
    tool(f"avifenc -s 10 --min 0 --max 4 {options} {source} {name}")


def quarters(alphas: list[int]) -> Image.Image:
    picture = Image.new("RGBA", (2, 2))
    picture.putdata([(*color, alpha) for color, alpha in zip(COLORS, alphas)])
    return picture.resize((192, 128), Image.Resampling.NEAREST)


def layouts(picture: Image.Image) -> None:
    picture.save("plain.png")
    picture.save("plain.tif")
    picture.save("plain.tga")
    picture.save("jpeg.tif", compression="jpeg", quality=95)
    picture.convert("YCbCr").save("ycbcr.tif", compression="jpeg", quality=95)
    picture.quantize(4).save("palette.tif")
    picture.quantize(4).save("palette.png")
    picture.convert("CMYK").save("inks.tif", compression="tiff_lzw")
    picture.convert("CMYK").save("inks.jpg", quality=95)
    srgb, lab = ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB")
    ImageCms.profileToProfile(picture, srgb, lab, outputMode="LAB").save("lab.tif", icc_profile=None)
    tool("tiffcp -t -w 80 -l 48 -c zip plain.tif tiles.tif")
    tool("tiffcp -t -c jpeg:95 plain.tif jpeg-tiles.tif")
    tool("tiffcp -p separate -r 7 -B plain.tif planes.tif")
    tool("tiffcp -8 plain.tif big.tif")
    tool("ffmpeg -v error -i plain.png -pix_fmt rgb48le deep.tif")
    tool("ffmpeg -v error -i palette.png -flags +ildct interlaced.png")
    avif("plain.png", "plain.avif", "-y 420")
    avif("plain.png", "deep.avif", "-d 10")
    avif("plain.png", "grid.avif", "--grid 2x2")
    tool("heif-enc -q 90 plain.png -o plain.heic")


def turns(picture: Image.Image) -> None:
    for code, stored in enumerate(STORED, 2):
        exif = Image.Exif()
        exif[274] = code
        for kind, options in SAVING.items():
            picture.transpose(Image.Transpose[stored]).save(f"exif{code}.{kind}", exif=exif, **options)
    for stored, options in [
        ("ROTATE_270", "--irot 1"),
        ("FLIP_TOP_BOTTOM", "--imir 0"),
        ("TRANSPOSE", "--irot 3 --imir 1"),
    ]:
        picture.transpose(Image.Transpose[stored]).save("stored.png")
        avif("stored.png", f"{stored}.avif", options)
    larger = Image.new("RGB", (400, 300))
    larger.paste(picture, (200, 20))
    larger.save("stored.png")
    avif("stored.png", "cropped.avif", "--crop 200,20,192,128")
    Path("stored.png").unlink()


def profiles(picture: Image.Image) -> None:
    for name in ["AdobeRGB1998", "ProPhotoRGB"]:
        profile = str(PROFILES / f"{name}.icc")
        wide = ImageCms.profileToProfile(picture, ImageCms.createProfile("sRGB"), profile)
        for kind, options in SAVING.items():
            wide.save(f"{name}.{kind}", icc_profile=wide.info["icc_profile"], **options)
        avif(f"{name}.png", f"{name}.avif")
        tool(f"heif-enc -q 95 {name}.png -o {name}.heic")


def transparency(picture: Image.Image) -> None:
    for kind in ["png", "tif", "tga", "webp"]:
        picture.save(f"clear-plain.{kind}", lossless=True)
    avif("clear-plain.png", "clear-plain.avif")
    avif("clear-plain.png", "clear-premultiplied.avif", "-p")
    tool("heif-enc -q 95 clear-plain.png -o clear-plain.heic")


if __name__ == "__main__":
    for make in layouts, turns, profiles:
        make(quarters([255] * 4).convert("RGB"))
    transparency(quarters([255, 0, 128, 0]))
