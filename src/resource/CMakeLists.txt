target_sources(stillframe_core PRIVATE
    clip.cpp
    description_checks.cpp
    material.cpp
    material_layout.cpp
    mesh.cpp
    mesh_checks.cpp
    model.cpp
    pbr.cpp
    rig.cpp
    simplify.cpp
    texture.cpp
    welded_mesh.cpp)
