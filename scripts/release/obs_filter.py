"""Proves the filter in the real OBS, or times it there.

Usage: obs_filter.py GOBO PLUGIN CAMERA_PLUGIN CLIP [--bench]
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from obs_app import Obs, wait_until

GOBO, PLUGIN, CAMERA_PLUGIN, CLIP = (Path(name).resolve() for name in sys.argv[1:5])


def run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stderr


def camera_settings(clip: Path, width: int, height: int) -> dict[str, object]:
    raw = clip.with_suffix(".yuv")
    run("ffmpeg", "-y", "-i", clip, "-f", "rawvideo", raw)
    return {"file": str(raw), "width": width, "height": height}


def make_clip(path: Path, width: int, height: int, filters: str, frames: int) -> Path:
    run("ffmpeg", "-y", "-i", CLIP, "-vf", f"scale={width}:{height},setsar=1,{filters}", "-r", 30,
        "-frames:v", frames, "-colorspace", "bt709", "-color_range", "tv", "-c:v", "ffv1", path)
    return path


def expect_picture(obs: Obs, source: str, reference: str, what: str) -> None:
    differences = [256]

    def matches() -> bool:
        shown, wanted = obs.picture(source), obs.picture(reference)
        if shown.size and shown.shape == wanted.shape:
            differences.append(int(np.abs(shown - wanted).max()))
        return differences[-1] <= 3

    try:
        wait_until(matches, f"{what} differs from gobo run's", 20)
    finally:
        print(f"{what}: within {differences[-1]} levels of gobo run")


def check_camera(obs: Obs, home: Path) -> None:
    """OBS shows the program's result too, so that the same code turns both into RGB."""
    for turn, (width, height) in enumerate([(1280, 720), (642, 362), (1920, 1080)]):
        still = make_clip(home / "still.mkv", width, height, "null", 1)
        run(GOBO, "run", still, "-e", "ascii", "cell=12", "hysteresis=false", "--codec", "ffv1", "-y",
            "-o", home / "wanted.mkv")
        for name, clip in [("Camera", still), ("Wanted", home / "wanted.mkv")]:
            settings = camera_settings(clip, width, height)
            if turn == 0:
                obs.add_input(name, "file_camera", **settings)
            else:
                obs.ask("SetInputSettings", inputName=name, inputSettings=settings)
        if turn == 0:
            obs.add_filter("Camera", {"look": "ascii", "ascii/0/cell": 12, "ascii/0/hysteresis": False})
        expect_picture(obs, "Camera", "Wanted", f"ascii on a camera at {width}x{height}")
    obs.ask("RemoveInput", inputName="Wanted")
    obs.ask("RemoveInput", inputName="Camera")


def check_readback_hotkeys_and_restart(obs: Obs, home: Path) -> None:
    run("ffmpeg", "-i", CLIP, "-frames:v", 1, "-s", "640x360", home / "photo.png")
    obs.add_input("Photo", "image_source", file=str(home / "photo.png"))
    obs.add_filter("Photo", {"look": "duotone", "hotkey_2": "matrix"})
    for option, look in [("-e", "duotone"), ("--preset", "matrix")]:
        run(GOBO, "run", home / "photo.png", option, look, "-o", home / f"{look}.png")
        obs.add_input(look, "image_source", file=str(home / f"{look}.png"))
    expect_picture(obs, "Photo", "duotone", "duotone on an image")
    obs.ask("TriggerHotkeyByName", hotkeyName="Gobo.hotkey_2")
    expect_picture(obs, "Photo", "matrix", "matrix after a hotkey")
    check_exit(obs)
    obs.start()
    expect_picture(obs, "Photo", "matrix", "matrix after a restart")
    obs.remove_filter("Photo")


def check_memory(obs: Obs) -> None:
    megabytes = []
    for turn in range(220):
        obs.add_filter("Photo", {"look": ["ascii", "vhs", "soft-room", "dither"][turn % 4]})
        time.sleep(0.15)
        obs.remove_filter("Photo")
        megabytes.append(obs.ask("GetStats")["memoryUsage"])
    early, late = statistics.median(megabytes[20:60]), statistics.median(megabytes[-40:])
    print(f"200 additions and removals: from {early:.0f} to {late:.0f} MB")
    if late > early + 10:
        sys.exit("OBS's memory grew")


def check_exit(obs: Obs) -> None:
    status = obs.stop()
    log = (obs.home / "log").read_text()
    if status != 0 or not re.search("Number of memory leaks: [01]\n", log):
        sys.exit(f"{log[-3000:]}\nOBS did not exit cleanly: status {status}")


def save_dialog(obs: Obs, home: Path) -> None:
    """With the public test data, this is the manual's picture."""
    data = os.environ.get("GOBO_TEST_DATA")
    run("ffmpeg", "-i", f"{data}/real/portrait_astronaut.png" if data else CLIP, "-frames:v", 1,
        "-vf", "crop=iw:iw*9/16:0:0,scale=768:432", home / "portrait.png")
    obs.add_input("Camera", "image_source", file=str(home / "portrait.png"))
    obs.add_filter("Camera", {"look": "ascii"})
    obs.ask("OpenInputFiltersDialog", inputName="Camera")
    window = subprocess.check_output(["xdotool", "search", "--sync", "--name", "^Filters for"], timeout=60)
    time.sleep(3)
    picture = PLUGIN.with_name("obs.png")
    run("ffmpeg", "-y", "-f", "x11grab", "-draw_mouse", 0, "-window_id", int(window),
        "-i", os.environ["DISPLAY"], "-frames:v", 1, picture)
    print(f"Look at the filter's dialog in {picture}")


def bench(obs: Obs, home: Path) -> None:
    clip = make_clip(home / "clip.mkv", 1920, 1080, "null", 60)
    # Paced, as in OBS, where the caches are cold for each frame.
    run("ffmpeg", "-i", clip, home / "clip.y4m")
    print(run(GOBO, "run", home / "clip.y4m", "--loop", "--duration", 10, "-e", "ascii", "--threads", 1, "-v",
              "-o", "pipewire"))
    obs.add_input("Camera", "file_camera", **camera_settings(clip, 1920, 1080))
    for has_filter in [False, True] * 4:
        if has_filter:
            obs.add_filter("Camera", {"look": "ascii"})
        time.sleep(2)
        began, before = obs.cpu_seconds(), obs.ask("GetStats")
        time.sleep(10)
        used, after = obs.cpu_seconds() - began, obs.ask("GetStats")
        frames = after["renderTotalFrames"] - before["renderTotalFrames"]
        lagged = after["renderSkippedFrames"] - before["renderSkippedFrames"]
        print(f"{'with ascii' if has_filter else 'no filter '}: {1000 * used / frames:.2f} ms of CPU "
              f"a frame, {lagged} of {frames} lagged")
        if has_filter:
            obs.remove_filter("Camera")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        if "--bench" not in sys.argv:
            # Otherwise glibc keeps up to 70 MB that has been freed, which would hide a leak or look like one.
            os.environ.update(MALLOC_ARENA_MAX="1", MALLOC_MMAP_THRESHOLD_="65536")
        obs = Obs(home, [PLUGIN, CAMERA_PLUGIN], (640, 360))
        try:
            if "--bench" in sys.argv:
                bench(obs, home)
            else:
                check_camera(obs, home)
                check_readback_hotkeys_and_restart(obs, home)
                check_memory(obs)
                save_dialog(obs, home)
            check_exit(obs)
        finally:
            obs.process.kill()


if __name__ == "__main__":
    main()
