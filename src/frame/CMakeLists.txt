target_sources(stillframe_core PRIVATE instance_storage.cpp snapshot.cpp storage.cpp)
