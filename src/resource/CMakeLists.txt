target_sources(stillframe_core PRIVATE
    clip.cpp
    clip_keys.cpp
    description_checks.cpp
    environment.cpp
    material.cpp
    material_layout.cpp
    mesh.cpp
    mesh_checks.cpp
    model.cpp
    parameter_channels.cpp
    pbr.cpp
    prefilter.cpp
    rig.cpp
    shared_times.cpp
    simplify.cpp
    texture.cpp
    welded_mesh.cpp)
