#pragma once

// Include this before any Highway header, so that every kernel is built for the same targets.

// The kernels work on 128-bit blocks, so their fallback is the emulated vector and not the scalar.
// The compiler fault that Highway avoids it for is in integer multiplication, which they do not
// use.
#define HWY_BROKEN_EMU128 0
// Scalable vectors would add compile time and run no wider on any current processor.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

#include <hwy/base.h>
