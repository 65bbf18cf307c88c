#include "runtime/kernel_faults.h"

#include <fmt/format.h>

#include "runtime/arguments.h"
#include "runtime/code.h"
#include "runtime/context.h"
#include "runtime/host_heap.h"
#include "runtime/launches.h"

namespace dim3viz::runtime {
namespace {

/// A GPU maps memory in pages of this size, so a shorter overrun goes unnoticed there.
constexpr std::uint64_t gpu_page = 2U << 20U;

cudaError_t error_of(const sim::Fault& fault, const Allocation* allocation,
                     const sim::Memory& memory, const KernelWork& work) {
  const Code code = fault.finding.code;
  if (code == Code::assertion)
    return fault.complaint.empty() ? cudaErrorLaunchFailure : cudaErrorAssert;
  if (code == Code::misaligned) return cudaErrorMisalignedAddress;
  if (code != Code::out_of_bounds || !fault.address) return cudaSuccess;
  if (!fault.region)
    return sim::address::Local::holds(*fault.address) ? cudaSuccess : cudaErrorIllegalAddress;
  const sim::Region& region = memory.regions()[*fault.region];
  if (region.space == sim::Space::shared) {
    // It notices only an access outside all of the block's shared memory, and the system's part.
    constexpr std::uint64_t slack = 1024;
    const std::uint64_t whole = work.launch.shared + work.kernel->static_shared;
    const bool leaves = region.shared_offset + fault.reach > whole + slack ||
                        fault.lead > region.shared_offset + slack;
    return leaves ? cudaErrorIllegalAddress : cudaSuccess;
  }
  const std::uint64_t size = allocation != nullptr ? allocation->buffer.bytes : region.size;
  return fault.reach > size + gpu_page || fault.lead > gpu_page ? cudaErrorIllegalAddress
                                                                : cudaSuccess;
}

/// The pointer that lies closest below an address that is in no allocation.
const PointerArgument* stray_argument(const std::vector<PointerArgument>& pointers,
                                      std::uint64_t address) {
  const PointerArgument* best = nullptr;
  for (const PointerArgument& pointer : pointers) {
    if (pointer.allocation == nullptr && address - pointer.address < sim::largest_region &&
        (best == nullptr || pointer.address > best->address))
      best = &pointer;
  }
  return best;
}

void explain_stray(Finding& finding, const sim::Fault& fault,
                   const std::vector<PointerArgument>& pointers) {
  const PointerArgument* pointer = stray_argument(pointers, *fault.address);
  if (host_has(*fault.address, 1) || (pointer != nullptr && host_has(pointer->address, 1))) {
    finding.code = Code::host_pointer;
    finding.cause =
        fmt::format("{} through {} points to the host's memory.",
                    finding.cause.substr(0, finding.cause.rfind(" address 0x")),
                    pointer != nullptr ? pointer->input->name + ", which" : "a pointer that");
    finding.fix =
        pointer != nullptr
            ? "A kernel cannot reach that. Pass the pointer that cudaMalloc gave, after a "
              "cudaMemcpy of the data."
            : "Copying a struct does not copy what its pointers point to. Give each of "
              "those its own cudaMalloc and cudaMemcpy.";
  } else if (pointer != nullptr) {
    finding.cause +=
        fmt::format(" The launch passes {} as {}.",
                    pointer->address == 0 ? "null" : "an unknown address", pointer->input->name);
    finding.fix =
        "Allocate it with cudaMalloc before the launch, and check that the call succeeds.";
  }
}

void explain_allocation(Finding& finding, const sim::Fault& fault, const Allocation& allocation,
                        const std::vector<PointerArgument>& pointers) {
  const recorded::Buffer& buffer = allocation.buffer;
  const auto pointer = std::ranges::find(pointers, &allocation, &PointerArgument::allocation);
  if (pointer != pointers.end() && pointer->input->name != buffer.name &&
      !pointer->input->name.starts_with("param_"))
    finding.cause += fmt::format(" The kernel gets {} as {}.", buffer.name, pointer->input->name);
  const std::uint64_t element = buffer.element.size;
  if (finding.code == Code::out_of_bounds && !allocation.freed && fault.lead == 0 && element > 1 &&
      fault.reach == buffer.bytes * element) {
    finding.fix = fmt::format(
        "It was allocated with {}, which is the number of elements that the kernel "
        "uses. Sizes are in bytes: multiply by sizeof({}).",
        counted(buffer.bytes, "byte"), buffer.element.name);
  }
  std::ranges::copy(history_of(allocation), std::back_inserter(finding.related));
}

}  // namespace

void report_faults(Context& context, const Site& site, const KernelWork& work,
                   const std::vector<sim::Fault>& faults, const Trace& trace) {
  const std::vector<PointerArgument> pointers = pointer_arguments(context, work);
  const auto spoil = [&](cudaError_t error) {
    if (context.fault == cudaSuccess) context.fault = error;
  };
  std::set<std::tuple<Code, std::string, unsigned, std::string>> told;
  for (const sim::Fault& fault : faults) {
    Allocation* allocation = fault.region ? context.allocations.of_region(*fault.region) : nullptr;
    Finding finding = placed_finding(fault, work.kernel->program());
    // CUB lets the threads past the end of a tile work on whatever is there, and drops their
    // results.
    if (finding.code == Code::uninitialised && finding.line == 0 && allocation == nullptr) continue;
    finding.related.push_back(related(site.place, "the launch"));
    if (fault.address && !fault.region && !sim::address::Local::holds(*fault.address))
      explain_stray(finding, fault, pointers);
    if (allocation != nullptr) explain_allocation(finding, fault, *allocation, pointers);
    std::erase_if(finding.related, [](const Finding::Related& place) { return place.line == 0; });
    // A library's kernel has no line of the user's but its launch.
    if (finding.line == 0) {
      finding.file = site.place.file;
      finding.line = site.place.line;
    }
    // Each buffer has its own finding, but those that one line allocates share it, as do a line's
    // reads and writes.
    const std::string buffer = allocation != nullptr ? short_name(allocation->made.place) : "";
    if (told.emplace(finding.code, finding.file, finding.line, buffer).second)
      context.log.report(std::move(finding), buffer);
    context.complaints += fault.complaint;
    // Bytes that a refused store has left unset are no second mistake.
    if (allocation != nullptr && fault.address) allocation->set.reset();
    spoil(error_of(fault, allocation, context.device.memory, work));
  }
  if (trace.cooperative && !work.cooperative) {
    context.log.report(
        {Severity::error, Code::cooperative_launch,
         fmt::format("At {}, {} synchronises its whole grid, but its launch is not cooperative.",
                     short_name(site.place), brief_name(*work.kernel)),
         "Launch it with cudaLaunchCooperativeKernel.", site.place.file, site.place.line});
    spoil(cudaErrorLaunchFailure);
  }
  // On a GPU it would hang or be killed, so its results must not pass for whole ones.
  if (!trace.complete && !trace.cancelled) spoil(cudaErrorLaunchFailure);
}

}  // namespace dim3viz::runtime
