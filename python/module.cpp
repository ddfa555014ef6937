#include "topics.hpp"

#include <pybind11/numpy.h>

#include <tuple>

PYBIND11_MODULE(_native, module) {
    using namespace stillframe::python;

    // What is defined here then names the package as its home, in messages and in pickles.
    const py::object own_name = module.attr("__name__");
    module.attr("__name__") = "stillframe";
    module.attr("__version__") = STILLFRAME_VERSION;
    // Importing NumPy later, on two threads at once, could deadlock.
    std::ignore = py::dtype::of<float>();
    watch_exit_and_forks();

    SceneClass scene(module, "Scene", py::is_final(), R"(The editable world.

Objects, cameras and lights are named by int handles, which mean something only in their own scene.
Where a method takes `objects`, give one handle or an array of them, and with it one value for all
or an array with one for each. A call that fails changes nothing. Threads may share a scene.)");
    scene.def(py::init<>());

    bind_errors(module);
    bind_resources(module);
    bind_models(module);
    bind_objects(scene);
    bind_transforms(module, scene);
    bind_levels(module, scene);
    bind_animation(scene);
    bind_cameras(scene);
    bind_lighting(scene);
    bind_queries(scene);
    bind_rendering(module, scene);
    module.attr("__name__") = own_name;
}
