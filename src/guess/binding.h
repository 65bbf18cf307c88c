#pragma once

// Stands in for the host code that would hand a volume or a photo to a kernel.

#include "guess/dataset.h"
#include "guess/pass.h"

namespace dim3viz {

struct Binding {
  /// A buffer that has an element, or one for each colour, for each of the data's points.
  struct Bound {
    std::string name;
    Layout layout;
    bool read = false, written = false;
    bool fed = false;  ///< It starts with the data.
  };

  std::shared_ptr<const Dataset> data;
  /// False if the data is only a file in an argument, and other arguments are not of its size.
  bool follows = true;
  Launch launch;  ///< Its grid covers the data.
  bool block_is_guess = false;
  std::vector<Bound> buffers;
  std::vector<Argument> suggested;  ///< Sizes and other numbers, and those buffers.

  /// Null if that buffer is not of the data's size.
  const Bound* find(std::string_view name) const;

  /// Whether the data is a photo in colour, and the kernel takes one number for each pixel.
  bool takes_one_colour() const;

  /// Adds what the request's arguments leave open. `colour` is as for `write_dataset`.
  void complete(LaunchRequest& request, std::optional<unsigned> colour) const;
};

/// Sizes go by the parameters' names, and by what a few blocks touch where those do not tell. That
/// also shows which buffers are of the data's size, and the grid. `arguments` are the user's, and
/// `casts` tells that the kernel casts pointers, so that a pitch is in bytes. Throws
/// std::invalid_argument if the kernel cannot take the data.
Binding bind_data(std::shared_ptr<const sim::Module> module, const ptx::Kernel& kernel,
                  std::shared_ptr<const Dataset> data, const Launch& launch,
                  const std::vector<std::string>& arguments, bool casts, Progress& progress);

}  // namespace dim3viz
