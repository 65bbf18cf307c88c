// The child's side of a `LiveRun`. The process ends after this, which releases all that it holds.

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <iostream>
#include <nlohmann/json.hpp>

#include "gpu/owners.h"
#include "on_gpu/live_child.h"
#include "sim/memory.h"

namespace dim3viz {
namespace {

class LiveServer {
 public:
  using Json = nlohmann::json;

  explicit LiveServer(std::filesystem::path folder)
      : folder_(std::move(folder)), job_(Json::parse(read("job"))), code_(read("code")) {
    check_cuda(cudaSetDevice(job_.at("device")), "cudaSetDevice");
    cudaIpcMemHandle_t handle{};
    read("memory").copy(handle.reserved, sizeof handle.reserved);
    check_cuda(cudaIpcOpenMemHandle(&memory_, handle, cudaIpcMemLazyEnablePeerAccess),
               "cudaIpcOpenMemHandle");
    check_cuda(
        cudaLibraryLoadData(&library_, code_.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "cudaLibraryLoadData");
    for (const Json& variable : job_.at("variables")) add_variable(variable);
    for (const Json& launch : job_.at("launches")) add_kernel(launch);
    check_cuda(cudaEventCreate(start_.out()), "cudaEventCreate");
    check_cuda(cudaEventCreate(end_.out()), "cudaEventCreate");
  }

  /// Returns its milliseconds.
  float step(const Json& request) {
    for (const auto& [place, bytes] : variables_) {
      if (request.at("first").get<bool>())
        check_cuda(cudaMemcpy(place, bytes.data(), bytes.size(), cudaMemcpyHostToDevice),
                   "cudaMemcpy");
    }
    // All that takes the host any time comes before the clock starts.
    std::vector<std::array<unsigned, 7>> shapes = request.at("launches");
    for (std::size_t i = 0; i < kernels_.size(); ++i)
      prepare(kernels_[i], job_.at("launches").at(i), request.at("offsets"), shapes.at(i)[6]);
    cudaEventRecord(start_.get());
    for (std::size_t i = 0; i < kernels_.size(); ++i) {
      const auto [x, y, z, block_x, block_y, block_z, shared] = shapes[i];
      check_cuda(cudaLaunchKernel(kernels_[i].handle, {x, y, z}, {block_x, block_y, block_z},
                                  kernels_[i].arguments.data(), shared, nullptr),
                 "the launch");
    }
    cudaEventRecord(end_.get());
    check_cuda(cudaDeviceSynchronize(), "the kernel");
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, start_.get(), end_.get()),
               "cudaEventElapsedTime");
    return milliseconds;
  }

 private:
  struct Kernel {
    cudaKernel_t handle = nullptr;
    int most_shared = 0;
    std::vector<std::string> parameters;
    std::vector<void*> arguments;
  };

  std::string read(const std::string& name) const {
    return read_whole_file(folder_ / name, sim::largest_region);
  }

  void add_variable(const Json& variable) {
    auto& [place, bytes] = variables_.emplace_back();
    std::size_t size = 0;
    check_cuda(cudaLibraryGetGlobal(&place, &size, library_,
                                    variable.at("symbol").get<std::string>().c_str()),
               "cudaLibraryGetGlobal");
    bytes = variable.contains("file") ? read(variable.at("file")) : std::string(size, '\0');
    if (!variable.contains("file"))
      check_cuda(cudaMemcpy(bytes.data(), place, size, cudaMemcpyDeviceToHost), "cudaMemcpy");
  }

  void add_kernel(const Json& launch) {
    Kernel& kernel = kernels_.emplace_back();
    check_cuda(cudaLibraryGetKernel(&kernel.handle, library_,
                                    launch.at("kernel").get<std::string>().c_str()),
               "cudaLibraryGetKernel");
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, kernel.handle), "cudaFuncGetAttributes");
    kernel.most_shared = attributes.maxDynamicSharedSizeBytes;
    for (const Json& file : launch.at("parameters")) kernel.parameters.push_back(read(file));
  }

  void prepare(Kernel& kernel, const Json& launch, const Json& offsets, unsigned shared) const {
    if (std::cmp_greater(shared, kernel.most_shared)) {
      kernel.most_shared = static_cast<int>(shared);
      check_cuda(cudaFuncSetAttribute(kernel.handle, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      kernel.most_shared),
                 "cudaFuncSetAttribute");
    }
    for (const Json& pointer : launch.at("pointers")) {
      const std::uint64_t address =
          reinterpret_cast<std::uintptr_t>(memory_) +
          offsets.at(pointer.at("array").get<std::size_t>()).get<std::uint64_t>() +
          pointer.at("start").get<std::uint64_t>();
      std::memcpy(&kernel.parameters.at(pointer.at("parameter")).at(pointer.at("offset")), &address,
                  sizeof address);
    }
    kernel.arguments.clear();
    for (std::string& parameter : kernel.parameters) kernel.arguments.push_back(parameter.data());
  }

  std::filesystem::path folder_;
  Json job_;
  std::string code_;
  void* memory_ = nullptr;
  cudaLibrary_t library_ = nullptr;
  std::vector<std::pair<void*, std::string>> variables_;  ///< With their first contents.
  std::vector<Kernel> kernels_;
  Event start_, end_;
};

}  // namespace

void serve_live_run(const std::filesystem::path& folder) {
  using Json = nlohmann::json;
  // A kernel may print, so the answers get a descriptor of their own.
  std::FILE* answers = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const auto reply = [&](const Json& answer) {
    fmt::print(answers, "{}\n", answer.dump(-1, ' ', false, Json::error_handler_t::replace));
    std::fflush(answers);
  };
  try {
    LiveServer server(folder);
    reply(Json::object());
    for (std::string line; std::getline(std::cin, line); alarm(0)) {
      // If the parent is gone, nobody else would end an endless kernel.
      alarm(static_cast<unsigned>(2 * longest_live_step.count()));
      reply({{"milliseconds", server.step(Json::parse(line))}});
    }
  } catch (const std::exception& error) {
    reply({{"error", error.what()}});
  }
}

}  // namespace dim3viz
