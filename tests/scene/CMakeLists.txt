stillframe_add_tests(scene
    SOURCES
        driven_models_test.cpp
        edits_test.cpp
        hierarchy_test.cpp
        host_poses_test.cpp
        joint_attachments_test.cpp
        move_kernels_test.cpp
        queries_test.cpp
        spatial_index_test.cpp
        steps_test.cpp
        unprepared_test.cpp
    LIBRARIES hwy::hwy)

add_subdirectory(out_of_memory)
