#include "cli/run_outputs.hpp"

#include "cli/file_transaction.hpp"
#include "cli/signals.hpp"
#include "cli/values.hpp"

#include <stillframe/gltf/load.hpp>

#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

namespace stillframe::app {

namespace fs = std::filesystem;

namespace {

std::string frame_file_name(std::uint64_t frame) {
    return fmt::format("{:04}.png", frame);
}

bool names_a_frame(const fs::path& name, std::uint32_t frames) {
    const auto frame = parse_number(name.stem().string(), 0U, frames - 1);
    return frame && name == frame_file_name(*frame);
}

/// Where a write to `path` would land: through every link, even one that leads to nothing yet.
fs::path resolved(const fs::path& path) {
    constexpr int most_links = 40;
    std::error_code error;
    fs::path whole = fs::absolute(path, error);
    for (int links = 0; links < most_links; ++links) {
        fs::path reached;
        auto part = whole.begin();
        for (; part != whole.end() && !fs::is_symlink(reached / *part, error); ++part) {
            if (*part == "..") {
                reached = reached.parent_path();
            } else if (!part->empty() && *part != ".") {
                reached /= *part;
            }
        }
        if (part == whole.end()) {
            return reached;
        }
        reached /= fs::read_symlink(reached / *part, error);
        while (++part != whole.end()) {
            reached /= *part;
        }
        whole = reached;
    }
    return whole;
}

bool is_standard_output(const fs::path& path) {
    return path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1";
}

/// The last few may lead to a regular file, which the shell has opened and which is not ours to
/// replace.
bool is_stream(const fs::path& path) {
    std::error_code error;
    return fs::is_other(path, error) || is_standard_output(path) || path == "/dev/stderr" ||
           path.parent_path() == "/dev/fd" || path.parent_path() == "/proc/self/fd";
}

/// The first step from `folder` towards `path`, which is "." if they are the same, and nothing if
/// `path` lies elsewhere.
std::optional<fs::path> step_towards(const fs::path& path, const fs::path& folder) {
    const fs::path way = path.lexically_relative(folder);
    return way.empty() || *way.begin() == ".." ? std::nullopt : std::optional(*way.begin());
}

Result<> check_apart(const PlayOptions& options) {
    if (options.output.empty() || options.stats.empty()) {
        return {};
    }
    const fs::path pictures = resolved(options.output);
    const fs::path stats = resolved(options.stats);
    if (stats == pictures) {
        return fail(ErrorCode::InvalidArgument, "-o and --stats both name {}",
                    options.stats.string());
    }
    const auto takes_a_pictures_place = [&](const fs::path& file) {
        const auto step = step_towards(file, pictures);
        return step && (!options.frames || names_a_frame(*step, *options.frames));
    };
    // A frame replaces a link of its name, so the last link of `--stats` counts both ways.
    if (step_towards(pictures, stats) || takes_a_pictures_place(stats) ||
        takes_a_pictures_place(resolved(options.stats.parent_path() / ".") /
                               options.stats.filename())) {
        return fail(ErrorCode::InvalidArgument, "-o {} and --stats {} need the same place",
                    options.output.string(), options.stats.string());
    }
    return {};
}

Result<> check_replaceable(const fs::path& file, const std::vector<fs::path>& inputs) {
    std::error_code error;
    if (fs::is_directory(file, error)) {
        return cannot_write(file, std::make_error_code(std::errc::is_a_directory));
    }
    for (const fs::path& input : inputs) {
        if (fs::equivalent(file, input, error)) {
            return fail(ErrorCode::InvalidArgument,
                        "the output would overwrite {}, which is part of a model", input.string());
        }
    }
    return access(file.c_str(), W_OK) == 0 || errno == ENOENT ? Result<>() : cannot_write(file);
}

} // namespace

Result<> RunOutputs::Output::open_file(const fs::path& file, const PlayOptions& options) {
    if (file.filename().empty() || file.filename() == "." || file.filename() == "..") {
        return cannot_write(file, std::make_error_code(std::errc::is_a_directory));
    }
    if (is_stream(file)) {
        path = file;
        return check_replaceable(path, options.inputs);
    }
    path = resolved(file);
    STILLFRAME_TRY(check_replaceable(path, options.inputs));
    return Spool::open_for(path).map([&](Spool&& opened) { spool = std::move(opened); });
}

Result<> RunOutputs::Output::open_folder(const fs::path& folder, const PlayOptions& options) {
    path = resolved(folder);
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
        if (names_a_frame(entry.path().filename(), *options.frames)) {
            STILLFRAME_TRY(check_replaceable(entry.path(), options.inputs));
        }
    }
    if (error && error != std::errc::no_such_file_or_directory) {
        return cannot_write(folder, error);
    }
    return Spool::open_for(path / frame_file_name(0)).map([&](Spool&& opened) {
        spool = std::move(opened);
    });
}

