#include "on_gpu/live_run.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace dim3viz {
namespace {

/// As `cudaMalloc` aligns.
constexpr std::size_t slot_alignment = 512;

bool is_variable(const Iteration::Array& array) {
  return array.buffer.input.kind == ptx::Input::variable;
}

}  // namespace

LiveRun::LiveRun(Device device, const std::string& code, const Iteration& iteration,
                 std::filesystem::path program, Progress& progress)
    : device_(std::move(device)), iteration_(&iteration), program_(std::move(program)) {
  use_device(device_);
  write_whole_file(folder_.path() / "code", std::as_bytes(std::span(code)));
  Iteration::Cursor cursor(iteration, progress);
  cursor.go_to({});
  upload(cursor.device().memory);
  write_job(cursor.device().memory);
}

void LiveRun::upload(const sim::Memory& memory) {
  const std::vector<Iteration::Array>& arrays = iteration_->arrays();
  std::size_t total = 0;
  for (const Iteration::Array& array : arrays) {
    const std::size_t size = is_variable(array) ? 0 : memory.bytes(array.buffer.region).size();
    slots_.push_back({total, size});
    total += round_up(size, slot_alignment);
  }
  memory_ = allocate(total);
  for (unsigned i = 0; i < arrays.size(); ++i) {
    Slot& slot = slots_[i];
    if (slot.size == 0) continue;
    std::byte* const place = static_cast<std::byte*>(memory_.get()) + slot.offset;
    check_cuda(cudaMemcpy(place, memory.bytes(arrays[i].buffer.region).data(), slot.size,
                          cudaMemcpyHostToDevice),
               "cudaMemcpy");
    if (arrays[i].buffer.input.read_only && !arrays[i].written && slot_of(i, 2) == i) continue;
    slot.first = allocate(slot.size);
    check_cuda(cudaMemcpy(slot.first.get(), place, slot.size, cudaMemcpyDeviceToDevice),
               "cudaMemcpy");
  }
  check_cuda(cudaStreamSynchronize(nullptr), "copying the buffers");
}

void LiveRun::write_job(const sim::Memory& memory) const {
  using Json = nlohmann::json;
  const auto send = [&](const std::string& name, std::span<const std::byte> bytes) {
    write_whole_file(folder_.path() / name, bytes);
    return name;
  };
  cudaIpcMemHandle_t handle{};
  check_cuda(cudaIpcGetMemHandle(&handle, memory_.get()), "cudaIpcGetMemHandle");
  send("memory", std::as_bytes(std::span(&handle, 1)));
  Json job{{"device", device_.ordinal}, {"variables", Json::array()}, {"launches", Json::array()}};
  const std::vector<Iteration::Array>& arrays = iteration_->arrays();
  const auto passes = iteration_->launches();
  const sim::Module& module = *passes.front().module;
  for (const Iteration::Array& array : arrays) {
    // One that nobody has set keeps its initial value, which may hold addresses of the GPU's.
    const bool is_set = std::ranges::any_of(passes, [&](const KernelPass& pass) {
      return std::ranges::any_of(pass.arguments, [&](const Argument& argument) {
        return argument.input.name == array.buffer.input.name && !argument.value.empty();
      });
    });
    if (!is_variable(array)) continue;
    Json& entry = job["variables"].emplace_back(
        Json{{"symbol", module.code().variables[array.buffer.input.index].name}});
    if (is_set)
      entry["file"] =
          send(fmt::format("variable-{}", array.buffer.region), memory.bytes(array.buffer.region));
  }
  for (unsigned i = 0; i < passes.size(); ++i) {
    const DeviceState& shell = iteration_->shell(i);
    Json launch{{"kernel", passes[i].kernel->symbol},
                {"parameters", Json::array()},
                {"pointers", Json::array()}};
    for (const auto [offset, size] : passes[i].program->kernels.at(0).parameters) {
      launch["parameters"].push_back(send(fmt::format("parameter-{}-{}", i, offset),
                                          std::span(shell.parameters).subspan(offset, size)));
    }
    for (const auto& [input, region, start] : shell.pointers) {
      const auto array =
          std::ranges::find(arrays, region, [](const auto& each) { return each.buffer.region; });
      launch["pointers"].push_back({{"parameter", input.index},
                                    {"offset", input.offset},
                                    {"array", array - arrays.begin()},
                                    {"start", start}});
    }
    job["launches"].push_back(launch);
  }
  const std::string text = job.dump();
  send("job", std::as_bytes(std::span(text)));
}

/// Here the pointers rotate, rather than the contents.
unsigned LiveRun::slot_of(unsigned array, unsigned step) const {
  for (const Iteration::Ring& ring : iteration_->rings()) {
    if (const auto at = std::ranges::find(ring, array); at != ring.end())
      return ring[(static_cast<std::size_t>(at - ring.begin()) + std::max(step, 1U) - 1) %
                  ring.size()];
  }
  return array;
}

const std::byte* LiveRun::place_of(unsigned array) const {
  return static_cast<const std::byte*>(memory_.get()) + slots_[slot_of(array, steps_)].offset;
}

void LiveRun::rewind() {
  check_cuda(cudaSetDevice(device_.ordinal), "cudaSetDevice");
  for (const Slot& slot : slots_) {
    if (slot.first.get() == nullptr) continue;
    check_cuda(cudaMemcpy(static_cast<std::byte*>(memory_.get()) + slot.offset, slot.first.get(),
                          slot.size, cudaMemcpyDeviceToDevice),
               "cudaMemcpy");
  }
  check_cuda(cudaStreamSynchronize(nullptr), "copying the buffers");
  steps_ = 0;
}

double LiveRun::step(const std::vector<Launch>& launches, Progress& progress) try {
  if (!child_) child_.emplace(program_, folder_.path(), progress);
  LiveRequest request{.is_first = steps_ == 0, .launches = launches};
  for (unsigned array = 0; array < slots_.size(); ++array)
    request.offsets.push_back(slots_[slot_of(array, steps_ + 1)].offset);
  const double milliseconds = child_->ask(request, progress);
  ++steps_;
  return milliseconds;
} catch (const std::runtime_error&) {
  child_.reset();
  rewind();
  throw;
}

sim::Device LiveRun::download(Progress& progress) const {
  check_cuda(cudaSetDevice(device_.ordinal), "cudaSetDevice");
  sim::Device device;
  {
    Iteration::Cursor cursor(*iteration_, progress);
    cursor.go_to({});
    device = cursor.device().copy();
  }
  for (unsigned array = 0; array < slots_.size(); ++array) {
    if (slots_[array].first.get() == nullptr) continue;
    progress.check();
    check_cuda(cudaMemcpy(device.memory.bytes(iteration_->arrays()[array].buffer.region).data(),
                          place_of(array), slots_[array].size, cudaMemcpyDeviceToHost),
               "cudaMemcpy");
  }
  return device;
}

}  // namespace dim3viz
