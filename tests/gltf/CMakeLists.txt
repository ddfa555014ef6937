option(STILLFRAME_FUZZ "Link fuzz_gltf, which needs Clang and -fsanitize=fuzzer-no-link" OFF)

find_package(draco REQUIRED)
find_package(JPEG REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SPNG REQUIRED)
find_package(WebP REQUIRED)

add_library(gltf_samples STATIC file_builder.cpp likeness.cpp pictures.cpp samples.cpp)
stillframe_configure(gltf_samples)
target_include_directories(gltf_samples PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gltf_samples
    PUBLIC stillframe::gltf fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE draco::draco JPEG::JPEG meshoptimizer::meshoptimizer spng::spng WebP::webp)

stillframe_add_tests(gltf
    SOURCES animation_test.cpp bad_files_test.cpp environment_test.cpp geometry_test.cpp
        images_test.cpp ktx2_test.cpp layers_test.cpp levels_test.cpp limits_test.cpp
        materials_test.cpp notes_test.cpp pointers_test.cpp saved_files_test.cpp scenes_test.cpp
        sharing_test.cpp uris_test.cpp
    LIBRARIES gltf_samples)
target_compile_definitions(test_gltf PRIVATE READS_KTX2=$<BOOL:${STILLFRAME_HAS_KTX}>
    OUTSIDE_MODELS="${PROJECT_SOURCE_DIR}/../shared/gltf/files")

# A program of its own, since it replaces operator new. ThreadSanitizer does not allow that.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
    stillframe_add_tests(gltf_memory
        SOURCES level_memory_test.cpp ../scene/out_of_memory/failing_new.cpp
        LIBRARIES gltf_samples)
endif()

stillframe_add_program(gltf_files files_tool.cpp timings.cpp)
target_link_libraries(gltf_files PRIVATE gltf_samples)

# The fuzz target is compiled in every build, so that it cannot rot.
add_library(gltf_fuzz_target OBJECT fuzz_load.cpp)
stillframe_configure(gltf_fuzz_target)
target_link_libraries(gltf_fuzz_target PUBLIC gltf_samples)
if(STILLFRAME_FUZZ)
    add_executable(fuzz_gltf)
    target_link_libraries(fuzz_gltf PRIVATE gltf_fuzz_target -fsanitize=fuzzer)
endif()
