gobo_layer(io_demo SOURCES figures.cpp generated.cpp painter.cpp scene.cpp PUBLIC gobo_io_port)
