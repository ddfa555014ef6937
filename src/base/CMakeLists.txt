target_sources(stillframe_core PRIVATE bounds.cpp executor.cpp fail.cpp ids.cpp math.cpp radix_sort.cpp)
