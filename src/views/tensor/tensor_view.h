#pragma once

// The tensor view: the layouts that fast matrix products depend on.

#include "launch/mma.h"
#include "subject/kernel_run.h"
#include "subject/subject.h"
#include "views/parts/page.h"
#include "views/tensor/tensor_settings.h"

namespace dim3viz {

extern const View tensor_view;

/// The instructions that the sliders offer.
const std::vector<Mma>& usual_products();

/// What a figure is drawn from: a kernel's first launch, or else the sliders.
struct TensorCase {
  explicit TensorCase(const Subject& subject);

  const Subject& subject;
  const TensorSettings& settings;
  const KernelPass* pass = nullptr;
  const PassRecord* record = nullptr;

  /// Of a line of the kernel's program.
  unsigned number_of(unsigned line) const { return pass->program->lines[line].number; }
  bool is_chosen(unsigned line) const {
    return settings.line == 0 || settings.line == number_of(line);
  }

  /// A kernel's error is shown under it.
  void add_heading(Page& page, const std::string& title, const std::string& summary,
                   const std::string& small_print = "") const;

  /// `lack` is what the kernel does not do, as in "has no mma".
  void add_excuse(Page& page, const std::string& lack) const;
};

void add_fragments(Page& page, const TensorCase& shown);
void add_matrix_move(Page& page, const TensorCase& shown);
void add_swizzle(Page& page, const TensorCase& shown);
void add_tile_hierarchy(Page& page, const TensorCase& shown);
void add_block_order(Page& page, const TensorCase& shown);
void add_pipeline(Page& page, const TensorCase& shown);

}  // namespace dim3viz
