target_sources(stillframe_core PRIVATE
    animated_bounds.cpp
    animation.cpp
    blend_kernels.cpp
    clip_steps.cpp
    host_pose.cpp
    metering.cpp
    parameters.cpp
    pose_checks.cpp
    pose_evaluator.cpp
    pose_kernels.cpp
    pose_state.cpp)
