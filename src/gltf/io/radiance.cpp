#include "gltf/io/radiance.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace stillframe::gltf {
namespace {

class RadianceReader {
public:
    explicit RadianceReader(Bytes file) : rest_(as_text(file)) {}

    EnvironmentDesc read(Budget& budget) {
        read_header();
        EnvironmentDesc desc{.size = read_size(budget.limits().image_side)};
        const std::size_t width = desc.size.width;
        const std::size_t height = desc.size.height;
        // At best, eight bytes hold a run of 127 pixels.
        if (rest_.size() < height * (width / 127 * 8 + 4)) {
            cut_short();
        }
        constexpr std::uint64_t bytes_with_copies = 2 * sizeof(glm::vec3) + 8;
        budget.spend(std::uint64_t{width} * height, bytes_with_copies, {});

        desc.radiance.resize(width * height);
        std::vector<std::uint8_t> row(4 * width);
        for (std::size_t y = 0; y < height; ++y) {
            read_row(row);
            glm::vec3* out = &desc.radiance[width * (starts_at_top_ ? y : height - 1 - y)];
            for (std::size_t x = 0; x < width; ++x) {
                const std::uint8_t* rgbe = &row[4 * (starts_at_left_ ? x : width - 1 - x)];
                const float unit = rgbe[3] == 0 ? 0.0F : std::ldexp(1.0F, rgbe[3] - 136);
                out[x] = glm::vec3(rgbe[0], rgbe[1], rgbe[2]) * unit;
            }
        }
        return desc;
    }

private:
    [[noreturn]] static void cut_short() {
        refuse(ErrorCode::MalformedFile, "the picture is truncated");
    }

    std::string_view take(std::size_t count) {
        if (count > rest_.size()) {
            cut_short();
        }
        return std::exchange(rest_, rest_.substr(count)).substr(0, count);
    }

    std::string_view take_line() {
        const std::string_view line = take(rest_.find('\n'));
        take(1);
        return line.substr(0, line.find_last_not_of("\r ") + 1);
    }

    void read_header() {
        if (!rest_.starts_with("#?")) {
            refuse(ErrorCode::Unsupported, "it is not a Radiance picture; convert it to .hdr");
        }
        for (std::string_view line = take_line(); !line.empty(); line = take_line()) {
            if (line.starts_with("FORMAT=") && !line.ends_with("32-bit_rle_rgbe")) {
                refuse(ErrorCode::Unsupported, "it has {}, and only RGBE is supported",
                       excerpt(line));
            }
        }
    }

    Extent read_size(std::uint32_t longest_side) {
        const std::string_view line = take_line();
        std::istringstream words{std::string(line.substr(0, 100))};
        words.imbue(std::locale::classic());
        std::string down;
        std::string across;
        std::int64_t height = 0;
        std::int64_t width = 0;
        words >> down >> height >> across >> width;
        starts_at_top_ = down == "-Y";
        starts_at_left_ = across == "+X";
        if (!words || height < 1 || width < 1 || (!starts_at_top_ && down != "+Y") ||
            (!starts_at_left_ && across != "-X")) {
            refuse(ErrorCode::MalformedFile, "its size should read like \"-Y 512 +X 1024\", not {}",
                   excerpt(line));
        }
        if (std::max(width, height) > longest_side) {
            refuse(ErrorCode::LimitExceeded, "{}x{} is past the limit of {} pixels a side", width,
                   height, longest_side);
        }
        return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    }

    /// A row is either plain, or a marker and then the runs of each channel in turn.
    void read_row(std::span<std::uint8_t> row) {
        const std::size_t width = row.size() / 4;
        const auto byte = [&](std::size_t at) -> std::size_t {
            return static_cast<std::uint8_t>(rest_[at]);
        };
        if (width < 8 || rest_.size() < 4 || byte(0) != 2 || byte(1) != 2 || byte(2) >= 128) {
            std::ranges::copy(take(row.size()), reinterpret_cast<char*>(row.data()));
            return;
        }
        if (byte(2) * 256 + byte(3) != width) {
            refuse(ErrorCode::MalformedFile, "the picture is damaged: a row has another width");
        }
        take(4);
        for (std::size_t channel = 0; channel < 4; ++channel) {
            for (std::size_t x = 0; x < width;) {
                const std::size_t code = static_cast<std::uint8_t>(take(1)[0]);
                const bool repeats = code > 128;
                const std::size_t count = repeats ? code - 128 : code;
                if (count == 0 || count > width - x) {
                    refuse(ErrorCode::MalformedFile,
                           "the picture is damaged: a run does not fit its row");
                }
                const std::string_view values = take(repeats ? 1 : count);
                for (std::size_t i = 0; i < count; ++i, ++x) {
                    row[4 * x + channel] = static_cast<std::uint8_t>(values[repeats ? 0 : i]);
                }
            }
        }
    }

    std::string_view rest_;
    bool starts_at_top_ = true;
    bool starts_at_left_ = true;
};

} // namespace

EnvironmentDesc read_radiance(Bytes file, Budget& budget) {
    return RadianceReader(file).read(budget);
}

} // namespace stillframe::gltf
