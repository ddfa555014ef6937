#include "vulkan/resources/attachments.hpp"

namespace stillframe::vulkan {
namespace {

/// An image that no frame has used for this many submissions is freed.
constexpr std::uint64_t attachment_patience = 8;
/// Drivers clear a whole image fastest, so one that has been too large for this long is replaced.
constexpr std::uint64_t oversize_patience = 120;

std::size_t pixels_in(Extent size) {
    return std::size_t{size.width} * size.height;
}

/// One that is far too large does not serve, so that it goes once the view that needed it has.
bool serves(const ImageDesc& have, const ImageDesc& want) {
    return have.format == want.format && have.usage == want.usage && have.samples == want.samples &&
           have.size.width >= want.size.width && have.size.height >= want.size.height &&
           pixels_in(have.size) <= 4 * pixels_in(want.size);
}

} // namespace

const DeviceImage& Attachments::get(const ImageDesc& desc, AttachmentRole role,
                                    std::uint64_t fence) {
    for (Entry& entry : entries_) {
        if (entry.role != role || !serves(entry.image.desc(), desc)) {
            continue;
        }
        if (entry.image.desc().size == desc.size) {
            entry.last_filled = fence;
        } else if (role >= AttachmentRole::Backdrop ||
                   entry.last_filled + oversize_patience < fence) {
            continue;
        }
        entry.last_use = fence;
        return entry.image;
    }
    for (Entry& entry : entries_) {
        entry.outgrown |= entry.role == role && serves(desc, entry.image.desc());
    }
    entries_.push_front({DeviceImage(device_, desc), role, fence, fence});
    return entries_.front().image;
}

void Attachments::release_unwanted(std::uint64_t completed) {
    entries_.remove_if([&](const Entry& entry) {
        return entry.last_use + (entry.outgrown ? 0 : attachment_patience) <= completed;
    });
}

void Attachments::release_through(std::uint64_t fence) {
    entries_.remove_if([&](const Entry& entry) { return entry.last_use <= fence; });
}

std::size_t Attachments::byte_size() const {
    std::size_t bytes = 0;
    for (const Entry& entry : entries_) {
        bytes += entry.image.byte_size();
    }
    return bytes;
}

} // namespace stillframe::vulkan
