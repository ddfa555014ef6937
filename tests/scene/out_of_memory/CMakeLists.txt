# A program of its own, since it replaces operator new. ThreadSanitizer does not allow that.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
    stillframe_add_tests(out_of_memory
        SOURCES
            calls.cpp
            failing_new.cpp
            out_of_memory_test.cpp
            village.cpp)
endif()
