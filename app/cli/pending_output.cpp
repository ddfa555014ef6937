#include "cli/pending_output.hpp"

#include "base/fail.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>

namespace stillframe::app {
namespace {

namespace fs = std::filesystem;

Failure cannot_write(const fs::path& path, std::error_code why) {
    return fail(ErrorCode::Io, "cannot write {}: {}", path.string(), why.message());
}

std::error_code last_system_error() {
    return {errno, std::generic_category()};
}

} // namespace

PendingOutput::~PendingOutput() {
    std::error_code ignored;
    fs::remove_all(staging_, ignored);
}

Result<> PendingOutput::open(const fs::path& destination, Kind kind) {
    std::error_code error;
    const fs::file_status status = fs::status(destination, error);
    destination_ = destination;
    if (kind == Kind::File && (fs::is_directory(status) || !destination.has_filename())) {
        return cannot_write(destination, std::make_error_code(std::errc::is_a_directory));
    }
    // These may lead to a regular file, which the shell has opened and which is not ours to
    // replace.
    const bool is_open_stream = destination == "/dev/stdout" || destination == "/dev/stderr" ||
                                destination.parent_path() == "/dev/fd";
    if (kind == Kind::File && (fs::is_other(status) || is_open_stream)) {
        return {};
    }
    // Through any link, which would otherwise be replaced and not written to.
    destination_ = fs::weakly_canonical(fs::absolute(destination), error);
    if (error) {
        return cannot_write(destination, error);
    }
    STILLFRAME_TRY(check_spares_inputs(destination_));
    fs::path nearest = kind == Kind::File ? destination_.parent_path() : destination_;
    while (!fs::exists(nearest, error) && nearest.has_relative_path()) {
        nearest = nearest.parent_path();
    }
    std::string name = nearest / ".stillframe-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        return cannot_write(destination, last_system_error());
    }
    staging_ = name;
    return {};
}

fs::path PendingOutput::destination_of(const std::string& name) const {
    return name.empty() ? destination_ : destination_ / name;
}

Result<> PendingOutput::check_spares_inputs(const fs::path& destination) const {
    for (const fs::path& input : inputs_) {
        if (std::error_code missing; fs::equivalent(destination, input, missing)) {
            return fail(ErrorCode::InvalidArgument,
                        "the output would overwrite {}, which is part of a model", input.string());
        }
    }
    return {};
}

Result<> PendingOutput::write(const std::string& name, std::string_view bytes) {
    const fs::path destination = destination_of(name);
    if (std::error_code ignored; fs::is_directory(destination, ignored)) {
        return cannot_write(destination, std::make_error_code(std::errc::is_a_directory));
    }
    STILLFRAME_TRY(check_spares_inputs(destination));
    if (access(destination.c_str(), W_OK) != 0 && errno == EACCES) {
        return cannot_write(destination, last_system_error());
    }
    std::ofstream file(staging_.empty() ? destination : staging_ / std::to_string(names_.size()),
                       std::ios::binary | std::ios::app);
    file << bytes;
    file.close();
    if (!file) {
        return cannot_write(destination, last_system_error());
    }
    if (!staging_.empty()) {
        names_.push_back(name);
    }
    return {};
}

Result<> PendingOutput::commit() {
    for (std::size_t i = 0; i < names_.size(); ++i) {
        const fs::path destination = destination_of(names_[i]);
        std::error_code error;
        fs::create_directories(destination.parent_path(), error);
        if (!error) {
            fs::rename(staging_ / std::to_string(i), destination, error);
        }
        if (error) {
            return cannot_write(destination, error);
        }
    }
    names_.clear();
    return {};
}

} // namespace stillframe::app
