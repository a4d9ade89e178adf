"""Starts the real OBS with a home of its own, and talks to it through obs-websocket.

That listens on every address, so run this only in a network namespace that has loopback alone.
"""

import base64
import io
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import websocket
from numpy.typing import NDArray
from PIL import Image

SETTINGS = """[General]
FirstRun=true
ConfirmOnExit=false
LastVersion=2147483647
[BasicWindow]
PreviewEnabled=false
SysTrayEnabled=false
[OBSWebSocket]
FirstLoad=false
ServerEnabled=true
AuthRequired=false
"""
PROFILE = """[General]
Name=Untitled
[Video]
BaseCX={0}
BaseCY={1}
OutputCX={0}
OutputCY={1}
FPSCommon=30
"""


def wait_until(holds: Callable[[], object], what: str, seconds: float = 60) -> None:
    end = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > end:
            raise TimeoutError(what)
        time.sleep(0.1)


class Obs:
    def __init__(self, home: Path, plugins: list[Path], canvas: tuple[int, int]) -> None:
        if [name for _, name in socket.if_nameindex()] != ["lo"]:
            raise RuntimeError("run this through scripts/check-release, which takes the network away")
        self.home = home
        config = home / ".config/obs-studio"
        for plugin in plugins:
            folder = config / "plugins" / plugin.stem / "bin/64bit"
            folder.mkdir(parents=True)
            shutil.copy(plugin, folder)
        (config / "global.ini").write_text(SETTINGS)
        (config / "basic/profiles/Untitled").mkdir(parents=True)
        (config / "basic/profiles/Untitled/basic.ini").write_text(PROFILE.format(*canvas))
        self.start()

    def start(self) -> None:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        with open(self.home / "log", "w") as log:
            self.process = subprocess.Popen(
                ["obs", "--multi", "--disable-missing-files-check"],
                env=environment | {"HOME": str(self.home)}, stdout=log, stderr=log)

        def connects() -> bool:
            try:
                self.socket = websocket.create_connection("ws://127.0.0.1:4455", timeout=60)
            except ConnectionError:
                return False
            self.socket.recv()
            self.socket.send(json.dumps({"op": 1, "d": {"rpcVersion": 1, "eventSubscriptions": 0}}))
            self.socket.recv()
            return True

        wait_until(connects, "OBS did not start")
        wait_until(lambda: self.attempt("GetCurrentProgramScene")["requestStatus"]["result"], "no scene")

    def stop(self) -> int:
        self.socket.close()
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(60)

    def attempt(self, kind: str, **data: Any) -> Any:
        self.socket.send(
            json.dumps({"op": 6, "d": {"requestType": kind, "requestId": "", "requestData": data}}))
        return json.loads(self.socket.recv())["d"]

    def ask(self, kind: str, **data: Any) -> Any:
        answer = self.attempt(kind, **data)
        if not answer["requestStatus"]["result"]:
            raise RuntimeError(f"{kind}: {answer['requestStatus']}")
        return answer.get("responseData")

    def add_input(self, name: str, kind: str, **settings: Any) -> None:
        self.ask("CreateInput", sceneName="Scene", inputName=name, inputKind=kind, inputSettings=settings)

    def add_filter(self, source: str, settings: dict[str, Any]) -> None:
        self.ask("CreateSourceFilter", sourceName=source, filterName="Gobo", filterKind="gobo_filter",
                 filterSettings=settings)

    def remove_filter(self, source: str) -> None:
        self.ask("RemoveSourceFilter", sourceName=source, filterName="Gobo")

    def picture(self, source: str) -> NDArray[np.int16]:
        """Empty while the source has none."""
        answer = self.attempt("GetSourceScreenshot", sourceName=source, imageFormat="ppm")
        if "responseData" not in answer:
            return np.zeros(0, np.int16)
        encoded = answer["responseData"]["imageData"].partition(",")[2]
        return np.array(Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGB"), np.int16)

    def cpu_seconds(self) -> float:
        """Of all threads but software OpenGL's, whose work a graphics card would do."""
        threads = Path(f"/proc/{self.process.pid}/task").iterdir()
        return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads
                   if not (thread / "comm").read_text().startswith("llvmpipe")) / 1e9
