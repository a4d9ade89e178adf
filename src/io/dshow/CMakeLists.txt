gobo_layer(io_dshow
    SOURCES capture_device.cpp capture_source.cpp sample_sink.cpp vcam_install.cpp vcam_sink.cpp
    PUBLIC gobo_io_port gobo_io_filter
    PRIVATE gobo_io_media)
