#!/usr/bin/python3
"""with-portal.py SCREEN [COMMAND...]: runs the real xdg-desktop-portal, and answers for its user.

It shares the PipeWire node whose id is SCREEN, or the monitor of a running "mutter", or will "refuse".
Cameras are always allowed. It prints each question, and ends with the command or on SIGTERM.
"""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from gi.repository import Gio, GLib

NAME = "org.freedesktop.impl.portal.desktop.test"
PATH = "/org/freedesktop/portal/desktop"
PREFIX = "org.freedesktop.impl.portal"
MUTTER = "org.gnome.Mutter.ScreenCast"


def method(name: str, *types: str) -> str:
    given = "".join(f'<arg type="{kind}" direction="in"/>' for kind in (*types, "a{sv}"))
    returned = '<arg type="u" direction="out"/><arg type="a{sv}" direction="out"/>'
    return f'<method name="{name}">{given}{returned}</method>'


PROPERTIES = {"version": 4, "AvailableSourceTypes": 1, "AvailableCursorModes": 3}
INTERFACES = f"""<node>
<interface name="{PREFIX}.Access">{method("AccessDialog", *"osssss")}</interface>
<interface name="{PREFIX}.ScreenCast">
{method("CreateSession", *"oos")}{method("SelectSources", *"oos")}{method("Start", *"ooss")}
{"".join(f'<property name="{name}" type="u" access="read"/>' for name in PROPERTIES)}
</interface></node>"""


def mutters_monitor(bus: Any) -> int:
    def call(path: str, interface: str, name: str, arguments: Any = None) -> Any:
        return bus.call_sync(MUTTER, path, MUTTER + interface, name, arguments, None, 0, -1, None).unpack()

    (session,) = call("/org/gnome/Mutter/ScreenCast", "", "CreateSession", GLib.Variant("(a{sv})", [{}]))
    call(session, ".Session", "RecordMonitor", GLib.Variant("(sa{sv})", ["", {}]))
    nodes: list[int] = []
    bus.signal_subscribe(None, None, "PipeWireStreamAdded", None, None, 0, lambda *s: nodes.append(s[5][0]))
    call(session, ".Session", "Start")
    while not nodes:
        GLib.MainContext.default().iteration(True)
    return nodes[0]


def answer(bus: Any, _sender: str, _path: str, _interface: str, name: str, _given: Any, reply: Any) -> None:
    print(name, file=sys.stderr, flush=True)
    screen = sys.argv[1]
    refused = name == "Start" and screen == "refuse"
    results = {}
    if name == "Start" and not refused:
        node = mutters_monitor(bus) if screen == "mutter" else int(screen)
        results["streams"] = GLib.Variant("a(ua{sv})", [(node, {})])
    reply.return_value(GLib.Variant("(ua{sv})", (int(refused), results)))


def serve(folder: str) -> int:
    bus = Gio.bus_get_sync(Gio.BusType.SESSION)
    for interface in Gio.DBusNodeInfo.new_for_xml(INTERFACES).interfaces:
        bus.register_object(PATH, interface, answer, lambda *asked: GLib.Variant("u", PROPERTIES[asked[4]]))
    Gio.bus_own_name_on_connection(bus, NAME, 0)
    Path(folder, "test.portal").write_text(
        f"[portal]\nDBusName={NAME}\nInterfaces={PREFIX}.Access;{PREFIX}.ScreenCast;\nUseIn=test\n"
    )
    variables = {**os.environ, "XDG_DESKTOP_PORTAL_DIR": folder, "XDG_CURRENT_DESKTOP": "test"}
    portal = subprocess.Popen(["/usr/libexec/xdg-desktop-portal"], env=variables, stderr=subprocess.DEVNULL)
    loop = GLib.MainLoop()
    statuses = [0]

    def ended(_pid: int, status: int) -> None:
        statuses.append(int(status != 0))
        loop.quit()

    def appeared(*_: Any) -> None:
        print("Ready", file=sys.stderr, flush=True)
        if sys.argv[2:]:
            GLib.child_watch_add(0, os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), ended)

    Gio.bus_watch_name_on_connection(bus, "org.freedesktop.portal.Desktop", 0, appeared, None)
    GLib.unix_signal_add(0, signal.SIGTERM, loop.quit)
    loop.run()
    portal.kill()
    return statuses[-1]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(serve(temporary))
