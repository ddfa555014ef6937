stillframe_add_tests(upload SOURCES
    batch_test.cpp gate_test.cpp lifetime_test.cpp model_test.cpp policy_test.cpp
    ../support/allocations.cpp)
