// A libFuzzer target for the loader. CONTRIBUTING.md says how to run it.

#include "gltf/file_builder.hpp"
#include "gltf/io/container.hpp"
#include "gltf/io/refusal.hpp"

#include <stillframe/animation/animation.hpp>
#include <stillframe/gltf/level.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <random>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t capacity);
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size);
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t capacity,
                                               unsigned seed);
// NOLINTEND(readability-identifier-naming)

namespace {

using namespace stillframe;

void mutate_bytes(std::string& bytes) {
    const std::size_t size = bytes.size();
    bytes.resize(size + 64);
    bytes.resize(LLVMFuzzerMutate(bytes.data(), size, bytes.size()));
}

/// Nearly every change to the bytes of JSON breaks its syntax. This one never does.
void change_a_number(std::string& json, std::minstd_rand& random) {
    constexpr std::array edges{"-1",    "255",   "256",        "65535",      "65536", "5120",
                               "5121",  "5122",  "5123",       "5125",       "5126",  "16777216",
                               "1e-40", "3e38",  "2147483648", "4294967295", "1e15",  "-3e38",
                               "0.5",   "1e300", "null",       "4294967296", "[]",    "1e-200"};
    const std::size_t digit = json.find_first_of("0123456789", random() % (json.size() + 1));
    if (digit == std::string::npos) {
        return;
    }
    const std::size_t start = json.find_last_not_of("0123456789.e-", digit) + 1;
    const std::size_t end = json.find_first_not_of("0123456789.e-", digit);
    json.replace(start, end - start,
                 random() % 2 == 0 ? edges.at(random() % edges.size())
                                   : std::to_string(random() % (random() % 2 == 0 ? 8 : 64)));
}

/// Changes one half of a GLB and packs it again, so that its lengths stay right.
std::string mutate_within(const gltf::Container& container, std::minstd_rand& random) {
    std::string json(container.json);
    std::string binary(gltf::as_text(container.binary.value_or(gltf::Bytes())));
    const std::size_t choice = random() % 8;
    if (choice < 3) {
        change_a_number(json, random);
    } else if (choice < 5 || binary.empty()) {
        mutate_bytes(json);
    } else {
        const std::size_t size = binary.size();
        LLVMFuzzerMutate(binary.data(), size, size);
    }
    return test::pack_glb(json, binary);
}

} // namespace

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t capacity,
                                    unsigned seed) {
    std::minstd_rand random(seed);
    try {
        if (random() % 10 != 0) {
            const std::string file =
                mutate_within(gltf::open_container(test::bytes_of({data, size})), random);
            return file.copy(data, capacity);
        }
    } catch (const gltf::Refusal&) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    return LLVMFuzzerMutate(data, size, capacity);
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const gltf::Bytes bytes = test::bytes_of({data, size});
    const gltf::Resolver same_bytes = [&](const std::string&) {
        return std::vector(bytes.begin(), bytes.end());
    };
    const gltf::Limits limits{.decoded_bytes = 16 << 20, .drawn_indices = 1 << 20};
    const auto asset = gltf::load_from_memory(bytes, "fuzz", same_bytes, {.limits = limits});
    if (!asset) {
        if (asset.error().message != gltf::printable(asset.error().message)) {
            std::abort();
        }
        return 0;
    }
    // What loads must be safe to pose.
    const auto last_clip = static_cast<std::uint32_t>(asset->model->desc().clips.size() - 1);
    const Animation animation{.playing = {last_clip, 0.4}};
    if (!posed_bounds(*asset->model, animation) || !culling_bounds(*asset->model, animation)) {
        std::abort();
    }
    // A scene may refuse its nodes, but then keeps none of them.
    Scene scene;
    if (const auto level = gltf::instantiate(scene, *asset)) {
        std::ignore = level->set_animation(scene, animation);
    } else if (scene.object_count() > 0) {
        std::abort();
    }
    return 0;
}
