"""browsers.py GOBO: getUserMedia, in Chromium and Firefox, must show -o pipewire in the right colours.

It runs inside with-pipewire.sh, with-portal.py and an X server.
"""

import http.server
import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from PIL import Image

# The two matrices differ most in these.
COLORS = [(200, 40, 30), (40, 200, 50), (40, 50, 210), (224, 172, 140)]
TOLERANCE = 6
PAGE = b"""<!doctype html><video autoplay muted></video><script type="module">
const tell = (result) => fetch("/", { method: "POST", body: JSON.stringify(result) });
try {
  const video = document.querySelector("video");
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: true });
  for (let frame = 0; frame < 10; ++frame) await new Promise((go) => video.requestVideoFrameCallback(go));
  const canvas = new OffscreenCanvas(400, 100).getContext("2d");
  canvas.drawImage(video, 0, 0, 400, 100);
  tell([80, 160, 240, 320].map((x) => [...canvas.getImageData(x, 50, 1, 1).data.slice(0, 3)]));
} catch (error) {
  tell(String(error));
}
</script>"""
results: queue.Queue[str | list[list[int]]] = queue.Queue()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(PAGE)

    def do_POST(self) -> None:
        results.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


def browser_command(name: str, profile: str) -> list[str]:
    if name == "chromium":
        flags = "no-sandbox no-first-run auto-accept-camera-and-microphone-capture password-store=basic"
        features = "--enable-features=WebRtcPipeWireCamera"
        return [name, f"--user-data-dir={profile}", features, *(f"--{flag}" for flag in flags.split())]
    settings = ["media.webrtc.camera.allow-pipewire", "media.navigator.permission.disabled"]
    settings += ["datareporting.policy.dataSubmissionPolicyBypassNotification"]
    settings += ["termsofuse.bypassNotification"]
    Path(profile, "user.js").write_text("".join(f'user_pref("{setting}", true);\n' for setting in settings))
    return [name, "--profile", profile]


def seen_by(name: str, url: str) -> str | list[list[int]]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = subprocess.Popen(
            [*browser_command(name, profile), url],
            env={**os.environ, "HOME": profile},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            return results.get(timeout=60)
        except queue.Empty:
            return "no picture"
        finally:
            os.killpg(browser.pid, signal.SIGKILL)
            browser.wait()


def main(gobo: str, picture: str) -> int:
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    # The effect turns these into COLORS.
    bars = Image.frombytes("RGB", (4, 1), bytes(255 - level for color in COLORS for level in color))
    failures = 0
    for size, rate in [((1280, 720), "29.97"), ((640, 480), "23.976"), ((640, 360), "59.94")]:
        bars.resize(size, Image.NEAREST).save(picture)
        sender = subprocess.Popen([gobo, "run", picture, "--fps", rate, "-e", "invert", "-o", "pipewire"])
        for name in ["chromium", "firefox-esr"]:
            seen = seen_by(name, f"http://127.0.0.1:{server.server_port}/")
            is_right = not isinstance(seen, str) and all(
                abs(a - b) <= TOLERANCE for got, wanted in zip(seen, COLORS) for a, b in zip(got, wanted)
            )
            failures += not is_right
            print("ok   " if is_right else "WRONG", name, size, rate, seen, flush=True)
        sender.terminate()
        sender.wait()
    return failures


if __name__ == "__main__":
    with tempfile.NamedTemporaryFile(suffix=".png") as file:
        sys.exit(main(sys.argv[1], file.name))
