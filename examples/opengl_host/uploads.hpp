#pragma once

// All that the upload ring needs from OpenGL: mapped buffers, and sync objects counted from 1.

#include "context.hpp"

#include <stillframe/upload/backend.hpp>

#include <deque>

class GlPage final : public stillframe::UploadPage {
public:
    explicit GlPage(std::size_t size) {
        // A coherent mapping needs no flush before the device reads it.
        constexpr GLbitfield access =
            GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
        glCreateBuffers(1, &buffer_);
        glNamedBufferStorage(buffer_, GLsizeiptr(size), nullptr, access);
        if (void* mapped = glMapNamedBufferRange(buffer_, 0, GLsizeiptr(size), access)) {
            bytes_ = {static_cast<std::byte*>(mapped), size};
        }
    }
    ~GlPage() override { glDeleteBuffers(1, &buffer_); }

    [[nodiscard]] GLuint buffer() const { return buffer_; }
    std::span<std::byte> bytes() override { return bytes_; }

private:
    GLuint buffer_ = 0;
    std::span<std::byte> bytes_;
};

class GlUploads final : public stillframe::UploadBackend {
    using Error = stillframe::Error;
    using ErrorCode = stillframe::ErrorCode;
    using Fence = stillframe::Fence;

public:
    stillframe::Result<std::unique_ptr<stillframe::UploadPage>>
    allocate(std::size_t bytes) override {
        auto page = std::make_unique<GlPage>(bytes);
        if (page->bytes().empty()) {
            return tl::unexpected(Error{ErrorCode::OutOfMemory, "cannot map a GL buffer"});
        }
        return page;
    }

    stillframe::Result<> wait(Fence fence) override {
        while (completed_ < fence.value) {
            if (!retire_oldest(GL_TIMEOUT_IGNORED)) {
                return tl::unexpected(Error{ErrorCode::DeviceFailure, "a GL fence failed"});
            }
        }
        return {};
    }

    /// What `signal` will signal next.
    [[nodiscard]] Fence next() const { return {.value = completed_ + pending_.size() + 1}; }

    void signal() {
        pending_.push_back(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
        glFlush();
    }

    /// How far the device has got. It does not wait.
    [[nodiscard]] Fence completed() {
        while (!pending_.empty() && retire_oldest(0)) {
        }
        return {.value = completed_};
    }

private:
    bool retire_oldest(GLuint64 timeout) {
        const GLenum status = glClientWaitSync(pending_.front(), 0, timeout);
        if (status != GL_ALREADY_SIGNALED && status != GL_CONDITION_SATISFIED) {
            return false;
        }
        glDeleteSync(pending_.front());
        pending_.pop_front();
        ++completed_;
        return true;
    }

    std::uint64_t completed_ = 0;
    std::deque<GLsync> pending_;
};
