#include <stillframe/base/ids.hpp>

#include <atomic>

namespace stillframe::detail {

// The library's only process-wide state. Resources pass freely between scenes and renderers, so
// nothing smaller than the process can keep their identities apart.
std::uint64_t next_identity() {
    static std::atomic<std::uint64_t> last{0};
    return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

} // namespace stillframe::detail
