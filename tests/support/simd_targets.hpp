#pragma once

#include "base/simd.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace stillframe::test {

/// Runs `test` once with the kernels of each target that was built and that this machine can run.
template <class Test>
void on_every_simd_target(const Test& test) {
    struct Restore {
        ~Restore() { hwy::SetSupportedTargetsForTest(0); }
    } const restore;
    const auto targets = hwy::SupportedAndGeneratedTargets();
    ASSERT_GE(targets.size(), HWY_ARCH_X86 ? 2U : 1U);
    for (const auto target : targets) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        test();
    }
}

} // namespace stillframe::test
