gobo_layer(io_spout
    SOURCES gl_link.cpp sender_list.cpp shared_texture.cpp spout_sink.cpp spout_source.cpp
    PUBLIC gobo_io_common gobo_io_system
    PRIVATE gobo_gl gobo_io_media d3d11 dxgi opengl32)
