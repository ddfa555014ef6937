#pragma once

#include <stillframe/base/error.hpp>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace stillframe::app {

/// A stack of finished files, kept in one file that has no name. However the process ends, even if
/// it is killed, the system takes that away.
class Spool {
public:
    struct File {
        std::filesystem::path destination;
        std::string bytes;
    };

    /// On the file system of `destination`, which is the one that has to have the room. It fails if
    /// that could not be written.
    [[nodiscard]] static Result<Spool> open_for(const std::filesystem::path& destination);

    [[nodiscard]] bool empty() const { return entries_.empty(); }
    [[nodiscard]] Result<> push(const std::filesystem::path& destination, std::string_view bytes);
    /// Takes the newest, and frees its room on the disk.
    [[nodiscard]] Result<File> pop();

private:
    struct Entry {
        std::string destination;
        std::size_t size = 0;
    };
    struct Close {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    std::unique_ptr<std::FILE, Close> file_;
    std::vector<Entry> entries_;
    std::size_t size_ = 0;
};

} // namespace stillframe::app
