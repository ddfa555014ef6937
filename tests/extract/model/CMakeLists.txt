# It uses the public headers alone, and is a program of its own so that it can be left searching.
stillframe_add_tests(extract_model
    SOURCES
        assets.cpp
        block_check.cpp
        detail_check.cpp
        editor.cpp
        editor_moves.cpp
        editor_poses.cpp
        entry_check.cpp
        frame_check.cpp
        model_test.cpp
        playthrough.cpp
        query_check.cpp
        reference.cpp
    LIBRARIES hwy::hwy)
# Its time goes on the reference's arithmetic, and most of all under a sanitizer.
target_compile_options(test_extract_model PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)
