target_sources(stillframe_core PRIVATE
    playback/clip_steps.cpp playback/clip_travel.cpp playback/joint_edits.cpp
    playback/joint_mask.cpp playback/layer_steps.cpp playback/parameters.cpp
    bounds/animated_bounds.cpp bounds/pose_ranges.cpp
    poses/blend_kernels.cpp poses/host_pose.cpp poses/pose_checks.cpp poses/pose_evaluator.cpp
    poses/pose_kernels.cpp poses/pose_state.cpp
    animation.cpp events.cpp metering.cpp root_motion.cpp)
