find_package(GTest REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(rapidcheck REQUIRED)

# One program for each room, named test_<room>.
function(stillframe_add_tests room)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    stillframe_add_program(test_${room} ${arg_SOURCES})
    target_include_directories(test_${room} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(test_${room} PRIVATE
        stillframe::core fmt::fmt GTest::gmock GTest::gtest_main ${arg_LIBRARIES})
    # The code under test is optimised as the build says. Optimising assertions only slows the build.
    target_compile_options(test_${room} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
    add_test(NAME ${room} COMMAND test_${room})
    # Property tests draw a new seed in each run, and print it: RC_PARAMS=seed=N repeats a run.
    set_tests_properties(${room} PROPERTIES TIMEOUT 900)
endfunction()

foreach(room IN LISTS stillframe_core_rooms)
    add_subdirectory(${room})
endforeach()
foreach(room vulkan gltf tbb python)
    if(TARGET stillframe_${room})
        add_subdirectory(${room})
    endif()
endforeach()
if(TARGET stillframe)
    add_subdirectory(app)
endif()
if(TARGET stillframe_viewer)
    add_subdirectory(viewer)
endif()
