target_sources(stillframe_core PRIVATE
    catalog.cpp
    draw_order.cpp
    edit_checks.cpp
    hierarchy.cpp
    hierarchy_resolve.cpp
    move_kernels.cpp
    object_store.cpp
    page.cpp
    placement.cpp
    scene.cpp
    scene_attachments.cpp
    scene_placement.cpp
    scene_poses.cpp
    scene_resources.cpp
    spatial_index.cpp
    world.cpp)
