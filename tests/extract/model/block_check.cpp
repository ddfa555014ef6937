#include "extract/model/block_check.hpp"

#include "extract/model/matrix.hpp"
#include "support/contents.hpp"

#include <stdexcept>

namespace stillframe::test {
namespace {

void check_against_flat_arrays(const Snapshot& frame, const View& view, std::uint32_t at) {
    const std::uint32_t entry = frame.entries()[at];
    const std::uint32_t number = entry / InstanceBlock::capacity;
    const std::uint32_t element = entry % InstanceBlock::capacity;
    if (number >= frame.blocks().size() || element >= frame.blocks()[number].instances.size()) {
        throw std::runtime_error(fmt::format("entry {} lies in no block", at));
    }
    const InstanceBlock& block = frame.blocks()[number];
    const Instance& instance = block.instances[element];
    const std::uint32_t index = frame.instance_order()[at];
    const Matrix found(block.placements[element].linear, block.placements[element].position);
    const Matrix flat(frame.transforms()[index], view.origin);
    if (instance != frame.instances()[index] ||
        !found.is_near(flat, 1e-6 * flat.stretch(),
                       1e-6 * (1 + distance_between(flat.position(), view.origin)))) {
        throw std::runtime_error(fmt::format(
            "entry {} is part {} of handle {} at {} in its block, and part {} of handle {} at {} "
            "in the flat arrays",
            at, instance.part, instance.object.index, text_of(found), frame.instances()[index].part,
            frame.instances()[index].object.index, text_of(flat)));
    }
    if (block.version && (instance.palette != no_index || instance.morph_weights != no_index)) {
        throw std::runtime_error(fmt::format("entry {} is posed, and in a shared block", at));
    }
}

} // namespace

void BlockCheck::check(const Snapshot& frame) {
    if (frame.entries().size() != frame.instance_order().size()) {
        throw std::runtime_error("the entries and the instance order differ in length");
    }
    if (!std::ranges::is_partitioned(frame.blocks(), [](auto& block) { return !block.version; })) {
        throw std::runtime_error("a block of the frame's own follows a shared one");
    }
    for (const InstanceBlock& block : frame.blocks()) {
        check_columns(block);
    }
    for (const View& view : frame.views()) {
        if (distance_between(view.position, view.origin + glm::dvec3(view.eye)) >
            1e-6 * (1 + glm::length(view.eye))) {
            throw std::runtime_error("a view's position is not where its eye is");
        }
        for (const Slice<Draw> list : {view.opaque, view.deferred, view.blended}) {
            for (const Draw& draw : frame[list]) {
                for (std::uint32_t at = draw.first; at < draw.first + draw.count; ++at) {
                    check_against_flat_arrays(frame, view, at);
                }
            }
        }
    }
}

void BlockCheck::check_columns(const InstanceBlock& block) {
    const std::size_t size = block.instances.size();
    if (size > InstanceBlock::capacity || block.placements.size() != size ||
        (!block.tints.empty() && block.tints.size() != size) ||
        (!block.values.empty() && block.values.size() != size)) {
        throw std::runtime_error("a block's columns are too long, or of unequal lengths");
    }
    if (!block.version) {
        return;
    }
    std::string bytes;
    const contents::Writer add(bytes);
    add.all(block.placements);
    add.all(block.instances);
    add.all(block.tints);
    add.all(block.values);
    if (kept_.try_emplace(block.version, bytes).first->second != bytes) {
        throw std::runtime_error("a shared block has changed, and has kept its version");
    }
}

} // namespace stillframe::test
