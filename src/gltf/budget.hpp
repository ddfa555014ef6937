#pragma once

#include "gltf/json.hpp"

#include <stillframe/gltf/load.hpp>

#include <cstdint>

namespace stillframe::gltf {

/// What one load may still ask for. Every use of a thing that can be referred to many times is
/// paid for here before it is made, so a small file cannot ask for much work.
class Budget {
public:
    explicit Budget(const Limits& limits) : limits_(limits), left_(limits) {}

    [[nodiscard]] const Limits& limits() const { return limits_; }

    void spend(std::uint64_t count, std::uint64_t bytes_each, const Json& place) {
        take(&Limits::decoded_bytes, count, bytes_each, place, "decoded bytes");
    }
    void add_parts(std::uint64_t count, std::uint64_t indices_each, const Json& place) {
        take(&Limits::parts, count, 1, place, "parts");
        take(&Limits::drawn_indices, count, indices_each, place, "drawn indices");
    }
    void check_nodes(std::uint64_t count) const {
        if (count > limits_.nodes) {
            refuse(ErrorCode::LimitExceeded, "nodes: {} are past the limit of {} nodes", count,
                   limits_.nodes);
        }
    }

private:
    template <class Amount>
    void take(Amount Limits::* limit, std::uint64_t count, std::uint64_t each, const Json& place,
              const char* unit) {
        if (each != 0 && count > left_.*limit / each) {
            place.refuse(ErrorCode::LimitExceeded, "takes the model past the limit of {} {}",
                         limits_.*limit, unit);
        }
        left_.*limit -= static_cast<Amount>(count * each);
    }

    Limits limits_;
    Limits left_;
};

} // namespace stillframe::gltf
