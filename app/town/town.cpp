#include "town/town.hpp"

#include "common/fail.hpp"
#include "stage/color.hpp"
#include "town/finishes.hpp"
#include "town/grounds.hpp"
#include "town/houses.hpp"
#include "town/people.hpp"

#include <algorithm>
#include <array>

namespace stillframe::app {
namespace {

/// The keys of the town's separate random sequences.
enum Stream : std::uint8_t { PlanStream, FittingStream, HouseStream, CountryStream, PeopleStream };

/// The designs for one kind of lot.
struct Shelf {
    LotKind kind;
    int bays;
    int designs;
};
constexpr std::array<Shelf, 5> shelves{{{LotKind::Terrace, 2, 20},
                                        {LotKind::Terrace, 3, 24},
                                        {LotKind::Terrace, 4, 12},
                                        {LotKind::Corner, 4, 20},
                                        {LotKind::Tower, 4, 2}}};

Result<> stencil(Scene& scene, const Result<Material>& material, glm::vec2 size,
                 const std::vector<Transform>& places, const Transform& town) {
    STILLFRAME_TRY(material);
    const auto id = scene.add_material(*material);
    STILLFRAME_TRY(id);
    // So shallow that it marks the road and not what stands on it.
    const Decal decal{.material = *id, .size = {size, 0.08F}};
    for (const Transform& place : places) {
        STILLFRAME_TRY(scene.add_decal(decal, within(town, place)));
    }
    return {};
}

} // namespace

Town::Town(const TownSettings& settings)
    : random_(settings.seed), origin_(settings.origin),
      plan_(settings.blocks, random_.fork(PlanStream)) {}

Result<Town> Town::build(Scene& scene, const TownSettings& settings) {
    Town town(settings);
    Workshop workshop;
    const Props props(workshop);
    const Grounds grounds = lay_out_streets(workshop, town.plan_, props);
    const Design country =
        lay_out_country(workshop, town.plan_, props, town.random_.fork(CountryStream));
    town.design_buildings(workshop, settings);
    const Random people = town.random_.fork(PeopleStream);
    town.crowd_ =
        Crowd(town.plan_, settings.origin,
              settings.characters.empty() ? make_people(workshop, people) : settings.characters,
              settings.walkers, people);
    STILLFRAME_TRY(workshop.status());

    const Transform middle = placed(settings.origin);
    STILLFRAME_TRY(town.erect(scene, grounds.pieces, middle));
    STILLFRAME_TRY(town.erect(scene, country, middle));
    for (Building& building : town.buildings_) {
        STILLFRAME_TRY(town.raise(scene, building, 0));
    }
    STILLFRAME_TRY(stencil(scene, crossing_material(), {8.4F, 3.2F}, grounds.crossings, middle));
    STILLFRAME_TRY(stencil(scene, manhole_material(), {0.9F, 0.9F}, grounds.manholes, middle));
    STILLFRAME_TRY(town.crowd_.spawn(scene));
    STILLFRAME_TRY(town.light(scene));
    return town;
}

void Town::design_buildings(Workshop& workshop, const TownSettings& settings) {
    const bool guests = !settings.buildings.empty();
    Random random = random_.fork(HouseStream);
    if (guests) {
        designs_ = {settings.buildings};
    } else {
        const Fittings fittings(workshop, random_.fork(FittingStream));
        for (const Shelf& shelf : shelves) {
            std::generate_n(std::back_inserter(designs_.emplace_back()), shelf.designs, [&] {
                return design_house(workshop, fittings, shelf.kind, shelf.bays,
                                    Random(random.next()));
            });
        }
    }
    for (const Lot& lot : plan_.lots(guests)) {
        const auto fits = [&](const Shelf& shelf) {
            return guests || (shelf.kind == lot.kind && shelf.bays == lot.bays);
        };
        const std::size_t shelf = std::ranges::find_if(shelves, fits) - shelves.begin();
        buildings_.push_back({lot, shelf, random.below(designs_[shelf].size())});
        std::swap(buildings_.back(), buildings_[random.below(buildings_.size())]);
    }
}

Result<std::vector<ObjectId>> Town::erect(Scene& scene, const Design& design,
                                          const Transform& place) {
    std::vector<ObjectDesc> descs;
    descs.reserve(design.size());
    for (const Piece& piece : design) {
        const std::uint64_t kind = piece.model->version().value;
        names_.try_emplace(kind, piece.model->desc().name);
        ObjectDesc& desc = descs.emplace_back();
        desc.appearance.model = piece.model;
        desc.transform = within(place, piece.transform);
        desc.mobility = Mobility::Still;
        desc.settings = {.casts_shadows = piece.casts_shadows, .user_data = kind};
    }
    std::vector<ObjectId> objects(descs.size());
    STILLFRAME_TRY(scene.create(descs, objects));
    return objects;
}

std::string Town::name_of(std::uint64_t user_data) const {
    const auto found = names_.find(user_data);
    return found == names_.end() ? "walker" : found->second;
}

Result<> Town::raise(Scene& scene, Building& building, std::uint64_t edition) {
    const std::vector<Design>& shelf = designs_[building.shelf];
    STILLFRAME_TRY(scene.destroy(building.objects));
    return erect(scene, shelf[(building.design + edition) % shelf.size()],
                 within(placed(origin_), building.lot.transform))
        .map([&](std::vector<ObjectId> objects) { building.objects = std::move(objects); });
}

Result<> Town::rebuild(Scene& scene, std::uint64_t count) {
    // Of several whole rounds, only the last would be seen.
    const std::uint64_t round = buildings_.size();
    const std::uint64_t end = rebuilt_ + count;
    for (rebuilt_ = end - std::min(count, round); rebuilt_ < end; ++rebuilt_) {
        STILLFRAME_TRY(raise(scene, buildings_[rebuilt_ % round], rebuilt_ / round + 1));
    }
    return {};
}

Result<> Town::light(Scene& scene) const {
    const glm::dvec3 toward_sun{0.36, 0.54, -0.76};
    const Light sun{.color = linear_color(0xffe4bc), .intensity = 3.7F};
    STILLFRAME_TRY(scene.add_light(sun, look_at(origin_, origin_ - toward_sun)));
    return scene.set_sky({.zenith = {0.24F, 0.43F, 0.78F},
                          .horizon = {0.92F, 0.86F, 0.76F},
                          .ground = {0.55F, 0.44F, 0.33F},
                          .haze = 0.0004F});
}

} // namespace stillframe::app
