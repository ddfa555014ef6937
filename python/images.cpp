#include "images.hpp"

#include "arrays.hpp"
#include "gil.hpp"

#include <array>
#include <cstring>
#include <limits>

namespace stillframe::python {
namespace {

using vulkan::Channels;
using vulkan::Readback;

template <auto Pixels>
void copy_as_is(const Readback& view, void* image) {
    std::memcpy(image, (view.*Pixels).data(), (view.*Pixels).size_bytes());
}

void copy_normals(const Readback& view, void* image) {
    std::ranges::transform(view.normals, static_cast<glm::vec3*>(image),
                           [](const glm::vec4& normal) { return glm::vec3(normal); });
}

void copy_objects(const Readback& view, void* image) {
    std::ranges::transform(view.objects, static_cast<std::int64_t*>(image), [&](std::uint32_t i) {
        return to_number(i < view.instances.size() ? view.instances[i].object : ObjectId{});
    });
}

struct ImageChannel {
    const char* name;
    bool Channels::* wanted;
    const char* dtype;
    py::ssize_t components;
    void (*copy)(const Readback& view, void* image);
};

constexpr std::array<ImageChannel, 6> all_channels{{
    {"color", &Channels::color, "uint8", 4, copy_as_is<&Readback::rgba>},
    {"depth", &Channels::depth, "float32", 1, copy_as_is<&Readback::depth>},
    {"normals", &Channels::normals, "float32", 3, copy_normals},
    {"objects", &Channels::objects, "int64", 1, copy_objects},
    {"labels", &Channels::labels, "uint32", 1, copy_as_is<&Readback::labels>},
    {"flow", &Channels::flow, "float32", 2, copy_as_is<&Readback::flow>},
}};

py::array stack_channel(const ImageChannel& channel, std::span<const Readback> views,
                        const Shape& batch) {
    const Extent size = views.front().size;
    py::array stack =
        new_array(py::dtype(channel.dtype), batch, {size.height, size.width, channel.components});
    auto* image = static_cast<std::byte*>(stack.mutable_data());
    const std::size_t image_bytes = stack.nbytes() / views.size();
    {
        const WithoutGil released;
        for (const Readback& view : views) {
            channel.copy(view, image);
            image += image_bytes;
        }
    }
    return stack;
}

} // namespace

Channels read_channels(const py::object& names) {
    Channels channels;
    for (const py::handle name :
         py::isinstance<py::str>(names) ? py::tuple(py::make_tuple(names)) : py::tuple(names)) {
        const Value given("a channel", name);
        const auto* found = std::ranges::find(all_channels, given.text(), &ImageChannel::name);
        if (found == all_channels.end()) {
            std::string message = "there is no channel '" + given.text() + "'; there are";
            for (const ImageChannel& channel : all_channels) {
                message.append(" '").append(channel.name).append("'");
            }
            throw py::value_error(message);
        }
        channels.*found->wanted = true;
    }
    if (std::ranges::none_of(all_channels, [&](auto& each) { return channels.*each.wanted; })) {
        throw py::value_error("channels is empty");
    }
    return channels;
}

py::dict stack_images(std::span<const Readback> views, const Shape& batch,
                      const Channels& channels) {
    py::dict images;
    for (const ImageChannel& channel : all_channels) {
        if (channels.*channel.wanted) {
            images[channel.name] = stack_channel(channel, views, batch);
        }
    }
    std::vector<glm::dmat3> intrinsics_by_rows;
    std::vector<Affine> poses;
    std::vector<double> flow_since;
    for (const Readback& view : views) {
        intrinsics_by_rows.emplace_back(glm::transpose(view.intrinsics));
        poses.push_back(view.pose);
        flow_since.push_back(view.flow_since.value_or(std::numeric_limits<double>::quiet_NaN()));
    }
    images["intrinsics"] = array_of<double>(intrinsics_by_rows.data(), batch, {3, 3});
    images["pose"] = matrix_array(poses, batch);
    if (channels.flow) {
        images["flow_since"] = array_of<double>(flow_since.data(), batch);
    }
    return images;
}

} // namespace stillframe::python
