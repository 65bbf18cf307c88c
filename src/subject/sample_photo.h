#pragma once

#include "subject/photo.h"

namespace dim3viz {

/// A drawn landscape with flat colours, sharp edges and fine stripes, for the built-in filters.
Photo::Level sample_photo();

}  // namespace dim3viz
