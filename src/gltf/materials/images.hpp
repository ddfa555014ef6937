#pragma once

#include "gltf/io/buffers.hpp"
#include "gltf/materials/codecs.hpp"

#include <stillframe/resource/texture.hpp>

#include <deque>
#include <map>
#include <tuple>

namespace stillframe::gltf {

/// The images that a scene uses. `plan` reads a header and pays, and `decode` makes all the pixels.
class Images {
public:
    Images(const Json& root, TextureFormat ktx2_format, Files& files, Buffers& buffers,
           Budget& budget)
        : list_(root["images"]), ktx2_format_(ktx2_format), files_(files), buffers_(buffers),
          budget_(budget) {}

    /// The index of the image that suits best, of those that a texture offers. It may be lacking.
    [[nodiscard]] Json source_of(const Json& texture) const;
    /// Where `decode` will put the image that `index` refers to. Images with the same source share
    /// one texture for each colour space.
    [[nodiscard]] const TextureRef& plan(const Json& index, ColorSpace color_space);
    /// Either may be null.
    void decode(Cache* cache, Executor* executor);

private:
    struct Source {
        Json json;
        Bytes file;
        const Codec* codec = nullptr;
        Extent size;
    };

    struct Job {
        const Source* source = nullptr;
        ColorSpace color_space = ColorSpace::Srgb;
        TextureRef texture;
    };

    Source open(const Json& image);
    [[nodiscard]] TextureRef make_texture(const Job& job, Cache* cache) const;

    Json list_;
    TextureFormat ktx2_format_;
    Files& files_;
    Buffers& buffers_;
    Budget& budget_;
    std::map<std::uint32_t, Source> sources_;
    std::deque<Job> jobs_;
    std::map<std::tuple<const std::byte*, std::size_t, ColorSpace>, Job*> jobs_by_bytes_;
};

} // namespace stillframe::gltf
