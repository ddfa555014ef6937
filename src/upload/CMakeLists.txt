target_sources(stillframe_core PRIVATE
    batches.cpp fence.cpp leasing.cpp page_pool.cpp palette_record.cpp recording.cpp ring.cpp
    ring_state.cpp slots.cpp)
