target_sources(stillframe_core PRIVATE
    plan/lens.cpp plan/lighting.cpp plan/plan.cpp plan/shadows.cpp plan/spaces.cpp plan/volume.cpp
    instances/block_cache.cpp instances/cluster_edits.cpp instances/instance_kernels.cpp
    instances/own_instances.cpp
    select/candidates.cpp select/cull_kernels.cpp select/selection.cpp
    draws/counting_sort.cpp draws/depth_sort.cpp draws/draw_lists.cpp draws/draw_order.cpp
    draws/entry_list.cpp draws/lod_history.cpp draws/lod_kernels.cpp draws/lods.cpp
    draws/overlays.cpp draws/retention.cpp
    answers/camera_history.cpp answers/inbox.cpp answers/occlusion.cpp answers/picks.cpp
    answers/proxies.cpp answers/test_subjects.cpp
    preparer.cpp)
