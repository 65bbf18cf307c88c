// The calls that launch kernels, and what the real runtime refuses of them.

#include <fmt/format.h>

#include <cstring>

#include "launch/check.h"
#include "launch/occupancy.h"
#include "runtime/capture.h"
#include "runtime/code.h"
#include "runtime/context.h"
#include "runtime/launches.h"
#include "runtime/sites.h"
#include "runtime/streams.h"

using namespace dim3viz;
using namespace dim3viz::runtime;

namespace {

/// What `<<<...>>>` has stated, until its arguments have been worked out.
struct StatedLaunch {
  dim3 grid, block;
  std::size_t shared = 0;
  cudaStream_t stream = nullptr;
  Site site;
};

/// They are never destroyed, since a program's own destructors may still launch kernels.
std::vector<StatedLaunch>& stated_launches() {
  thread_local auto& stack = *new std::vector<StatedLaunch>;
  return stack;
}

std::optional<Finding> shared_refusal(const KernelCode& kernel, const Arch& arch,
                                      std::size_t dynamic) {
  const unsigned fixed = kernel.static_shared;
  const unsigned limit = kernel.most_dynamic_shared.value_or(
      arch.shared_per_block() - std::min(fixed, arch.shared_per_block()));
  if (dynamic <= limit) return std::nullopt;
  const std::string asked = fmt::format(
      "The launch asks for {} of dynamic shared memory{}", counted(dynamic, "byte"),
      fixed == 0 ? "" : fmt::format(", on top of the {} that the kernel declares", grouped(fixed)));
  if (Count{dynamic} + fixed > arch.shared_with_opt_in()) {
    return Finding{Severity::error, Code::shared_memory,
                   fmt::format("{}, but {} allows at most {}.", asked, arch.label(),
                               grouped(arch.shared_with_opt_in())),
                   "Use smaller tiles."};
  }
  return Finding{
      Severity::error, Code::shared_opt_in,
      fmt::format("{}, but the kernel's limit is {}.", asked, grouped(Count{limit} + fixed)),
      fmt::format("Opt in first: cudaFuncSetAttribute({}, "
                  "cudaFuncAttributeMaxDynamicSharedMemorySize, {}).",
                  brief_name(kernel), dynamic)};
}

std::optional<Finding> residency_refusal(const KernelWork& work, const GpuModel& gpu) {
  Launch whole = work.launch;
  whole.shared += work.kernel->static_shared;
  const auto fit = occupancy(whole, gpu.arch);
  if (!fit || whole.blocks() <= Count{fit->blocks_per_sm} * gpu.sms) return std::nullopt;
  return Finding{
      Severity::error, Code::cooperative_launch,
      fmt::format("A cooperative launch has {}, but at most {} can be resident: {} on each of the "
                  "GPU's {} SMs.",
                  counted(whole.blocks(), "block"), grouped(Count{fit->blocks_per_sm} * gpu.sms),
                  fit->blocks_per_sm, gpu.sms),
      "Use fewer blocks, with a grid-stride loop."};
}

std::optional<Finding> portability_refusal(const KernelWork& work) {
  const Count blocks = product(work.kernel->program().kernels.at(0).cluster_in(work.launch));
  if (blocks <= work.kernel->largest_cluster()) return std::nullopt;
  return Finding{
      Severity::error, Code::cluster_size,
      fmt::format("A cluster has {}, but only 8 are portable.", counted(blocks, "block")),
      fmt::format("Opt in first: cudaFuncSetAttribute({}, "
                  "cudaFuncAttributeNonPortableClusterSizeAllowed, 1).",
                  brief_name(*work.kernel))};
}

/// The gravest first.
std::vector<Finding> launch_findings(const Context& context, const KernelWork& work,
                                     std::size_t shared) {
  const Arch& arch = context.gpu.arch;
  Launch shape = work.launch;
  shape.shared = 0;
  std::vector<Finding> findings = check(shape, arch, std::nullopt);
  const auto refuse = [&](const std::optional<Finding>& finding) {
    if (finding) findings.insert(findings.begin(), *finding);
  };
  const auto is_legal_so_far = [&] {
    return findings.empty() || findings.front().severity != Severity::error;
  };
  refuse(shared_refusal(*work.kernel, arch, shared));
  if (is_legal_so_far()) refuse(sim::misfit(work.kernel->program().kernels.at(0), shape, arch));
  if (is_legal_so_far()) refuse(portability_refusal(work));
  if (is_legal_so_far() && work.cooperative) refuse(residency_refusal(work, context.gpu));
  // A library chooses its own launches, and one thread alone is no mistake.
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.code == Code::partial_warp &&
           (!context.site.direct || shape.threads() < warp_size);
  });
  return findings;
}

