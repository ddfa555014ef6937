stillframe_add_tests(scene
    SOURCES
        edits_test.cpp
        hierarchy_test.cpp
        move_kernels_test.cpp
        spatial_index_test.cpp
    LIBRARIES hwy::hwy)
