# shellcheck shell=bash
# A private Wine, for the tests and the benchmark. Source it after common.sh.

# with_wine COMMAND...: runs it with a display and a new Wine prefix, in which the zip's programs are in GOBO_ZIP and
# Gobo Camera is installed. GOBO_DOUBLED has gobo.exe again, beside the tests' stand-in for shared textures.
with_wine() (
    local work
    work=$(mktemp -d)
    export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;d3d11=n,b'
    # Wine 8's XInput starts a thread that can outlive the DLL, which GLFW unloads at exit. Gobo reads no game pads.
    WINEDLLOVERRIDES+=';xinput1_4,xinput1_3,xinput9_1_0,xinput1_2,xinput1_1='
    # Wine takes the encoding of file names from the locale, and links the user's folders into the home folder.
    export LC_ALL=C.UTF-8 HOME=$work/home GOBO_DOUBLED=$work/doubled GOBO_WINDOWS_FFMPEG=$GOBO_WINDOWS_PREFIX/bin/ffmpeg.exe
    unset WAYLAND_DISPLAY
    trap 'wineserver -k; wineserver -w; kill "${server:-}"; rm -rf -- "$work"' EXIT
    mkdir "$HOME" "$WINEPREFIX" "$GOBO_DOUBLED"
    unzip -q "${root:?}"/build/windows/gobo-*-win64.zip -d "$work/Gobo für 日本"
    GOBO_ZIP=$(echo "$work"/Gobo*/gobo-*)
    cp "$GOBO_ZIP/gobo.exe" "$root/build/windows/bin/double/d3d11.dll" "$GOBO_DOUBLED/"

    mkfifo "$work/display"
    Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset 3>"$work/display" 2>/dev/null &
    server=$!
    DISPLAY=:$(head -1 "$work/display")
    export DISPLAY GOBO_ZIP

    # Debian's Wine has no preloader, so a randomly placed heap can lie where Windows has fixed addresses.
    mkdir "$work/bin"
    printf '#!/bin/sh\nexec setarch -R %q "$@"\n' "$(command -v wine)" >"$work/bin/wine"
    chmod +x "$work/bin/wine"
    PATH=$work/bin:$PATH
    hash -r

    wineserver -p
    # Its services would keep a pipe open.
    wine wineboot -i >"$work/log" 2>&1 || die "Wine did not start: $(tail "$work/log")"
    # Otherwise Wine takes the focus a moment after X11 has given it, and a key that comes between is lost.
    wine reg add 'HKCU\Software\Wine\X11 Driver' /v UseTakeFocus /d N /f >/dev/null
    wine "$GOBO_ZIP/gobo.exe" vcam install >/dev/null
    "$@"
)