cudaError_t launch_at(Site site, const void* function, dim3 grid, dim3 block, void** arguments,
                      std::size_t shared, cudaStream_t stream, bool cooperative = false) {
  return answer_at(std::move(site), [&](Context& context) {
    try {
      submit(context, stream,
             {context.site,
              make_launch(context, function, grid, block, arguments, shared, {cooperative})});
    } catch (const Failure&) {
      spoil_capture(context, stream);
      throw;
    }
  });
}

}  // namespace

LaunchTraits runtime::traits_of(const cudaLaunchConfig_t& configuration) {
  LaunchTraits traits;
  for (const cudaLaunchAttribute& attribute :
       std::span(configuration.attrs, configuration.numAttrs))
    traits.add(attribute.id, attribute.val);
  return traits;
}

KernelWork runtime::make_launch(Context& context, const void* function, dim3 grid, dim3 block,
                                void** arguments, std::size_t shared, LaunchTraits traits) {
  KernelCode& kernel = kernel_of(context, function);
  const sim::Kernel& layout = kernel.program().kernels.at(0);
  KernelWork work{&kernel,
                  {.grid = {grid.x, grid.y, grid.z},
                   .block = {block.x, block.y, block.z},
                   .shared = static_cast<unsigned>(std::min<std::size_t>(shared, UINT32_MAX)),
                   .regs = kernel.registers,
                   .opt_in = kernel.most_dynamic_shared.has_value(),
                   .cluster = traits.cluster != Dim3(1) ? traits.cluster : max(kernel.cluster, 1U)},
                  std::vector<std::byte>(layout.parameter_bytes),
                  traits.cooperative};
  if (product(work.launch.block) > UINT32_MAX) {
    throw Failure{cudaErrorInvalidValue,
                  fmt::format("its block has {} threads.", grouped(product(work.launch.block))),
                  "Check that the block's sizes are set, and are not negative."};
  }
  for (std::size_t i = 0; i < layout.parameters.size(); ++i) {
    const sim::Span span = layout.parameters[i];
    std::memcpy(&work.parameters[span.offset],
                (&target_of(arguments, "for the kernel's arguments"))[i], span.size);
  }

  const std::vector<Finding> findings = launch_findings(context, work, shared);
  for (Finding finding : findings) {
    finding.file = context.site.place.file;
    finding.line = context.site.place.line;
    context.log.report(std::move(finding));
  }
  if (findings.empty() || findings.front().severity != Severity::error) return work;
  const Code code = findings.front().code;
  throw Failure{.error = code == Code::registers            ? cudaErrorLaunchOutOfResources
                         : code == Code::cluster_size       ? cudaErrorInvalidClusterSize
                         : code == Code::cooperative_launch ? cudaErrorCooperativeLaunchTooLarge
                                                            : cudaErrorInvalidValue,
                .cause = fmt::format("a GPU refuses it ({}), so {} does not run.", name_of(code),
                                     brief_name(kernel)),
                .fix =
                    "Correct the launch. A refused launch is silent unless cudaGetLastError() is "
                    "checked after it.",
                .event = launch_event(context, context.site, work)};
}

// NOLINTBEGIN(bugprone-reserved-identifier): nvcc calls these for `<<<...>>>`.
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared,
                                     cudaStream_t stream) {
  // By the time of the launch itself, the stack also holds the line where the kernel is defined.
  stated_launches().push_back({grid, block, shared, stream, current_site("")});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared, void* stream) {
  if (stated_launches().empty()) return cudaErrorMissingConfiguration;
  const StatedLaunch& stated = stated_launches().back();
  *grid = stated.grid;
  *block = stated.block;
  *shared = stated.shared;
  *static_cast<cudaStream_t*>(stream) = stated.stream;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                               std::size_t shared, cudaStream_t stream) {
  if (stated_launches().empty()) return cudaErrorMissingConfiguration;
  Site site = std::move(stated_launches().back().site);
  stated_launches().pop_back();
  return launch_at(std::move(site), kernel, grid, block, arguments, shared, stream);
}
}
// NOLINTEND(bugprone-reserved-identifier)

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared, cudaStream_t stream) {
  return launch_at(current_site(__func__), function, grid, block, arguments, shared, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, std::size_t shared, cudaStream_t stream) {
  return launch_at(current_site(__func__), function, grid, block, arguments, shared, stream, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* function,
                                void** arguments) {
  return answer(__func__, [&](Context& context) {
    const cudaLaunchConfig_t& stated = target_of(configuration, "for the configuration");
    submit(context, stated.stream,
           {context.site, make_launch(context, function, stated.gridDim, stated.blockDim, arguments,
                                      stated.dynamicSmemBytes, traits_of(stated))});
  });
}
