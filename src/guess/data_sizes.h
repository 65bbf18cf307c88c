#pragma once

// The numbers that a kernel is given so that it suits a volume or a photo.

#include <map>

#include "guess/dataset.h"

namespace dim3viz {

/// Values for the inputs that are numbers, by their names.
using Numbers = std::map<std::string, std::string, std::less<>>;

/// Whether the input is an integer that, by its name, may be a size of the data.
bool may_be_data_size(const ptx::Input& input);

/// Each way to give the data's sizes to the kernel, the likeliest first. There are several if the
/// parameters' names do not tell their axes. `dimensions` is the number of the launch's axes that
/// the kernel reads, and `row` the bytes or elements that a pitch stands for. There is none if the
/// kernel has one size for all axes and the data's differ.
std::vector<Numbers> ways_to_size(const ptx::Kernel& kernel, int dimensions, Size3 size,
                                  std::uint64_t row);

}  // namespace dim3viz
