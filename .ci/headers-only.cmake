# Debian has no Windows builds of the core's dependencies. A static library needs only their
# headers, but CMake asks for an import library all the same.
foreach(dependency fmt hwy meshoptimizer)
    find_package(${dependency} REQUIRED)
    set_target_properties(${dependency}::${dependency} PROPERTIES IMPORTED_IMPLIB never-linked)
endforeach()
