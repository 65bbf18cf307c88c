#include "subject/comparison.h"

namespace dim3viz {

std::shared_ptr<const Comparison> compare_runs(const ComparisonQuestion& question,
                                               Progress& progress) {
  RunQuestion same = question.own;
  same.code = question.other;
  return std::make_shared<const Comparison>(Comparison{.with_original = question.reference.empty(),
                                                       .own = run_kernels(question.own, progress),
                                                       .other = run_kernels(same, progress)});
}

}  // namespace dim3viz
