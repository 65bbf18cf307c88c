#pragma once

#include <string>

#include "views/parts/page.h"

namespace dim3viz {

/// With another launch, a value has the same colour in both.
Colouring make_colouring(Quantity quantity, const Launch& launch, const Launch* other = nullptr);

/// The launch of the figure beside this one, if that is of the same view and is coloured alike.
const Launch* launch_alike(const Page& page, const Scene& scene);

/// How many values the quantity takes in this launch.
Count value_count(Quantity quantity, const Launch& launch);

std::string name_of(Quantity quantity);

/// The sizes on the page, in figure units, of the things that colours tell apart.
struct Grain {
  double thread = 0;
  double block = 0;
  double slice = 0;  ///< Of the grid: the distance over which `blockIdx.x` and `.y` repeat.
};

/// `wanted`, or a coarser quantity if its colours would be finer than the page can show and so blur
/// into one.
Quantity visible_quantity(Quantity wanted, const Launch& launch, const Grain& grain);

}  // namespace dim3viz
