target_sources(stillframe_core PRIVATE gate.cpp memory.cpp refusals.cpp)
