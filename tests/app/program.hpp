#pragma once

#include <stillframe/base/math.hpp>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>
#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

namespace stillframe::test {

struct Exit {
    int status = 0;
    std::string out;
    std::string err;
    int signal = 0; ///< The one that ended it, if any did.
};

struct Png {
    using Pixel = glm::vec<4, std::uint8_t>;

    Extent size;
    std::vector<Pixel> pixels;

    [[nodiscard]] glm::ivec4 at(std::uint32_t x, std::uint32_t y) const {
        return pixels.at(y * size.width + x);
    }
    /// The share of pixels that are not the same in both.
    [[nodiscard]] double difference(const Png& other) const;
};

/// Runs the real program, in a folder of the test's own.
class Program : public testing::Test {
protected:
    Program();
    ~Program() override;

    /// `arguments` and `environment` are read by a shell.
    [[nodiscard]] Exit run(const std::string& arguments, const std::string& environment = {}) const;
    /// Calls `meanwhile` once the program has opened its outputs, and then waits for it to end. One
    /// that hangs is killed, and like any that a signal ends, has the status -1.
    [[nodiscard]] Exit run_while(const std::string& arguments,
                                 const std::function<void(pid_t)>& meanwhile) const;
    /// Gives its standard output. A failure, or a word on standard error, ends the test.
    std::string succeed(const std::string& arguments) const;
    /// It failed with one line that holds `words`, and left the folder's list of files as it was.
    [[nodiscard]] testing::AssertionResult refuses(const std::string& arguments,
                                                   const std::string& words,
                                                   const std::string& environment = {}) const;

    [[nodiscard]] std::filesystem::path path(const std::string& name) const {
        return root_ / "work" / name;
    }
    void write(const std::string& name, const std::string& bytes) const;
    [[nodiscard]] std::string read(const std::string& name) const;
    [[nodiscard]] Png png(const std::string& name) const;
    [[nodiscard]] std::set<std::string> files() const;

private:
    [[nodiscard]] std::string command(const std::string& arguments,
                                      const std::string& environment) const;
    [[nodiscard]] Exit exit_with(int status) const;

    std::filesystem::path root_;
};

/// A red glTF triangle with corners at the origin, +X and +Y. Its clip "Slide" carries it 4 m along
/// X in one second, and its camera "Front" faces it.
[[nodiscard]] nlohmann::json triangle_gltf();

} // namespace stillframe::test
