#pragma once

#include "recording/activity.h"
#include "tests/support/random.h"

namespace dim3viz::test {

/// A program of so many calls of every kind, as the scheduler runs it.
Activity random_activity(Random& random, unsigned calls, unsigned streams = 4);

/// What a profiler would see of it: the same times, with no events and no reasons.
Activity as_measured(const Activity& modelled);

}  // namespace dim3viz::test
