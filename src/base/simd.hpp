#pragma once

// Include this before any Highway header, so that every kernel is built for the same targets.

// The kernels work on 128-bit blocks, so their fallback is the emulated vector and not the scalar.
// The compiler fault that Highway avoids it for is in integer multiplication, which they do not
// use.
#define HWY_BROKEN_EMU128 0
// Each release of Highway adds targets beyond AVX-512 and beyond NEON. They would add compile time
// and run no wider on any current processor. Older releases have no names for them, so they are
// given as ranges of bits: within an architecture, a better target has a lower bit.
#define HWY_DISABLED_TARGETS                                                                       \
    (HWY_SSSE3 | (HWY_AVX3 - 1) | (HWY_NEON - (2LL << HWY_HIGHEST_TARGET_BIT_X86)))

#include <hwy/base.h>
