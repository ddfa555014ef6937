#pragma once

#include <stillframe/base/error.hpp>
#include <stillframe/base/executor.hpp>
#include <stillframe/resource/model.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace stillframe::gltf {

class CacheStore;
struct Tree;

/// The most that a file may ask for. One that asks for more fails with `LimitExceeded`, before its
/// meshes, images and clips are decoded. The defaults are far above real use: lower them for
/// untrusted files.
struct Limits {
    /// All that a load reads and makes, added up: files, JSON, vertices, pixels, keys and parts.
    std::uint64_t decoded_bytes = std::uint64_t{8} << 30;
    std::uint32_t image_side = 16'384; ///< In pixels.
    std::uint32_t json_depth = 256;
    std::uint32_t nodes = 4'000'000;
    std::uint32_t parts = 4'000'000;              ///< Primitives, once for each node and instance.
    std::uint64_t drawn_indices = 10'000'000'000; ///< Three for each triangle of each part.
    /// A model that is smaller than this, with the files that it reads, may ask for work only in
    /// proportion to its size, so that a few bytes cannot cost minutes. Zero turns that off.
    std::uint64_t small_file_bytes = std::uint64_t{1} << 20;
};

/// The file's default scene, an index, or a name. A name that no scene has may spell an index.
using SceneChoice = std::variant<std::monostate, std::uint32_t, std::string>;

/// Lets loads share the textures and meshes that are equal in all but name. A shared one keeps the
/// name that it was first loaded with. Any number of loads may use one cache at once. It keeps no
/// texture or mesh alive, and what was loaded may outlive it.
class Cache {
public:
    /// An empty cache.
    Cache();
    Cache(const Cache&) = delete;
    Cache& operator=(const Cache&) = delete;
    ~Cache();

    /// For the library's own use.
    [[nodiscard]] CacheStore& store() { return *store_; }

private:
    std::unique_ptr<CacheStore> store_;
};

/// What to load from a file, and how.
struct Options {
    SceneChoice scene;
    Limits limits;
    /// Lets the model read any file, whatever `root` is. No URI reaches the network either way.
    bool allow_outside_files = false;
    /// How many of the model's lights cast shadows: directional ones first, then the brightest.
    std::uint32_t shadow_casting_lights = 4;
    /// A model reads only files within its own folder, and within this one. A symbolic link counts
    /// as where it leads. A model in memory has no folder on the disk, so there the root is written
    /// as a URI of the model would be: `..` allows paths that climb one level.
    std::filesystem::path root;
    /// One of the file's material variants, by index or name as for a scene. The default is none.
    SceneChoice variant;
    /// Scales the model's lights to suit the default exposure, as `with_metered_lights` does. Turn
    /// it off to have them shine at their stated intensities.
    bool meter_lights = true;
    /// What KTX2 textures that have mipmaps become, in a build with libktx. `Bc3`, `Bc7`, `Etc2`
    /// and `Astc4x4` take a quarter of the memory: choose one that the renderer `supports`.
    TextureFormat ktx2_format = TextureFormat::Rgba8;
    /// The load borrows these two until it returns. Neither changes its notes or its errors.
    Cache* cache = nullptr;
    Executor* executor = nullptr; ///< Decodes images and meshes side by side.
};

/// How many of each thing the whole file holds, whichever scene was loaded.
struct Counts {
    std::size_t nodes = 0;
    std::size_t meshes = 0;
    std::size_t materials = 0;
    std::size_t textures = 0;
    std::size_t images = 0;
    std::size_t skins = 0;
    std::size_t animations = 0;
    std::size_t cameras = 0;
    std::size_t lights = 0;
};

/// What a file says about itself.
struct FileInfo {
    std::string generator;
    std::string copyright;
    std::vector<std::string> scenes; ///< Their names, which may be empty.
    std::uint32_t scene = no_index;  ///< The one loaded. A file with none shows all of its nodes.
    std::vector<std::string> extensions_used;
    std::vector<std::string> extensions_required;
    Counts counts;
    /// The files of all its buffers and images, read or not: absolute, or from the model's folder.
    /// An escaped name is there in both spellings. They need not exist, and may lie outside
    /// `Options::root`.
    std::vector<std::filesystem::path> linked_files;
    std::uint64_t stored_bytes = 0;    ///< The size of the model, with the files that it read.
    std::vector<std::string> variants; ///< The names of its material variants.
    std::uint32_t variant = no_index;  ///< The one loaded.
};

/// One of the loaded scene's nodes, as the file has it.
struct Node {
    std::string name;
    std::string extras;              ///< As JSON, or empty if it has none.
    std::uint32_t parent = no_index; ///< An earlier node.
    std::uint32_t camera = no_index; ///< The one of the model's cameras that hangs on it.
    Transform transform;             ///< Relative to the parent, and without any shear.
    bool visible = true;             ///< At rest. It is false below a hidden node too.
};

/// A loaded file.
///
/// Names in `model`, `info` and the nodes are UTF-8 as the file has them, control codes included.
/// Notes and error messages have been through `printable`.
struct Asset {
    /// Never null. It has one clip for each of the file's animations, in the same order.
    ModelRef model;
    FileInfo info;
    /// One line for each kind of thing that was ignored, such as an unsupported optional extension.
    std::vector<std::string> notes;
    /// For the library's own use. Copies of the asset share it.
    std::shared_ptr<const Tree> tree;

    /// The loaded scene's nodes, depth first, including groups and empties. They are valid as long
    /// as any copy of the asset is.
    [[nodiscard]] std::span<const Node> nodes() const;
};

/// Fetches a file that a model refers to, on the thread that loads. `path` is unescaped, has
/// forward slashes, and is relative to the model. It stays within the model's folder, unless
/// `Options::root` or `allow_outside_files` lets it climb out or be absolute. Its error is reported
/// with the path in front, and anything that it throws passes through.
using Resolver = std::function<Result<std::vector<std::byte>>(const std::string& path)>;

/// Loads a glTF or GLB file, whatever its name ends in. Any number of threads may load at once. It
/// fails on a file that cannot be read, is malformed, requires an unsupported extension or passes
/// `Options::limits`. The error names the file and the place in it.
[[nodiscard]] Result<Asset> load(const std::filesystem::path& file, const Options& options = {});

/// As `load`, from bytes that you already have. `name` stands for the file in messages. Without a
/// resolver, the model must be self-contained. Nothing refers to `bytes` or `resolver` after the
/// call.
[[nodiscard]] Result<Asset> load_from_memory(std::span<const std::byte> bytes,
                                             std::string_view name, const Resolver& resolver = {},
                                             const Options& options = {});

/// Reads an equirectangular Radiance picture (`.hdr`), whose numbers are taken as cd/m², and
/// prefilters it. Of the limits, `image_side` and `decoded_bytes` apply.
[[nodiscard]] Result<EnvironmentRef> load_environment(const std::filesystem::path& file,
                                                      const Limits& limits = {});

/// The text as one line that is safe on a terminal: control codes, direction overrides and bytes
/// that are not UTF-8 are spelled out, as in `\x1b`.
[[nodiscard]] std::string printable(std::string_view text);

} // namespace stillframe::gltf
