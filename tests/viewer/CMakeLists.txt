stillframe_add_program(test_viewer
    camera_rig_test.cpp director_test.cpp loading_test.cpp sound_test.cpp window_test.cpp)
target_include_directories(test_viewer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_viewer PRIVATE stillframe_viewer GTest::gmock GTest::gtest_main)
target_compile_options(test_viewer PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
add_dependencies(test_viewer stillframe)

add_test(NAME viewer COMMAND
    xvfb-run --auto-servernum "--server-args=-screen 0 1920x1080x24 -noreset"
    ${CMAKE_CURRENT_SOURCE_DIR}/check $<TARGET_FILE:test_viewer> $<TARGET_FILE:stillframe>)
set_tests_properties(viewer PROPERTIES TIMEOUT 900)
