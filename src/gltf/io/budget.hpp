#pragma once

#include "gltf/io/json.hpp"

#include <stillframe/gltf/load.hpp>

#include <cstdint>

namespace stillframe::gltf {

/// What one load may still ask for. Every use of a thing that can be referred to many times is
/// paid for here before it is made, so a small file cannot ask for much work.
class Budget {
public:
    explicit Budget(const Limits& limits) : limits_(limits), left_(limits) {}

    [[nodiscard]] const Limits& limits() const { return limits_; }
    [[nodiscard]] std::uint64_t stored_bytes() const { return stored_bytes_; }
    [[nodiscard]] std::uint64_t bytes_left() const { return left_.decoded_bytes; }

    /// One that the model is stored in.
    void add_file(std::uint64_t size, const Json& place);
    void spend(std::uint64_t count, std::uint64_t bytes_each, const Json& place);
    /// Each index costs `weight` times what that of a rigid triangle does.
    void add_parts(std::uint64_t count, std::uint64_t indices_each, std::uint64_t weight,
                   const Json& place);
    void check_nodes(std::uint64_t count) const;
    /// Call it once every file is read. From then on, a small model is held to its size.
    void end_planning();

private:
    void check_proportion() const;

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
    std::uint64_t stored_bytes_ = 0;
    double vertex_work_ = 0;
    bool is_planned_ = false;
};

} // namespace stillframe::gltf
