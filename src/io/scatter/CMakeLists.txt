find_package(nlohmann_json REQUIRED)
gobo_layer(io_scatter
    SOURCES preview.cpp scatter_files.cpp svg.cpp tables.cpp tiled.cpp
    PUBLIC gobo_halftone gobo_io_common
    PRIVATE gobo_io_pictures nlohmann_json::nlohmann_json)
