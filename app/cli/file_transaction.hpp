#pragma once

#include "common/fail.hpp"

#include <filesystem>
#include <map>
#include <string_view>
#include <system_error>
#include <vector>

namespace stillframe::app {

[[nodiscard]] Failure cannot_write(const std::filesystem::path& path, std::error_code why);
/// The reason is that of `errno`.
[[nodiscard]] Failure cannot_write(const std::filesystem::path& path);

/// Writes several files, or none. Unless `commit` has succeeded, destroying it puts back the files
/// that it replaced, and removes the files and folders that it made. Paths are absolute.
class FileTransaction {
public:
    FileTransaction() = default;
    FileTransaction(const FileTransaction&) = delete;
    FileTransaction& operator=(const FileTransaction&) = delete;
    ~FileTransaction();

    /// Writes the bytes in a hidden folder beside `destination`, with the mode of any file that is
    /// there now, and with its owner and group as far as the system allows.
    [[nodiscard]] Result<> stage(const std::filesystem::path& destination, std::string_view bytes);
    /// Renames all that was staged into place.
    [[nodiscard]] Result<> commit();

private:
    struct File {
        std::filesystem::path destination;
        std::filesystem::path staged;
        std::filesystem::path backup; ///< Empty until the old file has been put there.
        bool installed = false;
    };

    Result<> make_folder(const std::filesystem::path& folder);
    Result<std::filesystem::path> hidden_folder_in(const std::filesystem::path& folder);

    std::vector<File> files_;
    std::vector<std::filesystem::path> made_folders_;
    std::map<std::filesystem::path, std::filesystem::path> hidden_folders_;
};

} // namespace stillframe::app
