find_package(nlohmann_json REQUIRED)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)

gobo_layer(isf
    SOURCES
        expression.cpp isf_effect.cpp isf_glsl.cpp isf_header.cpp isf_images.cpp isf_inputs.cpp isf_json.cpp
        isf_loops.cpp isf_patch.cpp isf_programs.cpp isf_text.cpp isf_uniforms.cpp
        cpu_form.cpp glsl_es.cpp glsl_names.cpp plain_shader.cpp shadertoy.cpp
    PUBLIC gobo_core
    PRIVATE gobo_convert gobo_gl $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PkgConfig::muparser)
gobo_embed(gobo_isf prelude.glsl premultiply.frag premultiply.vert shadertoy.glsl)
