find_package(nlohmann_json REQUIRED)

stillframe_add_tests(app
    SOURCES
        demo_test.cpp failure_test.cpp info_test.cpp outputs_test.cpp program.cpp render_test.cpp
        sensors_test.cpp studio_test.cpp town_test.cpp
    LIBRARIES stillframe_scenery nlohmann_json::nlohmann_json Stb::image)
target_compile_definitions(test_app PRIVATE STILLFRAME_PROGRAM="$<TARGET_FILE:stillframe>")
add_dependencies(test_app stillframe)
