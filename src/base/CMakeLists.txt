target_sources(stillframe_core PRIVATE fail.cpp ids.cpp)
