#pragma once

#include "cli/options.hpp"
#include "cli/spool.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace stillframe::app {

/// All that a run writes: its pictures, its figures and its text. None of it appears before
/// `commit`, so a run that fails or is stopped leaves nothing new and changes nothing old.
class RunOutputs {
public:
    /// Fails now, before any long work, if an output cannot be written, would replace one of the
    /// inputs, or collides with another.
    [[nodiscard]] static Result<RunOutputs> open(const PlayOptions& options);

    /// Frames count from 0. It may be called on any one thread at a time.
    [[nodiscard]] Result<> add_picture(std::uint64_t frame, std::string_view png);
    [[nodiscard]] Result<> add_stats(std::string_view json);

    /// Prints `text` and writes to pipes and devices first, since those cannot be taken back. Then
    /// it puts every file in place, or none.
    [[nodiscard]] Result<> commit(std::string_view text);

private:
    struct Output {
        std::filesystem::path path;
        std::optional<Spool> spool; ///< A pipe or a device has none.
        std::string stream_bytes;

        [[nodiscard]] Result<> open_file(const std::filesystem::path& file,
                                         const PlayOptions& options);
        [[nodiscard]] Result<> open_folder(const std::filesystem::path& folder,
                                           const PlayOptions& options);
        [[nodiscard]] Result<> add(const std::filesystem::path& file, std::string_view bytes);
    };

    [[nodiscard]] Result<> write_streams(std::string_view text) const;

    Output pictures_;
    Output stats_;
    bool is_sequence_ = false;
};

/// Says where a committed run put a file that the user did not name. The run has succeeded, whether
/// or not this can be printed.
void announce_output(const std::filesystem::path& path);

} // namespace stillframe::app
