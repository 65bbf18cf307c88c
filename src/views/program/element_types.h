#pragma once

// The types of buffers that no kernel was given.

#include "views/program/story.h"

namespace dim3viz::story {

/// The recorded type, or else that of a buffer that it is copied to or from, or else a plain type
/// with which the host's source declares it. It has no name if none of these tells.
ptx::Element element_of(const Story& story, unsigned buffer);

}  // namespace dim3viz::story
