gobo_layer(core
    SOURCES color.cpp frame.cpp modulator.cpp modulator_parser.cpp params.cpp text.cpp thread_pool.cpp
    PUBLIC fmt::fmt Threads::Threads
    PRIVATE PkgConfig::utf8proc)
target_include_directories(gobo_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
