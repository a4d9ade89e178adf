gobo_layer(io_dshow
    SOURCES capture_device.cpp capture_source.cpp sample_sink.cpp vcam_install.cpp vcam_sink.cpp
    PUBLIC gobo_io_common gobo_io_camera_dll
    PRIVATE gobo_io_media)
