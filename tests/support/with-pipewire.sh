#!/usr/bin/env bash
# with-pipewire.sh COMMAND...: runs the command with a PipeWire, a session manager and a D-Bus of its own.
set -euo pipefail
folder=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}"; wait; rm -rf "$folder"' EXIT
unset DISPLAY PIPEWIRE_REMOTE PIPEWIRE_RUNTIME_DIR
export XDG_RUNTIME_DIR=$folder XDG_STATE_HOME=$folder XDG_CONFIG_HOME=$folder
export DBUS_SESSION_BUS_ADDRESS=unix:path=$folder/bus DBUS_SYSTEM_BUS_ADDRESS=unix:path=$folder/bus

# start READY DAEMON...: starts it, and waits until the command READY succeeds.
start() {
    "${@:2}" >/dev/null 2>&1 &
    daemons+=($!)
    for _ in {1..200}; do
        if eval "$1"; then return; fi
        sleep 0.05
    done
    echo "$0: $2 did not start" >&2
    return 1
}
start "[ -S '$folder/bus' ]" dbus-daemon --session --nofork --address="$DBUS_SESSION_BUS_ADDRESS"
start "[ -S '$folder/pipewire-0' ]" pipewire
start "pw-cli ls Metadata | grep '\"default\"' >/dev/null" wireplumber
export PULSE_SERVER=unix:$folder/pulse/native
start "[ -S '$folder/pulse/native' ]" pipewire-pulse
"$@"
