#include "cli/file_transaction.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>

namespace stillframe::app {

namespace fs = std::filesystem;

namespace {

/// Some file systems have no owners or modes, and only root may give a file away.
void copy_permissions(const fs::path& from, const fs::path& to) {
    struct stat old{};
    if (stat(from.c_str(), &old) != 0 || !S_ISREG(old.st_mode)) {
        return;
    }
    [[maybe_unused]] const bool has_group = chown(to.c_str(), old.st_uid, old.st_gid) == 0 ||
                                            chown(to.c_str(), geteuid(), old.st_gid) == 0;
    chmod(to.c_str(), old.st_mode & 07777);
}

} // namespace

Failure cannot_write(const fs::path& path, std::error_code why) {
    return fail(ErrorCode::Io, "cannot write {}: {}", path.string(), why.message());
}

Failure cannot_write(const fs::path& path) {
    return cannot_write(path, {errno, std::generic_category()});
}

FileTransaction::~FileTransaction() {
    std::error_code error;
    for (const File& file : files_) {
        if (!file.backup.empty()) {
            fs::rename(file.backup, file.destination, error);
            if (error && file.installed) {
                // The hidden folder now holds the only copy of the old file, so it stays.
                hidden_folders_.erase(file.destination.parent_path());
            }
        } else if (file.installed) {
            fs::remove(file.destination, error);
        }
    }
    for (const auto& [folder, hidden] : hidden_folders_) {
        fs::remove_all(hidden, error);
    }
    for (; !made_folders_.empty(); made_folders_.pop_back()) {
        fs::remove(made_folders_.back(), error);
    }
}

Result<> FileTransaction::make_folder(const fs::path& folder) {
    std::error_code error;
    if (fs::is_directory(folder, error) || !folder.has_relative_path()) {
        return {};
    }
    STILLFRAME_TRY(make_folder(folder.parent_path()));
    if (fs::create_directory(folder, error)) {
        made_folders_.push_back(folder);
    }
    return error ? cannot_write(folder, error) : Result<>();
}

Result<fs::path> FileTransaction::hidden_folder_in(const fs::path& folder) {
    if (!hidden_folders_.contains(folder)) {
        STILLFRAME_TRY(make_folder(folder));
        std::string name = folder / ".stillframe-XXXXXX";
        if (mkdtemp(name.data()) == nullptr) {
            return cannot_write(folder);
        }
        hidden_folders_[folder] = name;
    }
    return hidden_folders_[folder];
}

Result<> FileTransaction::stage(const fs::path& destination, std::string_view bytes) {
    const Result<fs::path> hidden = hidden_folder_in(destination.parent_path());
    STILLFRAME_TRY(hidden);
    const fs::path staged = *hidden / std::to_string(files_.size());
    std::ofstream file(staged, std::ios::binary);
    file << bytes;
    file.close();
    if (!file) {
        return cannot_write(destination);
    }
    copy_permissions(destination, staged);
    files_.push_back({destination, staged});
    return {};
}

Result<> FileTransaction::commit() {
    for (File& file : files_) {
        std::error_code error;
        const fs::file_status old = fs::symlink_status(file.destination, error);
        if (fs::is_directory(old)) {
            return cannot_write(file.destination, std::make_error_code(std::errc::is_a_directory));
        }
        if (fs::exists(old)) {
            // With a hard link, whoever reads the destination never finds it missing.
            fs::path backup = fs::path(file.staged) += ".old";
            fs::create_hard_link(file.destination, backup, error);
            if (error) {
                fs::rename(file.destination, backup, error);
            }
            if (error) {
                return cannot_write(file.destination, error);
            }
            file.backup = std::move(backup);
        }
        fs::rename(file.staged, file.destination, error);
        if (error) {
            return cannot_write(file.destination, error);
        }
        file.installed = true;
    }
    files_.clear();
    made_folders_.clear();
    return {};
}

} // namespace stillframe::app
