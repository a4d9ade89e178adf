gobo_layer(engine
    SOURCES basic_host.cpp chain.cpp engine.cpp plan.cpp registry.cpp
    PUBLIC gobo_core
    PRIVATE gobo_effects gobo_gl)
add_library(Gobo::engine ALIAS gobo_engine)
gobo_vectorise(chain.cpp)
