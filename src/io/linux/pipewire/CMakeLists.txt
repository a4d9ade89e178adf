pkg_check_modules(pipewire REQUIRED IMPORTED_TARGET libpipewire-0.3)
gobo_layer(io_pipewire
    SOURCES connection.cpp node_list.cpp node_sink.cpp node_source.cpp pods.cpp send_buffers.cpp
    PUBLIC gobo_io_common
    PRIVATE gobo_io_media gobo_io_portal gobo_io_system PkgConfig::pipewire)
# SPA's macros are GNU C.
target_compile_options(gobo_io_pipewire PRIVATE -Wno-pedantic)
