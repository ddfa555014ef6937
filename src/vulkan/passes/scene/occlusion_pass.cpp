#include "vulkan/passes/scene/occlusion_pass.hpp"

#include "vulkan/frame/view_block.hpp"

#include <depth.vert.hpp>
#include <gate.comp.hpp>

#include <numeric>

namespace stillframe::vulkan {
namespace {

Matrix3x4 proxy_placement(const OcclusionTest& test, const glm::dvec3& eye) {
    const glm::vec3 size = test.max - test.min;
    const glm::vec3 centre = 0.5 * (glm::dvec3(test.min) + glm::dvec3(test.max)) - eye;
    return {{glm::vec4{size.x, 0, 0, centre.x}, glm::vec4{0, size.y, 0, centre.y},
             glm::vec4{0, 0, size.z, centre.z}}};
}

PipelineKey proxy_key(FramePlan& plan, Features writes) {
    return {.vertex = shaders::depth_vert.words,
            .features = writes,
            .vertices = plan.stock_mesh(plan.resources.cube).outline_vertices()};
}

constexpr PipelineKey gate_key{.vertex = shaders::gate_comp, .destination = Destination::Buffers};

} // namespace

// Where queries are dear and a frame has many, a camera whose tests have hidden little runs only a
// few of them, in turns. It runs more as those find more, and always those that gate a draw.
std::pmr::vector<std::uint32_t> OcclusionPass::choose_tests(FramePlan& plan, const View& view) {
    constexpr std::size_t few_tests = 1024;
    constexpr std::uint32_t tests_for_each_hidden = 8;
    constexpr std::uint32_t most_turns = 16;
    std::pmr::vector<std::uint32_t> tests(view.tests.count, &plan.arena);
    std::iota(tests.begin(), tests.end(), view.tests.first);
    if (!plan.limits.queries_cost || view.occlusion != OcclusionMode::Exact ||
        plan.frame.occlusion_tests().size() <= few_tests) {
        return tests;
    }
    std::pmr::vector<bool> gates(tests.size(), false, &plan.arena);
    for (const Draw& draw : plan.frame[view.deferred]) {
        if (draw.test != no_index) {
            gates[draw.test - view.tests.first] = true;
        }
    }
    const auto hidden = static_cast<std::uint32_t>(std::count(gates.begin(), gates.end(), true));
    const std::uint32_t turns =
        std::clamp(view.tests.count / (tests_for_each_hidden * hidden + 1), 1U, most_turns);
    std::erase_if(tests, [&](std::uint32_t test) {
        return !gates[test - view.tests.first] && (test + plan.frame.id().sequence) % turns != 0;
    });
    return tests;
}

void OcclusionPass::warm_up(FramePlan& plan, Features writes) {
    plan.resources.pipelines.want(proxy_key(plan, writes));
    plan.resources.pipelines.want(gate_key);
}

OcclusionPass::OcclusionPass(FramePlan& plan, const View& view, const ViewQueries& queries,
                             Slice<GatedDraw> deferred, Features writes)
    : queries_(queries) {
    if (queries.count == 0) {
        return;
    }
    box_ = plan.stock_mesh(plan.resources.cube).outline();
    state_ = {.pipeline = plan.pipeline(proxy_key(plan, writes)),
              .geometry = box_.buffer,
              .cull = vk::CullModeFlagBits::eBack,
              .clockwise = mirrors(view),
              .writes_depth = false,
              .draws_markers = true};
    std::uint32_t last = 0;
    for (const std::uint32_t index : plan.submission.queries.tests_of(queries)) {
        const OcclusionTest& test = plan.frame.occlusion_tests()[index];
        last = plan.tables.add_marker({proxy_placement(test, view.position - view.origin)});
    }
    first_proxy_ = last + 1 - queries.count;
    deferred_ = deferred;
    gate_ = gates() ? plan.pipeline(gate_key) : nullptr;
}

void OcclusionPass::test(Recorder& recorder) const {
    if (queries_.count == 0) {
        return;
    }
    recorder.lap_within(&DeviceTimes::scene);
    const vk::CommandBuffer commands = recorder.commands();
    const vk::QueryPool pool = recorder.queries().pool();
    recorder.bind(state_);
    for (std::uint32_t i = 0; i < queries_.count; ++i) {
        commands.beginQuery(pool, queries_.first_query + i, {});
        commands.drawIndexed(box_.index_count, 1, box_.first_index, box_.first_vertex,
                             first_proxy_ + i);
        commands.endQuery(pool, queries_.first_query + i);
    }
    recorder.lap_within(&DeviceTimes::occlusion);
}

void OcclusionPass::resolve(Recorder& recorder) const {
    if (queries_.count == 0) {
        return;
    }
    const vk::CommandBuffer commands = recorder.commands();
    // An earlier camera's gate had all of the frame's samples bound.
    barrier(commands, use::compute, use::copy_destination);
    recorder.queries().copy_samples(commands, queries_);
    if (gates()) {
        // It writes over the commands of the camera before.
        barrier(commands, use::any_buffer, use::compute);
        recorder.gate(gate_, deferred_, queries_.first_query);
        barrier(commands, use::compute, use::draw_input);
    }
    recorder.lap(&DeviceTimes::occlusion);
}

} // namespace stillframe::vulkan
