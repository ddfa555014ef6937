target_sources(stillframe_core PRIVATE
    meshes/mesh.cpp meshes/mesh_checks.cpp meshes/simplify.cpp meshes/triangle_tree.cpp
    meshes/welded_mesh.cpp meshes/deformed_bounds.cpp
    materials/environment.cpp materials/material.cpp materials/material_layout.cpp materials/pbr.cpp
    materials/prefilter.cpp materials/texture.cpp
    clips/clip.cpp clips/clip_keys.cpp clips/parameter_channels.cpp clips/shared_times.cpp
    models/description_checks.cpp models/model.cpp models/rig.cpp)
