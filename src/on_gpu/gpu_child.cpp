// The process ends straight after this, and that releases all that it holds on the GPU.

#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/child.h"
#include "gpu/devices.h"
#include "gpu/owners.h"
#include "on_gpu/gpu_image.h"
#include "on_gpu/gpu_run.h"
#include "on_gpu/job_files.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// A buffer, a variable or an image.
class DeviceBuffer {
 public:
  DeviceBuffer(const Json& entry, cudaLibrary_t library) : size_(entry.at("size")) {
    if (entry.contains("symbol")) {
      check_cuda(cudaLibraryGetGlobal(&address_, nullptr, library,
                                      entry.at("symbol").get<std::string>().c_str()),
                 "cudaLibraryGetGlobal");
      // Its initial value may hold addresses, which only the GPU knows.
      initial_ = download();
    } else if (entry.contains("image")) {
      image_.emplace(entry.at("image"));
    } else {
      check_cuda(cudaMalloc(&address_, size_), "cudaMalloc");
    }
  }

  /// What a parameter holds: its address, or an image's handle.
  std::uint64_t handle() const {
    return image_ ? image_->handle() : reinterpret_cast<std::uintptr_t>(address_);
  }

  void reset() const {
    if (initial_) upload(*initial_);
  }

  void upload(std::string bytes) const {
    if (image_) return image_->copy(bytes, cudaMemcpyHostToDevice);
    check_cuda(cudaMemcpy(address_, bytes.data(), size_, cudaMemcpyHostToDevice), "cudaMemcpy");
  }

  std::string download() const {
    std::string bytes(size_, '\0');
    if (image_) {
      image_->copy(bytes, cudaMemcpyDeviceToHost);
    } else {
      check_cuda(cudaMemcpy(bytes.data(), address_, size_, cudaMemcpyDeviceToHost), "cudaMemcpy");
    }
    return bytes;
  }

 private:
  std::size_t size_;
  void* address_ = nullptr;
  std::optional<GpuImage> image_;
  std::optional<std::string> initial_;
};

cudaError_t time_launch(cudaKernel_t kernel, const Json& launch,
                        std::vector<std::string> parameters, float& milliseconds) {
  const auto triple = [&](const char* key) {
    return dim3(launch[key][0], launch[key][1], launch[key][2]);
  };
  const dim3 cluster = triple("cluster");
  std::array<cudaLaunchAttribute, 2> attributes{
      {{.id = cudaLaunchAttributeCooperative}, {.id = cudaLaunchAttributeClusterDimension}}};
  attributes[0].val.cooperative = launch.at("cooperative").get<bool>() ? 1 : 0;
  attributes[1].val.clusterDim = {cluster.x, cluster.y, cluster.z};
  const cudaLaunchConfig_t configuration{
      triple("grid"), triple("block"),   launch.at("shared"),
      nullptr,        attributes.data(), cluster.x * cluster.y * cluster.z > 1 ? 2U : 1U};
  std::vector<void*> arguments;
  arguments.reserve(parameters.size());
  for (std::string& parameter : parameters) arguments.push_back(parameter.data());

  Owner<cudaEvent_t, cudaEventDestroy> start, end;
  check_cuda(cudaEventCreate(start.out()), "cudaEventCreate");
  check_cuda(cudaEventCreate(end.out()), "cudaEventCreate");
  cudaEventRecord(start.get());
  cudaError_t status = cudaLaunchKernelExC(&configuration, kernel, arguments.data());
  cudaEventRecord(end.get());
  if (status == cudaSuccess) status = cudaDeviceSynchronize();
  return status == cudaSuccess ? cudaEventElapsedTime(&milliseconds, start.get(), end.get())
                               : status;
}

class GpuJob {
 public:
  explicit GpuJob(fs::path folder)
      : folder_(std::move(folder)), launches_(Json::parse(read("job"))), code_(read("code")) {
    check_cuda(
        cudaLibraryLoadData(&library_, code_.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "cudaLibraryLoadData");
    for (const Json& launch : launches_) {
      for (const Json& entry : launch.at("buffers"))
        buffers_.try_emplace(entry.at("region"), entry, library_);
    }
  }

  /// The first round gives the outputs and wakes the GPU up, and the second gives the times.
  void run() const {
    for (const bool first_round : {true, false}) {
      for (const auto& [region, buffer] : buffers_) buffer.reset();
      for (std::size_t i = 0; i < launches_.size(); ++i) {
        if (!run(i, first_round)) return;
      }
    }
  }

 private:
  std::string read(const std::string& name) const {
    return read_whole_file(folder_ / name, sim::largest_region);
  }

  void write(const std::string& name, std::string_view bytes) const {
    write_whole_file(folder_ / name, std::as_bytes(std::span(bytes)));
  }

  std::vector<std::string> parameters_of(const Json& launch) const {
    std::vector<std::string> parameters;
    for (const Json& file : launch.at("parameters")) parameters.push_back(read(file));
    for (const Json& pointer : launch.at("pointers")) {
      const std::uint64_t address =
          buffers_.at(pointer.at("region")).handle() + pointer.at("start").get<std::uint64_t>();
      std::memcpy(&parameters.at(pointer.at("parameter")).at(pointer.at("offset")), &address,
                  sizeof address);
    }
    return parameters;
  }

  /// Returns whether the launch succeeded.
  bool run(std::size_t number, bool saves_outputs) const {
    const Json& launch = launches_[number];
    cudaKernel_t kernel = nullptr;
    check_cuda(
        cudaLibraryGetKernel(&kernel, library_, launch.at("kernel").get<std::string>().c_str()),
        "cudaLibraryGetKernel");
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, kernel), "cudaFuncGetAttributes");
    if (launch.at("shared") > attributes.maxDynamicSharedSizeBytes)
      check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      launch.at("shared")),
                 "cudaFuncSetAttribute");

    std::set<unsigned> outputs;
    for (const Json& entry : launch.at("buffers")) {
      outputs.insert(entry.at("region").get<unsigned>());
      if (entry.contains("file")) buffers_.at(entry.at("region")).upload(read(entry.at("file")));
    }
    for (const auto& [region, buffer] : buffers_) {
      if (number + 1 == launches_.size()) outputs.insert(region);
    }

    float milliseconds = 0;
    const cudaError_t status = time_launch(kernel, launch, parameters_of(launch), milliseconds);
    Json result{{"device", device_},
                {"registers", attributes.numRegs},
                {"milliseconds", milliseconds},
                {"regions", outputs}};
    if (status != cudaSuccess) {
      result["error"] = cudaGetErrorString(status);
    } else if (saves_outputs) {
      for (const unsigned region : outputs)
        write(output_file(number, region), buffers_.at(region).download());
    }
    write(result_file(number), result.dump());
    return status == cudaSuccess;
  }

  std::string device_ = list_devices().front().name;
  fs::path folder_;
  Json launches_;
  std::string code_;
  cudaLibrary_t library_ = nullptr;
  std::map<unsigned, DeviceBuffer> buffers_;
};

}  // namespace

void serve_gpu_run(const fs::path& folder) { GpuJob(folder).run(); }

}  // namespace dim3viz
