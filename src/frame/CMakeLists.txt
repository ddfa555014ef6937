target_sources(stillframe_core PRIVATE builder.cpp snapshot.cpp storage.cpp)
