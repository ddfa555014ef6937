target_sources(stillframe_core PRIVATE animation.cpp pose_evaluator.cpp pose_kernels.cpp reach.cpp)
