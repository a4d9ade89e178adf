find_package(nlohmann_json REQUIRED)
gobo_layer(io_scatter
    SOURCES density_map.cpp preview.cpp scatter_files.cpp tables.cpp tiled.cpp
    PUBLIC gobo_halftone gobo_io_port
    PRIVATE gobo_io_media nlohmann_json::nlohmann_json)
