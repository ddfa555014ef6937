stillframe_add_tests(resource
    SOURCES
        material_test.cpp
        mesh_test.cpp
        model_test.cpp)
