#include "scene/field_parts.h"
#include "views/layout/layout_view.h"

namespace dim3viz {

std::vector<Field> layout_fields() {
  return {
      {"3d", "In 3D", Section::custom, "Draw the layout in 3D", Toggle{MEMBER(solid)}},
      {"colour", "Colour by", Section::view, "What the threads' colours show",
       choice(MEMBER(colour), {{"block", "Block"},
                               {"warp", "Warp"},
                               {"lane", "Lane"},
                               {"threadIdx.x", "threadIdx.x"},
                               {"threadIdx.y", "threadIdx.y"},
                               {"threadIdx.z", "threadIdx.z"},
                               {"blockIdx.x", "blockIdx.x"},
                               {"blockIdx.y", "blockIdx.y"},
                               {"blockIdx.z", "blockIdx.z"},
                               {"global-id", "Global id"}})},
      {"labels", "Labels", Section::view, "What is written on each thread, once it fits",
       choice(MEMBER(labels), {{"auto", "Automatic"},
                               {"threadIdx", "threadIdx"},
                               {"global-index", "Global index"},
                               {"global-id", "Global id"},
                               {"lane", "Lane"},
                               {"none", "None"}})},
      {"unused-lanes", "Show unused lanes", Section::view,
       "Draw the lanes that a partial warp leaves empty", Toggle{MEMBER(unused_lanes)}},
      {"enlarge", "Enlarge a block", Section::view,
       "Draw the selected block enlarged beside the grid",
       Toggle{OWN_MEMBER(LayoutSettings, enlarge)}},
      {"explode", "Explode", Section::view,
       "In 3D, move the blocks apart. Above 0.5, the threads move apart too",
       Range{MEMBER(explode)}, [](const Scene& s) { return s.solid; }},

  };
}

}  // namespace dim3viz
