# shellcheck shell=bash
# Installs what builds the WebAssembly, into GOBO_CACHE. Source it after common.sh.

emscripten_version=4.0.9
binaryen_version=121
toolchain=$GOBO_CACHE/emscripten-$emscripten_version
export GOBO_EMSCRIPTEN=$toolchain/compiler/lib/emscripten-$emscripten_version
export GOBO_WEB_SOURCES=$toolchain/sources
export EM_BINARYEN_ROOT=$toolchain/binaryen

# Debian's own Emscripten has too little of C++20. conda-forge's asks for an older Binaryen than it works with,
# so that has a prefix of its own.
install_emscripten() {
    conda_install "$toolchain/compiler" "emscripten=$emscripten_version"
    conda_install "$EM_BINARYEN_ROOT" "binaryen=$binaryen_version"
}

# Leaves gobo-engine.js and gobo-engine.wasm in build/web/bin.
build_wasm() {
    install_emscripten
    unpack_sources "$GOBO_WEB_SOURCES" fmtlib freetype muparser utf8proc
    CCACHE_SLOPPINESS=pch_defines,time_macros PATH=$toolchain/compiler/bin:$PATH build web -DGOBO_NEEDS_PERSON_MODEL=ON gobo_web
} >&2 </dev/null

# Debian 12's Node.js is too old for Vite, and Emscripten brings one.
use_node() {
    mkdir -p "$toolchain/node"
    ln -sf "$toolchain"/compiler/bin/{node,npm} "$toolchain/node/"
    PATH=$toolchain/node:$PATH
}

# The licences of what is linked into the WebAssembly.
write_notices() {
    local package
    echo "gobo-engine.wasm holds the libraries below. It is based in part on the work of the FreeType Team."
    for package in lib{fmt,freetype,glm,hwy,kissfft,muparser,tinygltf,tinyobjloader,tomlplusplus,utf8proc}-dev nlohmann-json3-dev; do
        printf '\n==== %s\n\n' "${package%-dev}"
        cat "/usr/share/doc/$package/copyright"
    done
    printf '\n==== gobo-person.bin\n\n'
    cat "${root:?}/src/vision/model-notice.txt" /usr/share/common-licenses/Apache-2.0
    printf '\n==== Emscripten, with musl and libc++\n\n'
    cat "$GOBO_EMSCRIPTEN"/{LICENSE,system/lib/libc/musl/COPYRIGHT,system/lib/libcxx/LICENSE.TXT}
}
