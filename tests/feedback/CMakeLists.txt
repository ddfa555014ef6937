stillframe_add_tests(feedback SOURCES
    occlusion_model_test.cpp
    occlusion_test.cpp
    ../support/allocations.cpp)
