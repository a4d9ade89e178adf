gobo_layer(io_text
    SOURCES
        ansi.cpp file_sink.cpp html.cpp page.cpp plain.cpp svg_sink.cpp term_sink.cpp terminal.cpp
        tty_${GOBO_SYSTEM}.cpp typesetter.cpp
    PUBLIC gobo_io_common
    PRIVATE PkgConfig::utf8proc)
