gobo_layer(io_text
    SOURCES ansi.cpp file_sink.cpp html.cpp page.cpp term_sink.cpp terminal_posix.cpp typesetter.cpp
    PUBLIC gobo_io_port
    PRIVATE PkgConfig::utf8proc)
