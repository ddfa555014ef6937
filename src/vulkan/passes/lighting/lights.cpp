#include "vulkan/passes/lighting/lights.hpp"

#include "vulkan/passes/lighting/light_grid.hpp"

#include <glm/gtc/matrix_access.hpp>

#include <algorithm>
#include <cmath>

namespace stillframe::vulkan {
namespace {

static_assert(cascade_overlap == 0.85F, "shadows.glsl has its own copy");

/// A light of one camera, whose shadow records are in the table.
struct SeenLight {
    const FrameLight& source;
    std::span<const View> maps;
    std::uint32_t first_map; ///< With no maps, the blank record: a shader may still read it.

    [[nodiscard]] glm::vec3 strength(const ViewBlock& block) const {
        return source.light.color * (source.light.intensity * block.exposure);
    }
};

DirectionalRecord directional_record(const SeenLight& light, const ViewBlock& block) {
    DirectionalRecord record{.to_light = -light.source.direction,
                             .first_map = static_cast<float>(light.first_map),
                             .illuminance = light.strength(block),
                             .map_count = static_cast<float>(light.maps.size())};
    for (std::size_t i = 0; i < record.cascade_ends.size(); ++i) {
        record.cascade_ends[i] =
            i < light.maps.size() ? light.maps[i].cascade_end : std::numeric_limits<float>::max();
    }
    return record;
}

LocalRecord local_record(const SeenLight& light, const View& camera, const ViewBlock& block) {
    const Light& desc = light.source.light;
    LocalRecord record{.position = light.source.position - camera.position,
                       .inverse_range_squared = 1.0F / (desc.range * desc.range),
                       .direction = light.source.direction,
                       .cone_scale = 0.0F,
                       .intensity = light.strength(block),
                       .cone_offset = 1.0F,
                       .first_map = static_cast<float>(light.first_map),
                       .map_count = static_cast<float>(light.maps.size())};
    if (desc.kind == LightKind::Spot) {
        const float edge = std::cos(desc.outer_cone);
        record.cone_scale = 1.0F / std::max(std::cos(desc.inner_cone) - edge, 1e-3F);
        record.cone_offset = -edge * record.cone_scale;
    }
    return record;
}

constexpr Features lamp_features = feature::local_lights | feature::local_shadows;

} // namespace

Features sky_features(const FramePlan& plan) {
    return plan.limits.branches || plan.frame.sky().environment ? feature::environment : 0;
}

Features view_facts(const FramePlan& plan, const View& camera) {
    const glm::quat& turn = plan.frame.sky().rotation;
    const bool is_usual = glm::row(camera.projection, 3) == glm::vec4(0, 0, -1, 0) &&
                          glm::vec3(turn.x, turn.y, turn.z) == glm::vec3(0.0F);
    return is_usual && !plan.limits.branches ? feature::known(feature::usual_view) : 0;
}

std::vector<Features> shadings_like(const FramePlan& plan, Features shading) {
    std::vector<Features> shadings{shading};
    if ((shading & feature::lit) != 0 && !plan.limits.branches) {
        // Suns are always in view, and lamps come and go.
        const Features suns = shading & ~lamp_features;
        shadings.push_back(suns);
        for (const FrameLight& each : plan.frame.lights()) {
            if (each.light.kind != LightKind::Directional) {
                const bool has_maps = each.light.casts_shadows &&
                                      (shading & feature::known(feature::lit_per_vertex)) == 0;
                shadings.push_back(suns | (has_maps ? lamp_features : feature::local_lights));
            }
        }
    }
    std::ranges::sort(shadings);
    shadings.erase(std::ranges::unique(shadings).begin(), shadings.end());
    return shadings;
}

Features plan_shading(FramePlan& plan, const View& camera, const ShadowPass& shadows,
                      ViewBlock& block) {
    if (!is_lit(camera.style.shading)) {
        return view_facts(plan, camera) |
               (camera.style.shading == Shading::Normal ? feature::shows_normals : 0);
    }
    Features features = feature::lit | sky_features(plan) | view_facts(plan, camera);
    if (plan.limits.branches) {
        features |= feature::directional_lights | feature::cascades | lamp_features;
    } else if (plan.frame.sky().haze == 0.0F) {
        features |= feature::fogless;
    }
    std::pmr::vector<DirectionalRecord> directional(&plan.arena);
    std::pmr::vector<LightReach> local(&plan.arena);
    for (const ViewLight& seen : plan.frame[camera.lights]) {
        const SeenLight light{plan.frame.lights()[seen.light], plan.frame[seen.shadows],
                              seen.shadows.count > 0 ? plan.tables.vector_count() : 0};
        for (std::uint32_t i = 0; i < seen.shadows.count; ++i) {
            plan.tables.add_record(shadows.record_of(plan.frame, seen.shadows.first + i, camera));
        }
        if (light.source.light.kind == LightKind::Directional) {
            features |= feature::directional_lights | (light.maps.empty() ? 0 : feature::cascades);
            directional.push_back(directional_record(light, block));
        } else {
            features |= feature::local_lights | (light.maps.empty() ? 0 : feature::local_shadows);
            const LocalRecord record = local_record(light, camera, block);
            local.push_back(
                {record.position, light.source.light.range, plan.tables.add_record(record)});
        }
    }

    block.shadow_texel = shadows.texel();
    block.first_directional = plan.tables.vector_count();
    block.directional_count = count_of(directional);
    for (const DirectionalRecord& record : directional) {
        plan.tables.add_record(record);
    }
    if (!directional.empty()) {
        const auto casting = std::ranges::find_if(
            directional, [](const DirectionalRecord& each) { return each.map_count > 0.0F; });
        block.sun = casting != directional.end() ? *casting : directional.front();
    }
    if (directional.size() == 1 && !plan.limits.branches) {
        features |= feature::known(feature::single_sun);
    }
    if (camera.style.shading == Shading::LitPerVertex) {
        features |= feature::known(feature::lit_per_vertex);
        block.lamp_list = count_of(plan.tables.words());
        block.lamp_count = count_of(local);
        std::ranges::transform(local, std::back_inserter(plan.tables.words()), &LightReach::record);
    }
    if (!local.empty()) {
        add_light_grid(local, camera.size, block, plan.tables.words());
    }
    return features;
}

} // namespace stillframe::vulkan
