#include "views/tensor/tensor_view.h"

#include <fmt/format.h>

#include "views/parts/captions.h"

namespace dim3viz {

const std::vector<Mma>& usual_products() {
  using enum Factor;
  static const std::vector<Mma> all{
      {16, 8, 16, f16}, {16, 8, 8, f16},  {16, 8, 16, bf16},       {16, 8, 8, bf16},
      {16, 8, 8, tf32}, {16, 8, 4, tf32}, {8, 8, 4, f64, f64, 64}, {16, 8, 8, f64, f64, 64},
      {8, 8, 16, s8},   {16, 8, 16, s8},  {16, 8, 32, s8},         {16, 8, 32, e4m3},
      {16, 8, 64, s4},  {64, 16, 16, f16}};
  return all;
}

TensorCase::TensorCase(const Subject& subject)
    : subject(subject), settings(tensor_of(subject.scene)) {
  if (!shows_tensors_of_kernel(subject.scene) || !subject.run || subject.run->records.empty())
    return;
  pass = &subject.run->passes.front();
  record = &subject.run->records.front();
}

void TensorCase::add_heading(Page& page, const std::string& title, const std::string& summary,
                             const std::string& small_print) const {
  dim3viz::add_heading(page, title, summary, small_print);
  if (pass == nullptr) return;
  if (!subject.findings.empty() && subject.findings.front().severity == Severity::error)
    add_banner(page, subject.findings);
  if (subject.drawn != Subject::Drawn::as_asked)
    add_remark(page, "Shown: " + launch_title(subject));
}

void TensorCase::add_excuse(Page& page, const std::string& lack) const {
  const bool by_line = settings.line != 0 && settings.topic <= TensorTopic::swizzle;
  dim3viz::add_excuse(page, subject.scene.kernel.call.name,
                      fmt::format("{} {}. Choose another {}, or draw this from the sliders.",
                                  by_line ? fmt::format("Line {}", settings.line) : "This kernel",
                                  lack, by_line ? "line" : "topic"));
  if (!subject.findings.empty() && subject.findings.front().severity == Severity::error)
    add_banner(page, subject.findings);
}

}  // namespace dim3viz
