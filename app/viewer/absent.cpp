// Stands in for the viewer where its dependencies were not found.

#include "common/fail.hpp"
#include "viewer/viewer.hpp"

namespace stillframe::app {

Result<> run_view(const ViewOptions& /*options*/) {
    return fail(ErrorCode::Unsupported,
                "this build has no viewer, since CMake did not find " STILLFRAME_MISSING
                ": install SDL 2, Dear ImGui and Fontconfig (on Debian: libsdl2-dev libimgui-dev "
                "libfontconfig-dev) and run CMake again, or draw to a file with `stillframe "
                "render` or `stillframe demo`");
}

} // namespace stillframe::app
