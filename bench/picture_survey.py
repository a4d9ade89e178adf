"""picture_survey.py GOBO FOLDER...: counts the pictures that Gobo reads as Pillow does, and names the rest.

Pillow turns each picture upright and brings its profile to sRGB. The two agree if they have one
size, and their colours,
weighed by alpha, differ by under 3 levels on average.
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps

KINDS = {".avif", ".avifs", ".heic", ".heif", ".hif", ".jpg", ".png", ".tif", ".tiff", ".webp"}
TOLERANCE = 3


def weighed(picture: Image.Image) -> NDArray[np.float32]:
    if picture.mode.startswith("I"):
        wide = np.asarray(picture)
        grey = Image.fromarray((wide >> 8).astype(np.uint8))
        clear = wide == picture.info.get("transparency", -1)
        picture = Image.merge("LA", (grey, Image.fromarray(np.where(clear, 0, 255).astype(np.uint8))))
    return np.asarray(picture.convert("RGBA").convert("RGBa"), dtype=np.float32)


def reference(path: Path) -> NDArray[np.float32] | None:
    try:
        picture = ImageOps.exif_transpose(Image.open(path))
    except Exception:  # Each of its readers has errors of its own.
        return None
    profile = picture.info.get("icc_profile")
    if profile and picture.mode in ("RGB", "RGBA"):
        ImageCms.profileToProfile(picture, io.BytesIO(profile), ImageCms.createProfile("sRGB"), inPlace=True)
    return weighed(picture)


def disagreement(gobo: str, path: Path, result: Path) -> str:
    run = subprocess.run([gobo, "run", path, "-y", "-o", result], capture_output=True, text=True, check=False)
    theirs = reference(path)
    if run.returncode != 0:
        return "both refuse it" if theirs is None else run.stderr.strip()
    if theirs is None:
        return "only Gobo reads it"
    ours = weighed(Image.open(result))
    if ours.shape != theirs.shape:
        return f"it is {ours.shape[1]}x{ours.shape[0]}, and to Pillow {theirs.shape[1]}x{theirs.shape[0]}"
    error = float(np.abs(ours - theirs).mean())
    return "" if error < TOLERANCE else f"it differs by {error:.1f} levels"


def main(gobo: str, folders: list[str]) -> None:
    pillow_heif.register_heif_opener()
    # Through libheif too, since Gobo's AVIF comes from libavif.
    Image.register_open("HEIF", pillow_heif.HeifImageFile, lambda head: head[4:8] == b"ftyp")
    with tempfile.TemporaryDirectory() as scratch:
        for folder in folders:
            paths = sorted(path for path in Path(folder).rglob("*") if path.suffix.lower() in KINDS)
            agreed = 0
            for path in paths:
                fault = disagreement(gobo, path, Path(scratch, "result.png"))
                agreed += not fault
                if fault:
                    print(f"{path.name}: {fault}", flush=True)
            print(f"{folder}: {agreed} of {len(paths)} agree")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
