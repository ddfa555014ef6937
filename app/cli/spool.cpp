#include "cli/spool.hpp"

#include "cli/file_transaction.hpp"
#include "cli/signals.hpp"

#include <unistd.h>

#include <cstdlib>

namespace stillframe::app {

namespace fs = std::filesystem;

Result<Spool> Spool::open_for(const fs::path& destination) {
    fs::path folder = destination.parent_path();
    for (std::error_code error; !fs::exists(folder, error) && folder.has_relative_path();) {
        folder = folder.parent_path();
    }
    std::string name = folder / ".stillframe-XXXXXX";
    const SignalDelay delay;
    const int descriptor = mkstemp(name.data());
    if (descriptor == -1) {
        return cannot_write(destination);
    }
    unlink(name.c_str());
    Spool spool;
    spool.file_.reset(fdopen(descriptor, "w+b"));
    if (!spool.file_) {
        return cannot_write(destination);
    }
    std::setvbuf(spool.file_.get(), nullptr, _IONBF, 0);
    return spool;
}

Result<> Spool::push(const fs::path& destination, std::string_view bytes) {
    if (fseeko(file_.get(), static_cast<off_t>(size_), SEEK_SET) != 0 ||
        std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
        return cannot_write(destination);
    }
    entries_.push_back({destination, bytes.size()});
    size_ += bytes.size();
    return {};
}

Result<Spool::File> Spool::pop() {
    File file{entries_.back().destination, std::string(entries_.back().size, '\0')};
    entries_.pop_back();
    size_ -= file.bytes.size();
    if (fseeko(file_.get(), static_cast<off_t>(size_), SEEK_SET) != 0 ||
        std::fread(file.bytes.data(), 1, file.bytes.size(), file_.get()) != file.bytes.size() ||
        ftruncate(fileno(file_.get()), static_cast<off_t>(size_)) != 0) {
        return cannot_write(file.destination);
    }
    return file;
}

} // namespace stillframe::app
