#include "subject/verdict.h"

#include "compile/written_launch.h"

namespace dim3viz {

std::vector<KernelFinding> findings_of(const KernelPass& pass, const Compiled& source,
                                       std::span<const Finding> more) {
  std::vector<KernelFinding> all;
  const WrittenLaunch* written =
      pass.launch_origin == Origin::read ? launch_of(source, *pass.kernel) : nullptr;
  for (const auto* faults : {&pass.trace.faults, &pass.remarks}) {
    for (const sim::Fault& fault : *faults) {
      Finding finding = placed_finding(fault, *pass.program);
      if (written != nullptr)
        finding.related.push_back({written->file, written->line, "the launch"});
      all.push_back({std::move(finding), &fault});
    }
  }
  for (Finding finding : pass.trace.launch_findings) {
    if (finding.line == 0 && written != nullptr) {
      finding.file = written->file;
      finding.line = written->line;
    }
    all.push_back({std::move(finding)});
  }
  for (const Finding& finding : source.findings) all.push_back({finding});
  for (const Finding& finding : more) all.push_back({finding});
  std::ranges::stable_sort(all, {},
                           [](const KernelFinding& each) { return each.finding.severity; });
  return all;
}

std::vector<Finding> findings_of(const KernelRun& run, std::span<const Finding> more) {
  std::vector<Finding> all;
  std::set<std::string> said;
  for (const KernelPass& pass : run.passes) {
    for (KernelFinding& each : findings_of(pass, run.question.code->compiled, more)) {
      if (said.insert(each.finding.message()).second) all.push_back(std::move(each.finding));
    }
  }
  std::ranges::stable_sort(all, {}, &Finding::severity);
  return all;
}

bool needs_a_size(const KernelPass& pass) {
  return std::ranges::any_of(pass.trace.faults, [](const sim::Fault& fault) {
    return fault.finding.code == Code::past_the_data;
  });
}

}  // namespace dim3viz
