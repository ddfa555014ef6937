#include "gltf/materials/ktx2.hpp"

#include "base/fail.hpp"

#ifdef STILLFRAME_HAS_KTX
#include <ktx.h>

#include <algorithm>
#include <memory>
#include <new>
#endif

namespace stillframe::gltf {

bool is_ktx2_target(TextureFormat format) {
    using enum TextureFormat;
    return format == Rgba8 || format == Bc3 || format == Bc7 || format == Etc2 || format == Astc4x4;
}

#ifdef STILLFRAME_HAS_KTX

namespace {

struct KtxCloser {
    void operator()(ktxTexture2* ktx) const { ktxTexture_Destroy(ktxTexture(ktx)); }
};
using OpenKtx = std::unique_ptr<ktxTexture2, KtxCloser>;

Result<> check_ktx(KTX_error_code code) {
    if (code == KTX_OUT_OF_MEMORY) {
        throw std::bad_alloc();
    }
    if (code != KTX_SUCCESS) {
        return fail(ErrorCode::MalformedFile, "the KTX2 data is truncated or damaged: {}",
                    ktxErrorString(code));
    }
    return {};
}

/// libktx allocates what the file says that its sections hold, before it reads them.
Result<> check_sections(Bytes file) {
    const auto number_at = [&](std::size_t at, std::size_t size) {
        std::uint64_t number = 0;
        for (std::size_t i = at + size; i-- > at;) {
            number = number << 8 | (i < file.size() ? std::to_integer<std::uint64_t>(file[i]) : 0);
        }
        return number;
    };
    const auto fits = [&](std::size_t at, std::size_t size) {
        return number_at(at, size) <= file.size() &&
               number_at(at + size, size) <= file.size() - number_at(at, size);
    };
    constexpr std::size_t level_index = 80;
    const std::uint64_t levels = std::max<std::uint64_t>(number_at(40, 4), 1);
    bool is_whole = levels <= 32 && level_index + 24 * levels <= file.size() && fits(48, 4) &&
                    fits(56, 4) && fits(64, 8);
    for (std::size_t level = 0; is_whole && level < levels; ++level) {
        const auto blocks = [&](std::size_t at) { return (number_at(at, 4) >> level) / 4 + 1; };
        const std::size_t entry = level_index + 24 * level;
        is_whole = fits(entry, 8) && number_at(entry + 16, 8) / 16 <= blocks(20) * blocks(24);
    }
    return check_ktx(is_whole ? KTX_SUCCESS : KTX_FILE_UNEXPECTED_EOF);
}

Result<OpenKtx> open_ktx(Bytes file, ktxTextureCreateFlags flags) {
    STILLFRAME_TRY(check_sections(file));
    ktxTexture2* ktx = nullptr;
    STILLFRAME_TRY(check_ktx(ktxTexture2_CreateFromMemory(
        reinterpret_cast<const ktx_uint8_t*>(file.data()), file.size(), flags, &ktx)));
    return OpenKtx(ktx);
}

ktx_transcode_fmt_e ktx_format_of(TextureFormat format) {
    switch (format) {
    case TextureFormat::Bc3:
        return KTX_TTF_BC3_RGBA;
    case TextureFormat::Bc7:
        return KTX_TTF_BC7_RGBA;
    case TextureFormat::Etc2:
        return KTX_TTF_ETC2_RGBA;
    case TextureFormat::Astc4x4:
        return KTX_TTF_ASTC_4x4_RGBA;
    default:
        return KTX_TTF_RGBA32;
    }
}

} // namespace

Result<Extent> measure_ktx2(Bytes file) {
    const Result<OpenKtx> opened = open_ktx(file, KTX_TEXTURE_CREATE_NO_FLAGS);
    STILLFRAME_TRY(opened);
    ktxTexture2& ktx = **opened;
    if (!ktxTexture2_NeedsTranscoding(&ktx) || ktx.numDimensions != 2 || ktx.numLayers != 1 ||
        ktx.numFaces != 1) {
        return fail(ErrorCode::Unsupported,
                    "a KTX2 file must hold one flat image, in Basis Universal");
    }
    return Extent{ktx.baseWidth, ktx.baseHeight};
}

Result<> decode_ktx2(Bytes file, TextureDesc& texture) {
    const Result<OpenKtx> opened = open_ktx(file, KTX_TEXTURE_CREATE_LOAD_IMAGE_DATA_BIT);
    STILLFRAME_TRY(opened);
    ktxTexture2* ktx = opened->get();
    // Renderers cannot make the smaller levels of a compressed texture.
    if (ktx->numLevels == 1) {
        texture.format = TextureFormat::Rgba8;
    }
    STILLFRAME_TRY(check_ktx(ktxTexture2_TranscodeBasis(ktx, ktx_format_of(texture.format), 0)));
    texture.levels = ktx->numLevels;
    for (std::uint32_t level = 0; level < texture.levels; ++level) {
        ktx_size_t offset = 0;
        STILLFRAME_TRY(check_ktx(ktxTexture_GetImageOffset(ktxTexture(ktx), level, 0, 0, &offset)));
        const std::uint64_t size = texture.level_bytes(level);
        STILLFRAME_TRY(
            check_ktx(offset + size <= ktx->dataSize ? KTX_SUCCESS : KTX_FILE_DATA_ERROR));
        texture.rgba.insert(texture.rgba.end(), ktx->pData + offset, ktx->pData + offset + size);
    }
    return {};
}

#else

Result<Extent> measure_ktx2(Bytes /*file*/) {
    return fail(
        ErrorCode::Unsupported,
        "it is KTX2, and Stillframe was built without libktx; convert it to PNG, JPEG or WebP");
}

Result<> decode_ktx2(Bytes file, TextureDesc& /*texture*/) {
    return Failure(measure_ktx2(file).error());
}

#endif

} // namespace stillframe::gltf
