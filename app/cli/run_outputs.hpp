#pragma once

#include "cli/options.hpp"
#include "cli/spool.hpp"

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace stillframe::app {

/// What an option may ask a run to write. The first three have a file for each frame.
enum class Product : std::uint8_t { Picture, Depth, Objects, Matrices, Stats };

/// All that a run writes: its images, its figures and its text. None of it appears before
/// `commit`, so a run that fails or is stopped leaves nothing new and changes nothing old.
class RunOutputs {
public:
    /// Fails now, before any long work, if an output cannot be written, would replace one of the
    /// inputs, or collides with another.
    [[nodiscard]] static Result<RunOutputs> open(const PlayOptions& options);

    /// Frames count from 0. It may be called on any one thread at a time.
    [[nodiscard]] Result<> add(Product product, std::string_view bytes, std::uint64_t frame = 0);

    /// Prints `text` and writes to pipes and devices first, since those cannot be taken back. Then
    /// it puts every file in place, or none.
    [[nodiscard]] Result<> commit(std::string_view text);

private:
    struct Output {
        const char* option = "";
        std::filesystem::path path;
        std::string extension;               ///< That its files must have, if any.
        std::optional<std::uint32_t> frames; ///< If so, the path is a folder.
        std::optional<Spool> spool;          ///< A pipe or a device has none.
        std::string stream_bytes;

        [[nodiscard]] std::string frame_name(std::uint64_t frame) const;
        [[nodiscard]] bool names_a_frame(const std::filesystem::path& name) const;
        /// Whether that resolved path is one of its files, or lies under one's name.
        [[nodiscard]] bool covers(const std::filesystem::path& other) const;
        [[nodiscard]] Result<> check_apart(const Output& other) const;
        [[nodiscard]] Result<> open_file(const PlayOptions& options);
        [[nodiscard]] Result<> open_folder(const PlayOptions& options);
    };

    [[nodiscard]] Result<> write_streams(std::string_view text) const;

    std::array<Output, 5> outputs_; ///< By `Product`.
};

/// Says where a committed run put a file that the user did not name. The run has succeeded, whether
/// or not this can be printed.
void announce_output(const std::filesystem::path& path);

} // namespace stillframe::app
