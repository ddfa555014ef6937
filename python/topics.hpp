#pragma once

// The parts of the module, each bound in the file of its name.

#include "gil.hpp"

#include <stillframe/extract/preparer.hpp>

#include <memory>

namespace stillframe::python {

/// What `stillframe.Scene` holds. The preparer keeps what lasts from one frame to the next.
struct PreparedScene {
    Scene scene;
    Preparer preparer;
};

using BoundScene = Exclusive<PreparedScene>;
using SceneClass = py::class_<BoundScene, std::shared_ptr<BoundScene>>;

void bind_errors(py::module_& module);
void bind_transforms(py::module_& module, SceneClass& scene);
void bind_resources(py::module_& module);
void bind_models(py::module_& module);
void bind_objects(SceneClass& scene);
void bind_levels(py::module_& module, SceneClass& scene);
void bind_animation(SceneClass& scene);
void bind_cameras(SceneClass& scene);
void bind_lighting(SceneClass& scene);
void bind_queries(SceneClass& scene);
void bind_rendering(py::module_& module, SceneClass& scene);

} // namespace stillframe::python
