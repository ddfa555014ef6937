#pragma once

#include <stillframe/base/error.hpp>
#include <stillframe/resource/camera.hpp>
#include <stillframe/resource/light.hpp>

namespace stillframe {

[[nodiscard]] Result<> check_projection(const Projection& projection, Extent size);
[[nodiscard]] Result<> check_camera(const Camera& camera);
[[nodiscard]] Result<> check_light(const Light& light);
[[nodiscard]] Result<> check_sky(const Sky& sky);

} // namespace stillframe