Result<> RunOutputs::Output::add(const fs::path& file, std::string_view bytes) {
    if (spool) {
        return spool->push(file, bytes);
    }
    stream_bytes = bytes;
    return {};
}

Result<RunOutputs> RunOutputs::open(const PlayOptions& options) {
    const std::string extension = options.output.extension().string();
    if (!options.frames && !extension.empty() && strcasecmp(extension.c_str(), ".png") != 0) {
        return fail(ErrorCode::InvalidArgument,
                    "-o: {} is not named as a PNG file, which is what is written",
                    options.output.string());
    }
    STILLFRAME_TRY(check_apart(options));

    RunOutputs outputs;
    outputs.is_sequence_ = options.frames.has_value();
    const auto named = [](const char* option, const Result<>& opened) {
        return opened ? opened : fail_in(opened.error(), "{}", option);
    };
    if (!options.output.empty()) {
        STILLFRAME_TRY(named("-o", options.frames
                                       ? outputs.pictures_.open_folder(options.output, options)
                                       : outputs.pictures_.open_file(options.output, options)));
    }
    if (!options.stats.empty()) {
        STILLFRAME_TRY(named("--stats", outputs.stats_.open_file(options.stats, options)));
    }
    return outputs;
}

Result<> RunOutputs::add_picture(std::uint64_t frame, std::string_view png) {
    const fs::path& path = pictures_.path;
    return pictures_.add(is_sequence_ ? path / frame_file_name(frame) : path, png);
}

Result<> RunOutputs::add_stats(std::string_view json) {
    return stats_.add(stats_.path, json);
}

Result<> RunOutputs::write_streams(std::string_view text) const {
    for (const Output* output : {&pictures_, &stats_}) {
        if (!output->stream_bytes.empty()) {
            std::ofstream stream(output->path, std::ios::binary | std::ios::app);
            stream << output->stream_bytes;
            stream.close();
            if (!stream) {
                return cannot_write(output->path);
            }
        }
    }
    const bool is_taken = is_standard_output(pictures_.path) || is_standard_output(stats_.path);
    std::FILE* const console = is_taken ? stderr : stdout;
    if (!text.empty() && (std::fwrite(text.data(), 1, text.size(), console) != text.size() ||
                          std::fflush(console) != 0)) {
        return cannot_write(is_taken ? "to standard error" : "to standard output");
    }
    return {};
}

Result<> RunOutputs::commit(std::string_view text) {
    STILLFRAME_TRY(write_streams(text));

    const SignalDelay delay;
    FileTransaction transaction;
    for (Output* output : {&pictures_, &stats_}) {
        while (output->spool && !output->spool->empty()) {
            if (delay.is_holding_one()) {
                return fail(ErrorCode::Cancelled, "interrupted");
            }
            STILLFRAME_TRY(output->spool->pop().and_then([&](const Spool::File& file) {
                return transaction.stage(file.destination, file.bytes);
            }));
        }
    }
    STILLFRAME_TRY(transaction.commit());
    count_signals_as_success();
    return {};
}

void announce_output(const fs::path& path) {
    const std::string line = fmt::format("Wrote {}\n", gltf::printable(path.string()));
    [[maybe_unused]] const auto written = write(STDOUT_FILENO, line.data(), line.size());
}

} // namespace stillframe::app
