gobo_layer(io_v4l2
    SOURCES camera.cpp device_choice.cpp device_list.cpp device_node.cpp vcam.cpp
    PUBLIC gobo_io_common
    PRIVATE gobo_io_media gobo_io_system)
