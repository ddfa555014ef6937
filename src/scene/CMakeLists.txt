target_sources(stillframe_core PRIVATE
    edits/components.cpp edits/checks.cpp edits/objects.cpp edits/placement.cpp edits/poses.cpp
    edits/resources.cpp
    objects/hierarchy.cpp objects/move_kernels.cpp objects/object_store.cpp objects/placement.cpp
    objects/spatial_index.cpp
    queries/item_search.cpp queries/part_search.cpp queries/probes.cpp queries/queries.cpp
    queries/reach.cpp queries/reach_kernels.cpp
    resources/batch_table.cpp resources/material_table.cpp resources/part_table.cpp
    resources/shape_table.cpp
    driven_model.cpp part_choices.cpp settle.cpp world.cpp world_poses.cpp)
