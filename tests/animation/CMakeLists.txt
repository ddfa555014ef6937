stillframe_add_tests(animation
    SOURCES
        bounds_test.cpp
        sampling_test.cpp
    LIBRARIES hwy::hwy rapidcheck)
