target_sources(stillframe_core PRIVATE
    evidence_table.cpp occlusion_coordinator.cpp reply.cpp ticket_pool.cpp)
