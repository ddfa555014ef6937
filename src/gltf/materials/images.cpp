#include "gltf/materials/images.hpp"

#include "gltf/io/cache.hpp"
#include "gltf/io/work_ahead.hpp"
#include "gltf/materials/ktx2.hpp"

#include <algorithm>

namespace stillframe::gltf {
namespace {

/// Its file's name, or else its own.
std::string_view image_name(const Json& image) {
    const std::string_view uri = image["uri"].text();
    return uri.empty() || uri.starts_with("data:") ? image.name() : uri;
}

template <class... Args>
[[noreturn]] void refuse_image(const Json& image, ErrorCode code, fmt::format_string<Args...> text,
                               Args&&... args) {
    const std::string_view name = image_name(image);
    image.refuse(code, "{}{}", name.empty() ? "" : excerpt(percent_decoded(name)) + ": ",
                 fmt::format(text, std::forward<Args>(args)...));
}

} // namespace

Json Images::source_of(const Json& texture) const {
    const Json webp = texture.extension("EXT_texture_webp")["source"];
    const Json plain = webp ? webp : texture["source"];
    // Basis Universal loses detail, which only a compressed format makes up for.
    const Json ktx2 = reads_ktx2 ? texture.extension("KHR_texture_basisu")["source"] : Json();
    return ktx2 && (!plain || ktx2_format_ != TextureFormat::Rgba8) ? ktx2 : plain;
}

const TextureRef& Images::plan(const Json& index, ColorSpace color_space) {
    const auto [entry, is_new] = sources_.try_emplace(index.index_in(list_));
    Source& source = entry->second;
    if (is_new) {
        source = open(list_.at(entry->first));
    }
    Job*& job = jobs_by_bytes_[{source.file.data(), source.file.size(), color_space}];
    if (job == nullptr) {
        budget_.spend(std::uint64_t{source.size.width} * source.size.height,
                      source.codec->bytes_per_pixel, source.json);
        job = &jobs_.emplace_back(Job{&source, color_space});
    }
    return job->texture;
}

Images::Source Images::open(const Json& image) {
    const bool in_buffer = image["bufferView"] || !image["uri"];
    const Bytes file =
        in_buffer ? buffers_.view(image["bufferView"]).bytes() : files_.read(image["uri"]);
    // A decoder may read every byte before it finds the header.
    budget_.spend(file.size(), 1, image);

    const Codec* codec = codec_for(file);
    if (codec == nullptr) {
        refuse_image(image, ErrorCode::Unsupported,
                     "it is not PNG, JPEG or WebP; convert it to one of those");
    }
    const Result<Extent> size = codec->measure(file);
    if (!size) {
        refuse_image(image, size.error().code, "{}", size.error().message);
    }
    if (std::max(size->width, size->height) > budget_.limits().image_side) {
        refuse_image(image, ErrorCode::LimitExceeded, "{}x{} is past the limit of {} pixels a side",
                     size->width, size->height, budget_.limits().image_side);
    }
    return {image, file, codec, *size};
}

TextureRef Images::make_texture(const Job& job, Cache* cache) const {
    const auto decode_file = [&] {
        const auto& [json, file, codec, size] = *job.source;
        TextureDesc desc{std::string(image_name(json)), size, job.color_space, {}, ktx2_format_};
        if (const Result<> decoded = codec->decode(file, desc); !decoded) {
            refuse_image(json, decoded.error().code, "{}", decoded.error().message);
        }
        return json.check(Texture::create(std::move(desc)));
    };
    return cache != nullptr ? cache->store().texture(job.source->file, job.color_space,
                                                     ktx2_format_, decode_file)
                            : decode_file();
}

void Images::decode(Cache* cache, Executor* executor) {
    if (const std::size_t tasks = tasks_for(executor, jobs_.size()); tasks > 0) {
        work_ahead(*executor, tasks, jobs_.size(), [&](std::size_t /*task*/, std::size_t job) {
            jobs_[job].texture = make_texture(jobs_[job], cache);
        });
    }
    for (Job& job : jobs_) {
        if (!job.texture) {
            job.texture = make_texture(job, cache);
        }
    }
}

} // namespace stillframe::gltf
