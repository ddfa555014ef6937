stillframe_add_tests(frame
    SOURCES
        seal_test.cpp)
