#pragma once

#include <filesystem>

namespace stillframe::test {

/// Prints what a generated level of that many nodes takes to load, instantiate, search and draw,
/// beside the same props as separate still objects.
void time_level(int nodes);

/// Prints what the file takes to load alone, on two threads, and with a cache.
void time_sharing(const std::filesystem::path& file);

} // namespace stillframe::test
