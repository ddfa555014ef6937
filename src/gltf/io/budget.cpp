#include "gltf/io/budget.hpp"

namespace stillframe::gltf {

void Budget::add_file(std::uint64_t size, const Json& place) {
    spend(size, 1, place);
    stored_bytes_ += size;
}

void Budget::spend(std::uint64_t count, std::uint64_t bytes_each, const Json& place) {
    take(&Limits::decoded_bytes, count, bytes_each, place, "decoded bytes");
    if (is_planned_) {
        check_proportion();
    }
}

void Budget::add_parts(std::uint64_t count, std::uint64_t indices_each, std::uint64_t weight,
                       const Json& place) {
    take(&Limits::parts, count, 1, place, "parts");
    take(&Limits::drawn_indices, count, indices_each, place, "drawn indices");
    vertex_work_ += static_cast<double>(count * indices_each) * static_cast<double>(weight);
}

void Budget::check_nodes(std::uint64_t count) const {
    if (count > limits_.nodes) {
        refuse(ErrorCode::LimitExceeded, "nodes: {} are past the limit of {} nodes", count,
               limits_.nodes);
    }
}

void Budget::end_planning() {
    is_planned_ = true;
    check_proportion();
}

void Budget::check_proportion() const {
    if (stored_bytes_ >= limits_.small_file_bytes) {
        return;
    }
    const auto check = [&](double asked, double free, double per_byte, const char* unit) {
        if (const double most = free + per_byte * static_cast<double>(stored_bytes_);
            asked > most) {
            refuse(ErrorCode::LimitExceeded,
                   "it asks for {:.0f} {}, past the limit of {:.0f} for a model of only {} bytes; "
                   "if that is meant, pass --allow-heavy-files (Limits::small_file_bytes = 0)",
                   asked, unit, most, stored_bytes_);
        }
    };
    check(vertex_work_, 1e7, 1000, "drawn indices");
    check(limits_.parts - left_.parts, 1000, 4, "parts");
    check(static_cast<double>(limits_.decoded_bytes - left_.decoded_bytes), 512 << 20, 4096,
          "decoded bytes");
}

} // namespace stillframe::gltf
