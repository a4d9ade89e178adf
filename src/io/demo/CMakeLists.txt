gobo_layer(io_demo SOURCES figures.cpp generated.cpp painter.cpp scene.cpp test_cards.cpp PUBLIC gobo_io_port)
