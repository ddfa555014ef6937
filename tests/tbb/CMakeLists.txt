stillframe_add_tests(tbb
    SOURCES
        executor_test.cpp
    LIBRARIES stillframe::tbb)
