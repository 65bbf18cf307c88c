#pragma once

#include "volume/tiff_layout.h"

namespace dim3viz {

/// `stack` has all the file's pages as its slices.
void read_imagej(const std::string& description, glm::dvec2 resolution, PageStack& stack);

/// The shape that tifffile gives the first page of each series. False if it is no such text, or
/// does not end in the page's shape.
bool read_shape(const std::string& description, PageStack& stack);

/// The series whose images are among these `pages`, each made from `plain`. There are none if the
/// description is not OME's, or does not fit them.
std::vector<PageStack> read_ome(const std::string& description, const PageStack& plain,
                                std::span<const TiffFile::Page> pages);

}  // namespace dim3viz
