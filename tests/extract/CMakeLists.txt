stillframe_add_tests(extract
    SOURCES
        blocks_test.cpp
        detail_test.cpp
        draws_test.cpp
        kernels_test.cpp
        memory_test.cpp
        occlusion_test.cpp
        parallel_test.cpp
        picks_test.cpp
        precision_test.cpp
        shadows_test.cpp
        views_test.cpp
        ../support/allocations.cpp
    LIBRARIES hwy::hwy)

add_subdirectory(model)
