#pragma once

// Whole frames: from the edits to pixels in the host's own arrays, drawn by a software driver.

#include "ordinary/script.hpp"
#include "trial.hpp"

namespace stillframe::bench {

/// A script, and the cameras that film it. Its sky is the default one.
struct Shoot {
    Script script;
    /// The first is the script's, and the rest are spaced evenly round the vertical axis.
    std::uint32_t cameras = 1;
    /// Sensors read depth too, and have a black background. The rest are not tone-mapped.
    bool is_sensor = false;

    [[nodiscard]] Transform camera(std::uint32_t index, std::uint32_t frame) const;
    [[nodiscard]] std::size_t pixels() const {
        return std::size_t{cameras} * script.lens.size.width * script.lens.size.height;
    }
};

/// A trial's latest frame, one camera after another, with the top row first.
struct Film {
    std::vector<std::uint8_t> color; ///< Three bytes a pixel, or four.
    std::vector<float> depth;        ///< In metres. With nothing there, at least the far plane's.
};

[[nodiscard]] std::vector<std::string> shoot_names();
/// `model` is the file for the shoot of that name.
[[nodiscard]] Shoot make_shoot(const std::string& name, const Variation& variation,
                               const std::filesystem::path& model);

// The shoot and the film must outlive the trial. These trials check nothing by themselves.
[[nodiscard]] std::unique_ptr<Trial> film_in_stillframe(const Shoot& shoot, Shading shading,
                                                        Film& film);
/// For a sensor, whose assets each have one rigid part.
[[nodiscard]] std::unique_ptr<Trial> film_in_mujoco(const Shoot& shoot, Film& film);

} // namespace stillframe::bench
