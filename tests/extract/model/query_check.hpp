#pragma once

#include "extract/model/editor.hpp"
#include "extract/model/frame_check.hpp"

namespace stillframe::test {

/// Casts rays and asks for overlaps, and throws if a test of every triangle disagrees.
void check_queries(Editor& editor, Dice dice, Coverage& coverage);

} // namespace stillframe::test
