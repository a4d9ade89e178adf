"""Runs clang-tidy over every C++ source, as the named builds compile it: tidy.py CACHE BUILD... < SOURCES

A source is checked in the first build that has it, in the unit into which that build joins it. A unit that
has passed is not checked again until it, its headers or its flags change.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIDY = [
    "clang-tidy-22",
    "--quiet",
    "--extra-arg=-fno-caret-diagnostics",
    # libstdc++ 12's stable_sort calls what it has itself deprecated. The builds warn of any other use.
    "--extra-arg=-Wno-deprecated-declarations",
    # One vector target and the scalar one cover every line of the SIMD code.
    "--extra-arg=-DHWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3)",
]


@dataclass
class Unit:
    build: Path
    file: Path
    command: str

    def sources(self) -> set[Path]:
        if self.file.parent.name != "Unity":
            return {self.file}
        return {Path(name) for name in re.findall(r'#include "(.*)"', self.file.read_text())}

    def key(self, tools: bytes) -> str:
        words = shlex.split(self.command)
        listing = subprocess.check_output(
            ["ninja", "-t", "deps", words[words.index("-o") + 1]], cwd=self.build, text=True)
        files = [self.build / line.strip() for line in listing.splitlines()[1:] if line]
        if not files:
            sys.exit(f"{self.file} has not been built")
        digest = hashlib.sha256(tools)
        for text in [self.command.replace(" -Werror", "").encode(), *(file.read_bytes() for file in files)]:
            digest.update(text.replace(bytes(ROOT), b""))
        return digest.hexdigest()

    def passes(self, cache: Path, tools: bytes) -> bool:
        mark = cache / self.key(tools)
        if not mark.exists():
            target = ["--extra-arg=--target=x86_64-w64-mingw32"] if "mingw32" in self.command else []
            if subprocess.run([*TIDY, *target, "-p", self.build, self.file], check=False).returncode != 0:
                return False
            mark.touch()
        return True


def main() -> None:
    cache, *builds = (Path(name).resolve() for name in sys.argv[1:])
    left = {ROOT / name for name in sys.stdin.read().split("\0") if name}
    units = []
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            unit = Unit(build, Path(entry["file"]), entry["command"])
            if unit.file.suffix in (".cpp", ".cxx") and unit.sources() & left:
                units.append(unit)
                left -= unit.sources()
    if left:
        sys.exit(f"no build compiles {', '.join(map(str, sorted(left)))}")

    cache.mkdir(parents=True, exist_ok=True)
    tools = subprocess.check_output([TIDY[0], "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    tools += " ".join(TIDY).encode()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        checks = [pool.submit(unit.passes, cache, tools) for unit in units]
    sys.exit(0 if all(check.result() for check in checks) else 1)


if __name__ == "__main__":
    main()
