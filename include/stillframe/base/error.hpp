#pragma once

#include <tl/expected.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

namespace stillframe {

/// What kind of thing went wrong. Programs branch on this; people read `Error::message`.
enum class ErrorCode : std::uint8_t {
    InvalidArgument,  ///< A value that no more particular code describes.
    NotFinite,        ///< NaN or infinity where a number is needed.
    OutOfRange,       ///< An index past the end of what it indexes.
    UnknownName,      ///< Nothing has that name.
    WrongType,        ///< A material parameter of another type or layout.
    StaleHandle,      ///< The handle's object is gone, or never was.
    ParentCycle,      ///< An object would be its own ancestor.
    DegenerateCamera, ///< A projection or placement that shows no volume.
    SceneBeingRead,   ///< An edit while a frame is being prepared.
    LimitExceeded,    ///< More than a stated limit allows.
    Unsupported,      ///< Valid, but not something that this part can do.
    MalformedFile,    ///< Bytes that break their format's rules.
    Io,               ///< A file that cannot be read or written.
    Cancelled,        ///< The work was no longer wanted.
    StaleFrame,       ///< A frame that was published before, or has been overtaken.
    StaleTarget,      ///< The target was replaced or resized after the frame was sealed.
    ConsumerFailed,   ///< A consumer threw an exception.
    QueueClosed,      ///< The other side has shut down.
    BacklogFull,      ///< Too many events are waiting for their consumer.
    FenceOrder,       ///< A fence value that contradicts the timeline.
    StaleLease,       ///< The lease's slot has been given to someone else.
    NoDevice,         ///< No driver, or no device that can do the job.
    OutOfMemory,      ///< Host or device memory ran out.
    DeviceLost,       ///< The device is gone. Make a new renderer.
    DeviceFailure,    ///< Any other error from the graphics driver.
};

/// Why a call failed.
struct Error {
    ErrorCode code{};
    std::string message; ///< What was wrong, where, and what to do about it.
};

/// A value, or the reason that there is none. A call that fails changes nothing.
template <class T = void>
using Result = tl::expected<T, Error>;

/// What `must` throws. `what()` is the error's message.
class Exception : public std::runtime_error {
public:
    /// Copies the error's code and message.
    explicit Exception(const Error& error) : std::runtime_error(error.message), code_(error.code) {}

    /// The code of the error that it was made from.
    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
};

namespace detail {
[[noreturn]] void throw_error(const Error& error);
}

/// Returns the result's value, or throws its error as an `Exception`.
template <class T>
T must(Result<T> result) {
    if (!result) {
        detail::throw_error(result.error());
    }
    if constexpr (!std::is_void_v<T>) {
        return *std::move(result);
    }
}

} // namespace stillframe

/// For a function that returns a `Result`: evaluates another `Result`, and returns its error if it
/// holds one.
#define STILLFRAME_TRY(...)                                                                        \
    do {                                                                                           \
        if (auto&& tried_result = (__VA_ARGS__); !tried_result) [[unlikely]] {                     \
            return ::tl::unexpected<::stillframe::Error>(tried_result.error());                    \
        }                                                                                          \
    } while (false)
