#include "flat/upload.hpp"

#include "trial.hpp"

#include <algorithm>

namespace stillframe::bench {
namespace {

constexpr std::size_t capacity = InstanceBlock::capacity;

/// Takes an array from the front of `space`, and leaves `space` as what remains.
template <class T>
std::span<T> take(std::size_t count, std::span<std::byte>& space) {
    const std::size_t size = (count * sizeof(T) + 15) / 16 * 16;
    require(size <= space.size(), "the frame holds more than the whole scene");
    const std::span taken{reinterpret_cast<T*>(space.data()), count};
    space = space.subspan(size);
    return taken;
}

template <class T>
std::span<const T> put(std::span<const T> source, std::span<std::byte>& space) {
    const std::span copy = take<T>(source.size(), space);
    std::copy(source.begin(), source.end(), copy.begin());
    return copy;
}

/// What both kinds of upload copy whole.
class TableUpload : public Upload {
public:
    [[nodiscard]] std::span<const Matrix3x4> palettes() const final { return palettes_; }
    [[nodiscard]] std::span<const std::byte> material_bytes() const final {
        return material_bytes_;
    }

protected:
    void put_tables(const Snapshot& frame, std::span<std::byte>& space) {
        palettes_ = put(frame.palettes(), space);
        material_bytes_ = put(frame.material_bytes(), space);
    }

private:
    std::span<const Matrix3x4> palettes_;
    std::span<const std::byte> material_bytes_;
};

/// Keeps each shared block in a slab at the end of the buffer, for as long as every frame has it.
/// The rest of a frame goes at the front.
class BlockUpload final : public TableUpload {
public:
    explicit BlockUpload(std::span<std::byte> buffer) : buffer_(buffer), room_(buffer) {
        const std::size_t most = buffer.size() / slab_bytes;
        kept_.reserve(most);
        last_kept_.reserve(most);
        free_slabs_.reserve(most);
        starts_.reserve(most);
    }

    void copy(const Snapshot& frame) override {
        const std::span blocks = frame.blocks();
        const auto own_count = static_cast<std::size_t>(
            std::ranges::find_if(blocks, [](const auto& block) { return bool(block.version); }) -
            blocks.begin());
        starts_.resize(blocks.size());
        keep_shared(blocks, own_count);

        std::span<std::byte> space = room_;
        for (std::size_t b = 0; b < own_count; ++b) {
            starts_[b] = index_of(put(blocks[b].placements, space).data());
        }
        // All that a shader needs of an instance is where its palette starts.
        palette_starts_ =
            take<std::uint32_t>(frame.palettes().empty() ? 0 : own_count * capacity, space);
        for (std::size_t b = 0; b < palette_starts_.size() / capacity; ++b) {
            std::ranges::transform(blocks[b].instances, &palette_starts_[b * capacity],
                                   &Instance::palette);
        }
        block_starts_ = put(std::span<const std::uint32_t>(starts_), space);
        entries_ = put(frame.entries(), space);
        put_tables(frame, space);
    }

    [[nodiscard]] Entry entry(const View& view, std::uint32_t index) const override {
        const std::uint32_t name = entries_[index];
        const InstancePlacement& placement =
            placements()[block_starts_[name / capacity] + name % capacity];
        return {{placement.linear, placement.position - view.origin},
                name < palette_starts_.size() ? palette_starts_[name] : no_index};
    }

private:
    static constexpr std::size_t slab_bytes = capacity * sizeof(InstancePlacement);

    struct Slab {
        Version version;
        std::uint32_t start = 0;
        bool used_again = false;
    };

    [[nodiscard]] InstancePlacement* placements() const {
        return reinterpret_cast<InstancePlacement*>(buffer_.data());
    }
    [[nodiscard]] std::uint32_t index_of(const InstancePlacement* placement) const {
        return static_cast<std::uint32_t>(placement - placements());
    }

    void keep_shared(std::span<const InstanceBlock> blocks, std::size_t first) {
        std::swap(kept_, last_kept_);
        kept_.clear();
        for (std::size_t b = first; b < blocks.size(); ++b) {
            const InstanceBlock& block = blocks[b];
            const auto slab =
                std::ranges::lower_bound(last_kept_, block.version, {}, &Slab::version);
            if (slab != last_kept_.end() && slab->version == block.version) {
                slab->used_again = true;
                starts_[b] = slab->start;
            } else {
                starts_[b] = take_slab();
                std::copy(block.placements.begin(), block.placements.end(),
                          placements() + starts_[b]);
            }
            kept_.push_back({block.version, starts_[b]});
        }
        std::ranges::sort(kept_, {}, &Slab::version);
        for (const Slab& slab : last_kept_) {
            if (!slab.used_again) {
                free_slabs_.push_back(slab.start);
            }
        }
    }

    std::uint32_t take_slab() {
        if (free_slabs_.empty()) {
            const std::size_t slabs = room_.size() / slab_bytes;
            require(slabs > 0, "the frame's blocks do not fit in the upload buffer");
            room_ = room_.first((slabs - 1) * slab_bytes);
            return static_cast<std::uint32_t>((slabs - 1) * capacity);
        }
        const std::uint32_t start = free_slabs_.back();
        free_slabs_.pop_back();
        return start;
    }

    std::span<std::byte> buffer_;
    std::span<std::byte> room_; ///< What the slabs have left.
    std::vector<Slab> kept_;    ///< In order of version.
    std::vector<Slab> last_kept_;
    std::vector<std::uint32_t> free_slabs_;
    std::vector<std::uint32_t> starts_; ///< For each block, its first placement in the buffer.

    std::span<const std::uint32_t> block_starts_;
    std::span<const std::uint32_t> entries_;
    std::span<std::uint32_t> palette_starts_;
};

class GatherUpload final : public TableUpload {
public:
    explicit GatherUpload(std::span<std::byte> buffer) : buffer_(buffer) {}

    void copy(const Snapshot& frame) override {
        std::span<std::byte> space = buffer_;
        records_ = take<Record>(frame.entries().size(), space);
        put_tables(frame, space);
        for (const View& view : frame.views()) {
            for (const Slice<Draw> draws : {view.opaque, view.deferred, view.blended}) {
                gather(frame, frame[draws], view.origin);
            }
        }
    }

    [[nodiscard]] Entry entry(const View& /*view*/, std::uint32_t index) const override {
        const Record& record = records_[index];
        return {{record.linear, record.position}, record.palette};
    }

private:
    struct Record {
        glm::mat3 linear;
        glm::vec3 position;
        std::uint32_t palette;
    };

    void gather(const Snapshot& frame, std::span<const Draw> draws, const glm::dvec3& origin) {
        const std::span blocks = frame.blocks();
        const std::span entries = frame.entries();
        const bool skinned = !palettes().empty();
        for (const Draw& draw : draws) {
            for (std::uint32_t i = draw.first; i < draw.first + draw.count; ++i) {
                const InstanceBlock& block = blocks[entries[i] / capacity];
                const std::uint32_t element = entries[i] % capacity;
                const InstancePlacement& placement = block.placements[element];
                records_[i] = {placement.linear, placement.position - origin,
                               skinned ? block.instances[element].palette : no_index};
            }
        }
    }

    std::span<std::byte> buffer_;
    std::span<Record> records_;
};

} // namespace

std::unique_ptr<Upload> make_upload(std::span<std::byte> buffer, bool gathers) {
    if (gathers) {
        return std::make_unique<GatherUpload>(buffer);
    }
    return std::make_unique<BlockUpload>(buffer);
}

} // namespace stillframe::bench
