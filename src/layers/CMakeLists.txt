set(vectorised chroma_key.cpp mask_shapes.cpp merger.cpp)
gobo_layer(layers
    SOURCES ${vectorised} layer.cpp layer_settings.cpp person_mask.cpp
    PUBLIC gobo_effects gobo_vision)
gobo_vectorise(${vectorised})
gobo_exact_floats(${vectorised})
