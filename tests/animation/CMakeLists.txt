stillframe_add_tests(animation
    SOURCES
        ../support/allocations.cpp
        bounds_test.cpp
        clip_steps_test.cpp
        host_pose_test.cpp
        layers_test.cpp
        playback_test.cpp
        sampling_test.cpp
    LIBRARIES hwy::hwy rapidcheck)
