#pragma once

// The words and the timeline that the kernel view's figures share.

#include "subject/kernel_run.h"
#include "views/kernel/kernel_view.h"

namespace dim3viz {

/// One launch as the title, or all of them. Under it `about`, the mode and the blocks that ran;
/// then which values are guesses, how it compares, and the gravest finding. A bare page gets only
/// the warnings.
void add_kernel_heading(Page& page, const Subject& subject, std::optional<unsigned> pass,
                        const std::string& about);

/// Along the bottom, with a few words on the step, unless the page is bare.
void add_track(Page& page, const Track& track, unsigned position, const std::string& words);

/// In the middle of a page that has nothing else to show.
void add_apology(Page& page, const std::string& text);

/// "thread 5 of block (1, 0)"
using sim::describe;

/// "block (1, 0)"
std::string block_name(Dim3 block, const Launch& launch);

/// "line 12", or with its file if the kernel has several.
std::string line_name(const sim::Program& program, unsigned line);

/// `a[3][5]` for x = 5 and y = 3.
std::string element_name(const std::string& array, Size3 size, std::uint64_t index);

/// In no more than `most` of width, with fewer digits if need be; else empty.
std::string number_text(double value, Font font, float most);

/// Why times up to this one say little of the kernel's speed, if they do.
std::string timing_caveat(const Scene& scene, double milliseconds);

/// Whether the timeline has been moved from its rest.
inline bool is_stepped(const Scene& scene) { return scene.kernel.step || scene.time < 1; }

/// The selected thread's, as far as the first launch has it.
unsigned followed_warp(const Subject& subject);

}  // namespace dim3viz
