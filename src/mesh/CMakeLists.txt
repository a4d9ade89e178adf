find_package(glm REQUIRED)
pkg_check_modules(mesh_readers REQUIRED IMPORTED_TARGET tinygltf tinyobjloader)

gobo_layer(mesh
    SOURCES
        atlas.cpp gltf_accessor.cpp gltf_file.cpp gltf_material.cpp mesh.cpp mesh_gltf.cpp mesh_obj.cpp named_files.cpp
        seam_rays.cpp surface.cpp unwrap.cpp
    PUBLIC gobo_core $<BUILD_INTERFACE:glm::glm>
    PRIVATE PkgConfig::mesh_readers)
