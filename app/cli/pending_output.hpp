#pragma once

#include <stillframe/base/error.hpp>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stillframe::app {

/// A file, or a folder of files, that appears only on `commit`. Until then it lies in a hidden
/// folder on the same file system, which goes with this object. So a run that fails leaves nothing
/// new, and what was there before is untouched.
class PendingOutput {
public:
    enum class Kind : std::uint8_t { File, Folder };

    /// It refuses to replace any of `inputs`, which must outlive it.
    explicit PendingOutput(std::span<const std::filesystem::path> inputs) : inputs_(inputs) {}
    PendingOutput(const PendingOutput&) = delete;
    PendingOutput& operator=(const PendingOutput&) = delete;
    ~PendingOutput();

    /// Fails now, before any long work, if `destination` is of the other kind or cannot be made.
    [[nodiscard]] Result<> open(const std::filesystem::path& destination, Kind kind);
    /// `name` is that of a file in the folder, or empty for `Kind::File`.
    [[nodiscard]] Result<> write(const std::string& name, std::string_view bytes);
    /// Makes any missing folders, and renames all that was written into place.
    [[nodiscard]] Result<> commit();

private:
    [[nodiscard]] std::filesystem::path destination_of(const std::string& name) const;
    [[nodiscard]] Result<> check_spares_inputs(const std::filesystem::path& destination) const;

    std::span<const std::filesystem::path> inputs_;
    std::filesystem::path destination_;
    std::filesystem::path staging_; ///< Empty when the destination is a device or a pipe.
    std::vector<std::string> names_;
};

} // namespace stillframe::app
