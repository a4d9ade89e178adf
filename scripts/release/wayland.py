"""wayland.py GOBO [--screen-cast]: the studio and `window` must work on a Wayland desktop at scale 2.

The desktop is Weston's, in the window of an X server, where xdotool is the user. With --screen-cast, it
runs inside with-pipewire.sh and with-portal.py, and `screen` must see a window on Mutter's desktop.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from PIL import Image, ImageChops, ImageGrab

RED, PANEL = (200, 40, 30), (0x16, 0x18, 0x1D)


@contextlib.contextmanager
def running(words: str, display: bool = False) -> Iterator[subprocess.Popen[bytes]]:
    variables = {name: value for name, value in os.environ.items() if display or name != "DISPLAY"}
    process = subprocess.Popen(words.split(), env=variables, stdout=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.terminate()
        process.wait(timeout=10)


def expect(what: str, holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not holds():
        if time.monotonic() > deadline:
            sys.exit(f"Never true: {what}")
        time.sleep(0.3)
    print("ok", what, flush=True)


def area_of(picture: Image.Image, color: tuple[int, int, int]) -> tuple[int, int, int, int]:
    """The box around all of that colour."""
    difference = ImageChops.difference(picture.convert("RGB"), Image.new("RGB", picture.size, color))
    left, top, right, bottom = difference.convert("L").point(lambda v: v == 0).getbbox() or (0, 0, 0, 0)
    return left, top, right - left, bottom - top


def xdotool(words: str) -> None:
    subprocess.run(["xdotool", *words.split()], check=True)


def effects() -> list[str]:
    state = Path("gobo/studio.json")
    return [effect["name"] for effect in json.loads(state.read_text())["effects"]] if state.exists() else []


def check_windows() -> None:
    Path("weston.ini").write_text("[shell]\npanel-position=none\nbackground-color=0xff000080\n")
    weston = "weston --backend=x11-backend.so --use-pixman --scale=2 --width=1200 --height=800"
    with running(f"{weston} --log=log --socket=desktop --config={os.getcwd()}/weston.ini", display=True):
        expect("Weston starts", Path(os.environ["XDG_RUNTIME_DIR"], "desktop").exists)
        with running("./program run red.png -o window") as viewer:
            expect("window is whole", lambda: area_of(ImageGrab.grab(), RED)[2:] == (640, 360))
            left, top, _, _ = area_of(ImageGrab.grab(), RED)
            xdotool(f"mousemove {left + 99} {top + 99} click 1 sleep 0.5 key f")
            expect("F fills the screen", lambda: area_of(ImageGrab.grab(), RED)[2] == 2400)
            xdotool("key q")
            expect("Q closes it", lambda: viewer.poll() == 0)
        with running("./program studio red.png -e invert") as studio:
            expect("the studio is whole", lambda: area_of(ImageGrab.grab(), PANEL)[2] >= 2048)
            left, top, _, _ = area_of(ImageGrab.grab(), PANEL)
            xdotool(f"mousemove {left + 100} {top + 700} sleep 1 click 1")
            expect("a click chooses a look", lambda: effects() == ["ascii"])
            xdotool("key ctrl+f sleep 1 type dither")
            xdotool("sleep 1 key Return")
            expect("keys add an effect", lambda: effects() == ["ascii", "dither"])
            xdotool("key ctrl+q")
            expect("Ctrl+Q ends it", lambda: studio.poll() == 0)


def check_screen_cast() -> None:
    def sees_window() -> bool:
        subprocess.run("./program run screen -y -o screen.png".split(), check=True)
        return area_of(Image.open("screen.png"), RED)[2:] == (320, 180)

    with running("mutter --headless --no-x11 --wayland-display desktop --virtual-monitor 640x360"):
        expect("Mutter starts", Path(os.environ["XDG_RUNTIME_DIR"], "desktop").exists)
        with running("./program run red.png -o window"):
            time.sleep(3)
            expect("screen sees a Wayland window", sees_window)


if __name__ == "__main__":
    program = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ.update(HOME=folder, XDG_STATE_HOME=folder, WAYLAND_DISPLAY="desktop")
        Path("program").symlink_to(program)
        Image.new("RGB", (320, 180), RED).save("red.png")
        check_screen_cast() if "--screen-cast" in sys.argv else check_windows()
