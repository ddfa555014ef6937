#include "flat/upload.hpp"

#include "trial.hpp"

#include <algorithm>

namespace stillframe::bench {
namespace {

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

class ArrayUpload final : public Upload {
public:
    ArrayUpload(std::span<std::byte> buffer, bool gathers) : buffer_(buffer), gathers_(gathers) {}

    void copy(const Snapshot& frame) override {
        std::span<std::byte> space = buffer_;
        palettes_ = put(frame.palettes(), space);
        material_bytes_ = put(frame.material_bytes(), space);
        if (gathers_) {
            gather(frame, space);
            return;
        }
        transforms_ = put(frame.transforms(), space);
        order_ = put(frame.instance_order(), space);
        // All that a shader needs of an instance is where its palette starts.
        instances_ =
            palettes_.empty() ? std::span<const Instance>() : put(frame.instances(), space);
    }

    [[nodiscard]] Entry entry(const View& /*view*/, std::uint32_t index) const override {
        if (gathers_) {
            return {records_[index].transform.affine(), records_[index].palette};
        }
        const std::uint32_t instance = order_[index];
        return {transforms_[instance].affine(),
                instances_.empty() ? no_index : instances_[instance].palette};
    }
    [[nodiscard]] std::span<const Matrix3x4> palettes() const override { return palettes_; }
    [[nodiscard]] std::span<const std::byte> material_bytes() const override {
        return material_bytes_;
    }

private:
    struct alignas(16) Record {
        Matrix3x4 transform;
        std::uint32_t palette;
    };

    void gather(const Snapshot& frame, std::span<std::byte>& space) {
        const std::span transforms = frame.transforms();
        const std::span instances = frame.instances();
        records_ = take<Record>(frame.instance_order().size(), space);
        std::ranges::transform(frame.instance_order(), records_.begin(), [&](std::uint32_t i) {
            return Record{transforms[i], instances[i].palette};
        });
    }

    std::span<std::byte> buffer_;
    bool gathers_;
    std::span<const Matrix3x4> palettes_;
    std::span<const std::byte> material_bytes_;
    std::span<const Matrix3x4> transforms_;
    std::span<const std::uint32_t> order_;
    std::span<const Instance> instances_;
    std::span<Record> records_;
};

} // namespace

std::unique_ptr<Upload> make_upload(std::span<std::byte> buffer, bool gathers) {
    return std::make_unique<ArrayUpload>(buffer, gathers);
}

} // namespace stillframe::bench
