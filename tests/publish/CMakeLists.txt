stillframe_add_tests(publish SOURCES
    events_test.cpp figures_test.cpp publisher_test.cpp queue_test.cpp stress_test.cpp
    ../support/allocations.cpp)
