find_package(TBB REQUIRED)

stillframe_add_library(tbb executor.cpp)
target_link_libraries(stillframe_tbb PUBLIC stillframe::core PRIVATE TBB::tbb)
