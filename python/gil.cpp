#include "gil.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace stillframe::python {
namespace {

std::atomic<std::uint32_t> calls_without_gil{0};
std::uint32_t forks = 0;

/// It runs when no thread can take the GIL any more, and before the driver is unloaded.
void wait_for_calls() {
    while (calls_without_gil != 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

void enter_forked_child() {
    calls_without_gil = 0;
    ++forks;
}

/// In a frame of its own, because unwinding into a destructor's would terminate the process.
PYBIND11_NOINLINE void take_gil(PyThreadState* thread) {
    SleepIfUnwound guard;
    PyEval_RestoreThread(thread);
    guard.dismiss();
}

} // namespace

SleepIfUnwound::~SleepIfUnwound() {
    while (!dismissed_) {
        std::this_thread::sleep_for(std::chrono::hours(1));
    }
}

WithoutGil::WithoutGil() {
    ++calls_without_gil;
    thread_ = PyEval_SaveThread();
}

WithoutGil::~WithoutGil() {
    --calls_without_gil;
    take_gil(thread_);
}

std::uint32_t fork_depth() {
    return forks;
}

void watch_exit_and_forks() {
    Py_AtExit(wait_for_calls);
    const py::module_ os = py::module_::import("os");
    if (py::hasattr(os, "register_at_fork")) {
        os.attr("register_at_fork")(py::arg("after_in_child") =
                                        py::cpp_function(enter_forked_child));
    }
}

} // namespace stillframe::python
