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
#include <utility>

namespace stillframe::app {

namespace fs = std::filesystem;

namespace {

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

std::string RunOutputs::Output::frame_name(std::uint64_t frame) const {
    return fmt::format("{:04}{}", frame, extension);
}

bool RunOutputs::Output::names_a_frame(const fs::path& name) const {
    const auto frame = parse_number(name.stem().string(), 0U, frames.value_or(1) - 1);
    return frame && name == frame_name(*frame);
}

bool RunOutputs::Output::covers(const fs::path& other) const {
    const auto step = step_towards(other, resolved(path));
    return step && (!frames || names_a_frame(*step));
}

Result<> RunOutputs::Output::check_apart(const Output& other) const {
    const bool can_share_a_folder = frames && other.frames && extension != other.extension;
    if (resolved(path) == resolved(other.path) && !can_share_a_folder) {
        return fail(ErrorCode::InvalidArgument, "{} and {} both name {}", option, other.option,
                    other.path.string());
    }
    // A frame replaces a link of its name, so the last link of a path counts both ways.
    const auto lies_in = [](const Output& inner, const Output& outer) {
        return outer.covers(resolved(inner.path)) ||
               outer.covers(resolved(inner.path.parent_path() / ".") / inner.path.filename());
    };
    if (lies_in(*this, other) || lies_in(other, *this)) {
        return fail(ErrorCode::InvalidArgument, "{} {} and {} {} need the same place", option,
                    path.string(), other.option, other.path.string());
    }
    return {};
}

Result<> RunOutputs::Output::open_file(const PlayOptions& options) {
    if (!extension.empty() && path.has_extension() &&
        strcasecmp(path.extension().c_str(), extension.c_str()) != 0) {
        return fail(ErrorCode::InvalidArgument,
                    "{} is not named as a {} file, which is what is written", path.string(),
                    extension == ".png" ? "PNG" : "NumPy .npy");
    }
    if (path.filename().empty() || path.filename() == "." || path.filename() == "..") {
        return cannot_write(path, std::make_error_code(std::errc::is_a_directory));
    }
    if (is_stream(path)) {
        return check_replaceable(path, options.inputs);
    }
    path = resolved(path);
    STILLFRAME_TRY(check_replaceable(path, options.inputs));
    return Spool::open_for(path).map([&](Spool&& opened) { spool = std::move(opened); });
}

Result<> RunOutputs::Output::open_folder(const PlayOptions& options) {
    if (is_standard_output(path)) {
        return fail(ErrorCode::InvalidArgument,
                    "standard output cannot take a sequence: with --frames, name a folder");
    }
    const fs::path given = std::exchange(path, resolved(path));
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
        if (names_a_frame(entry.path().filename())) {
            STILLFRAME_TRY(check_replaceable(entry.path(), options.inputs));
        }
    }
    if (error && error != std::errc::no_such_file_or_directory) {
        return cannot_write(given, error);
    }
    return Spool::open_for(path / frame_name(0)).map([&](Spool&& opened) {
        spool = std::move(opened);
    });
}

Result<RunOutputs> RunOutputs::open(const PlayOptions& options) {
    RunOutputs run;
    run.outputs_ = {{{"-o", options.output, ".png", options.frames},
                     {"--depth", options.depth, ".npy", options.frames},
                     {"--objects", options.objects, ".npy", options.frames},
                     {"--matrices", options.matrices},
                     {"--stats", options.stats}}};
    std::vector<Output*> asked;
    for (Output& output : run.outputs_) {
        if (output.path == "-") {
            output.path = "/dev/stdout";
        }
        if (!output.path.empty()) {
            for (const Output* earlier : asked) {
                STILLFRAME_TRY(earlier->check_apart(output));
            }
            asked.push_back(&output);
        }
    }
    for (Output* output : asked) {
        const Result<> opened =
            output->frames ? output->open_folder(options) : output->open_file(options);
        if (!opened) {
            return fail_in(opened.error(), "{}", output->option);
        }
    }
    return run;
}

Result<> RunOutputs::add(Product product, std::string_view bytes, std::uint64_t frame) {
    Output& output = outputs_.at(static_cast<std::size_t>(product));
    if (output.spool) {
        return output.spool->push(
            output.frames ? output.path / output.frame_name(frame) : output.path, bytes);
    }
    output.stream_bytes = bytes;
    return {};
}

Result<> RunOutputs::write_streams(std::string_view text) const {
    for (const Output& output : outputs_) {
        if (!output.stream_bytes.empty()) {
            std::ofstream stream(output.path, std::ios::binary | std::ios::app);
            stream << output.stream_bytes;
            stream.close();
            if (!stream) {
                return cannot_write(output.path);
            }
        }
    }
    const bool is_taken = std::ranges::any_of(outputs_, is_standard_output, &Output::path);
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
    for (Output& output : outputs_) {
        while (output.spool && !output.spool->empty()) {
            if (delay.is_holding_one()) {
                return fail(ErrorCode::Cancelled, "interrupted");
            }
            STILLFRAME_TRY(output.spool->pop().and_then([&](const Spool::File& file) {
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
