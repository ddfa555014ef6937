#pragma once

#include "town/crowd.hpp"
#include "town/plan.hpp"
#include "town/workshop.hpp"

#include <stillframe/scene/scene.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace stillframe::app {

struct TownSettings {
    std::uint64_t seed = 1;
    int blocks = 7; ///< Along each side. At least 1.
    std::size_t walkers = 300;
    glm::dvec3 origin{0.0};
    // From guests.hpp, in place of the town's own.
    std::vector<Design> buildings;
    std::vector<Character> characters;
};

enum class Path : std::uint8_t {
    Street, ///< Walks round the market block, at eye height.
    Aerial, ///< Circles above.
    Cuts,   ///< Walks, and jumps to another street at a steady rate.
};

/// Where the camera is at some moment. When `take` changes there has been a cut.
struct Shot {
    Transform transform;
    std::int64_t take = 0;
};

/// A generated town, with its sun and sky. It keeps handles into the scene that it was built in, so
/// pass that scene to each call, on that scene's thread. All that moves depends on the time alone.
class Town {
public:
    /// On failure the scene may hold part of a town.
    [[nodiscard]] static Result<Town> build(Scene& scene, const TownSettings& settings = {});

    [[nodiscard]] Result<> pose(Scene& scene, double time) { return crowd_.pose(scene, time); }
    [[nodiscard]] const Crowd& crowd() const { return crowd_; }

    /// Destroys the next `count` buildings of a fixed round, and makes others in their places. The
    /// town that results depends only on the sum of the counts.
    [[nodiscard]] Result<> rebuild(Scene& scene, std::uint64_t count);

    /// What kind of thing has that `ObjectSettings::user_data`, such as "bench".
    [[nodiscard]] std::string name_of(std::uint64_t user_data) const;

    /// A lens, cascades and finish that suit the path.
    [[nodiscard]] Camera camera(Path path) const;
    [[nodiscard]] Shot shot(Path path, double time, double cuts_per_second = 3) const;

private:
    struct Building {
        Lot lot;
        std::size_t shelf;  ///< Which of `designs_` fit it.
        std::size_t design; ///< Its first.
        std::vector<ObjectId> objects;
    };

    explicit Town(const TownSettings& settings);

    void design_buildings(Workshop& workshop, const TownSettings& settings);
    [[nodiscard]] Result<std::vector<ObjectId>> erect(Scene& scene, const Design& design,
                                                      const Transform& place);
    [[nodiscard]] Result<> raise(Scene& scene, Building& building, std::uint64_t edition);
    [[nodiscard]] Result<> light(Scene& scene) const;

    Random random_;
    glm::dvec3 origin_;
    Plan plan_;
    std::vector<std::vector<Design>> designs_;
    std::vector<Building> buildings_; ///< In the order that they are rebuilt.
    std::uint64_t rebuilt_ = 0;
    Crowd crowd_;
    std::map<std::uint64_t, std::string> names_; ///< By the version of the model.
};

} // namespace stillframe::app
