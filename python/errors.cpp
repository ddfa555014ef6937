#include "topics.hpp"

#include <cstring>
#include <exception>
#include <utility>

namespace stillframe::python {
namespace {

/// It is never released, so it outlasts the module's attribute.
py::handle error_type;

void raise_failure(std::exception_ptr thrown) {
    try {
        std::rethrow_exception(std::move(thrown));
    } catch (const Exception& failure) {
        // A message may quote a path, which need not be UTF-8.
        const auto message = py::reinterpret_steal<py::object>(PyUnicode_DecodeUTF8(
            failure.what(), static_cast<Py_ssize_t>(std::strlen(failure.what())), "replace"));
        const py::object error = error_type(message);
        error.attr("code") = failure.code();
        PyErr_SetObject(error_type.ptr(), error.ptr());
    }
}

} // namespace

void bind_errors(py::module_& module) {
    py::enum_<ErrorCode>(module, "ErrorCode", "What kind of thing went wrong: see Error.code.")
        .value("INVALID_ARGUMENT", ErrorCode::InvalidArgument)
        .value("NOT_FINITE", ErrorCode::NotFinite)
        .value("OUT_OF_RANGE", ErrorCode::OutOfRange)
        .value("UNKNOWN_NAME", ErrorCode::UnknownName)
        .value("WRONG_TYPE", ErrorCode::WrongType)
        .value("STALE_HANDLE", ErrorCode::StaleHandle)
        .value("PARENT_CYCLE", ErrorCode::ParentCycle)
        .value("DEGENERATE_CAMERA", ErrorCode::DegenerateCamera)
        .value("SCENE_BEING_READ", ErrorCode::SceneBeingRead)
        .value("LIMIT_EXCEEDED", ErrorCode::LimitExceeded)
        .value("UNSUPPORTED", ErrorCode::Unsupported)
        .value("MALFORMED_FILE", ErrorCode::MalformedFile)
        .value("IO", ErrorCode::Io)
        .value("CANCELLED", ErrorCode::Cancelled)
        .value("STALE_FRAME", ErrorCode::StaleFrame)
        .value("STALE_TARGET", ErrorCode::StaleTarget)
        .value("CONSUMER_FAILED", ErrorCode::ConsumerFailed)
        .value("QUEUE_CLOSED", ErrorCode::QueueClosed)
        .value("BACKLOG_FULL", ErrorCode::BacklogFull)
        .value("FENCE_ORDER", ErrorCode::FenceOrder)
        .value("STALE_LEASE", ErrorCode::StaleLease)
        .value("NO_DEVICE", ErrorCode::NoDevice)
        .value("OUT_OF_MEMORY", ErrorCode::OutOfMemory)
        .value("DEVICE_LOST", ErrorCode::DeviceLost)
        .value("DEVICE_FAILURE", ErrorCode::DeviceFailure);

    error_type = PyErr_NewExceptionWithDoc(
        "stillframe.Error", "A call that the library refused. Its `code` is an ErrorCode.",
        PyExc_RuntimeError, nullptr);
    module.attr("Error") = error_type;
    py::register_local_exception_translator(raise_failure);
}

} // namespace stillframe::python
