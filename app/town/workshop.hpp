#pragma once

#include "town/sculpt.hpp"

#include <stillframe/resource/model.hpp>

#include <array>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace stillframe::app {

/// Turns sculpts into models. It keeps the first error and hands out empty things after it, so
/// that a whole catalogue can be made and then checked once.
class Workshop {
public:
    /// Sculpts one level of detail. Level 0 is the finest.
    using Shape = std::function<void(Sculpt&, int level)>;
    /// For each coarser level, the size in pixels of the whole shape below which it is drawn.
    using Thresholds = std::vector<float>;

    Workshop();

    /// One part for each finish that the shape uses.
    [[nodiscard]] std::vector<Part> parts(const std::string& name, const Thresholds& thresholds,
                                          const Shape& shape);
    [[nodiscard]] ModelRef model(const std::string& name, const Thresholds& thresholds,
                                 const Shape& shape);
    [[nodiscard]] ModelRef model(const std::string& name, const Sculpt& sculpt);

    template <class T>
    [[nodiscard]] T keep(Result<T> made) {
        if (!made && status_) {
            status_ = tl::unexpected(made.error());
        }
        return std::move(made).value_or(T{});
    }
    [[nodiscard]] const Result<>& status() const { return status_; }

private:
    Result<> status_;
    std::array<Material, finish_count> materials_;
};

/// One object of a design.
struct Piece {
    ModelRef model;
    Transform transform;
    bool casts_shadows = true;
};

/// Objects that are built together, such as a house with its windows. It can be built many times.
using Design = std::vector<Piece>;

[[nodiscard]] Transform placed(const glm::dvec3& position, float yaw = 0, float scale = 1);
/// `inner` first, then `outer`, whose scale must be uniform.
[[nodiscard]] Transform within(const Transform& outer, const Transform& inner);

} // namespace stillframe::app
