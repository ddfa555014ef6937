stillframe_add_tests(base
    SOURCES
        batch_test.cpp
        error_test.cpp
        geometry_test.cpp)
