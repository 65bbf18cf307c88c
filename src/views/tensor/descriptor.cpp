#include "scene/field_parts.h"
#include "views/tensor/tensor_view.h"

namespace dim3viz {
namespace {

constexpr Tab tensor_tabs[] = {{"Tensor"}};

template <TensorTopic... topics>
bool is_about(const Scene& scene) {
  return ((tensor_of(scene).topic == topics) || ...);
}

template <TensorTopic... topics>
bool slides(const Scene& scene) {
  return is_about<topics...>(scene) && !shows_tensors_of_kernel(scene);
}

bool picks_a_line(const Scene& scene) {
  return tensor_of(scene).topic <= TensorTopic::swizzle && shows_tensors_of_kernel(scene);
}

Choice product_choice() {
  Choice products = choice(OWN_MEMBER(TensorSettings, instruction), {});
  for (const Mma& each : usual_products()) products.options.push_back({each.name(), each.name()});
  return products;
}

std::vector<Field> tensor_fields() {
  using enum TensorTopic;
  using S = TensorSettings;
  return {
      {"tensor", "Topic", Section::view, "What the tensor view shows",
       choice(OWN_MEMBER(S, topic), {{"fragments", "Fragments"},
                                     {"ldmatrix", "ldmatrix"},
                                     {"swizzle", "Swizzle"},
                                     {"tiles", "Tiles"},
                                     {"order", "Order of blocks"},
                                     {"pipeline", "Pipeline"}})},
      {"from-sliders", "From the sliders instead", Section::view,
       "Draw the tensor view from its sliders, and not from the kernel",
       Toggle{OWN_MEMBER(S, from_sliders)}, has_kernel},
      {"at-line", "At line", Section::view,
       "The line whose instruction the tensor view shows; 0 leaves the choice to it",
       Whole{OWN_MEMBER(S, line), 0, 9999}, picks_a_line},
      {"mma", "Instruction", Section::view, "The product whose fragments are shown",
       product_choice(), slides<fragments>},
      {"lane", "Lane", Section::view, "The lane that stands out; up to 127 for wgmma",
       Whole{OWN_MEMBER(S, lane), 0, 127}, is_about<fragments, ldmatrix>},
      {"matrices", "Matrices", Section::view, "How many matrices ldmatrix loads",
       choice(OWN_MEMBER(S, matrices), {{"1", "x1"}, {"2", "x2"}, {"4", "x4"}}), slides<ldmatrix>},
      {"transposed", "Transposed", Section::view, "Show ldmatrix with .trans",
       Toggle{OWN_MEMBER(S, transposed)}, slides<ldmatrix>},
      {"swizzle", "Layout", Section::view, "How the tile lies in shared memory",
       choice(OWN_MEMBER(S, layout), {{"none", "Row by row"},
                                      {"padded", "Padded"},
                                      {"xor", "XOR"},
                                      {"32", "TMA, 32 bytes"},
                                      {"64", "TMA, 64 bytes"},
                                      {"128", "TMA, 128 bytes"}}),
       slides<swizzle>},
      {"row-bytes", "Bytes in a row", Section::view, "The width of the swizzled tile",
       choice(OWN_MEMBER(S, row_size),
              {{"32", "32"}, {"64", "64"}, {"128", "128"}, {"256", "256"}}),
       slides<swizzle>},
      {"chunk", "Column read", Section::view, "Which 16 bytes of each row are read",
       Whole{OWN_MEMBER(S, chunk), 0, 15}, slides<swizzle>},
      {"tile-warps-x", "Warps across", Section::view, "The warps across a block's tile",
       Whole{OWN_MEMBER(S, warps_across), 1, 4}, slides<tiles>},
      {"tile-warps-y", "Warps down", Section::view, "The warps down a block's tile",
       Whole{OWN_MEMBER(S, warps_down), 1, 8}, slides<tiles>},
      {"thread-columns", "A thread's columns", Section::view, "The width of a thread's tile",
       Whole{OWN_MEMBER(S, thread_columns), 1, 8}, slides<tiles>},
      {"thread-rows", "A thread's rows", Section::view, "The height of a thread's tile",
       Whole{OWN_MEMBER(S, thread_rows), 1, 8}, slides<tiles>},
      {"output-tiles", "Tiles to a side", Section::view, "The blocks along each side of the output",
       Whole{OWN_MEMBER(S, side), 1, 32}, slides<order>},
      {"group-rows", "Rows in a group", Section::view,
       "The rows of tiles that the blocks walk down before they move right",
       Whole{OWN_MEMBER(S, group), 1, 32}, slides<order>},
      {"wave", "Blocks at once", Section::view, "The blocks that are taken to run together",
       Whole{OWN_MEMBER(S, wave), 1, 264}, is_about<order>},
      {"stages", "Stages", Section::view, "The tiles that shared memory holds at once",
       Whole{OWN_MEMBER(S, stages), 1, 8}, slides<pipeline>},
      {"copy-cycles", "Cycles of a copy", Section::view, "How long a tile takes to arrive",
       Whole{OWN_MEMBER(S, copy_cycles), 50, 2000}, is_about<pipeline>},
      {"maths-cycles", "Cycles of maths", Section::view, "How long the maths on a tile takes",
       Whole{OWN_MEMBER(S, maths_cycles), 50, 2000}, is_about<pipeline>},
  };
}

Needs tensor_needs(const Scene& scene) {
  const bool kernel = shows_tensors_of_kernel(scene);
  return {.code = kernel, .run = kernel};
}

Traits tensor_traits(const Scene& scene) {
  return {.launch = shows_tensors_of_kernel(scene),
          .mouse = Traits::Mouse::arrays,
          .callouts = Traits::Callouts::on_typed_thread,
          .strip = Section::view};
}

Viewport draw_tensors(Page& page, const Subject& subject) {
  constexpr std::array figures{add_fragments,      add_matrix_move, add_swizzle,
                               add_tile_hierarchy, add_block_order, add_pipeline};
  const TensorCase shown(subject);
  if (shows_tensors_of_kernel(subject.scene) && shown.pass == nullptr) {
    shown.add_excuse(page, "did not run");
  } else {
    figures.at(static_cast<std::size_t>(shown.settings.topic))(page, shown);
  }
  return fixed_viewport(page.remaining());
}

}  // namespace

const View tensor_view{
    .name = "tensor",
    .label = "Tensor",
    .tabs = tensor_tabs,
    .fields = tensor_fields,
    .needs = tensor_needs,
    .traits = tensor_traits,
    .draw = draw_tensors,
};

}  // namespace dim3viz
