# The browser paints the same scene, and has no use for a Source.
gobo_layer(demo_scene SOURCES figures.cpp painter.cpp scene.cpp PUBLIC gobo_core)
if(EMSCRIPTEN)
    gobo_vectorise(painter.cpp)
else()
    gobo_layer(io_demo SOURCES generated.cpp test_cards.cpp PUBLIC gobo_demo_scene gobo_io_common)
endif()
