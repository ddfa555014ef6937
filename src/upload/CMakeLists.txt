target_sources(stillframe_core PRIVATE
    fence.cpp leasing.cpp page_pool.cpp palette_cache.cpp recording.cpp ring.cpp ring_state.cpp
    slots.cpp)
