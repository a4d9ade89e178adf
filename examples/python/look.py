"""Puts a look on a picture, through ctypes and NumPy: look.py IN.png OUT.png LOOK [NAME=VALUE]..."""

import ctypes as c
import sys

import numpy as np
from numpy.typing import NDArray
from PIL import Image

API_VERSION = 1


class GoboImage(c.Structure):
    _fields_ = [
        ("version", c.c_uint), ("format", c.c_int), ("width", c.c_int), ("height", c.c_int),
        ("planes", c.c_void_p * 3), ("strides", c.c_ssize_t * 3),
        ("matrix", c.c_int), ("is_full_range", c.c_int),
    ]


gobo = c.CDLL("libgobo.dll" if sys.platform == "win32" else "libgobo.so.1")
gobo.gobo_chain_create.restype = gobo.gobo_renderer_create.restype = c.c_void_p
gobo.gobo_last_error.restype = c.c_char_p


def check(status: int) -> None:
    if status != 0:
        sys.exit(gobo.gobo_last_error().decode())


def view_of(rgba: NDArray[np.uint8]) -> GoboImage:
    image = GoboImage()
    gobo.gobo_image_default(c.byref(image), API_VERSION)
    image.height, image.width, _ = rgba.shape
    image.planes[0] = rgba.ctypes.data
    image.strides[0] = rgba.strides[0]
    return image


def main(source: str, target: str, look: str, *settings: str) -> None:
    chain = c.c_void_p(gobo.gobo_chain_create())
    check(gobo.gobo_chain_append(chain, look.encode()))
    for setting in settings:
        name, _, value = setting.encode().partition(b"=")
        check(gobo.gobo_chain_set_text(chain, c.c_size_t(0), name, value))
    renderer = c.c_void_p(gobo.gobo_renderer_create(None))
    check(gobo.gobo_renderer_load(renderer, chain))

    pixels = np.array(Image.open(source).convert("RGBA"))
    image = c.byref(view_of(pixels))
    check(gobo.gobo_renderer_render(renderer, image, image, c.c_double(0)))
    Image.fromarray(pixels).save(target)

    gobo.gobo_renderer_destroy(renderer)
    gobo.gobo_chain_destroy(chain)


if __name__ == "__main__":
    main(*sys.argv[1:])
