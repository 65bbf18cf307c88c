// The process ends straight after this, and that releases all that it holds on the GPU.

#include <cstring>
#include <nlohmann/json.hpp>

#include "base/child.h"
#include "gpu/devices.h"
#include "gpu/owners.h"
#include "on_gpu/gpu_image.h"
#include "on_gpu/gpu_run.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

struct DeviceBuffer {
  fs::path file;
  std::string bytes;
  void* address = nullptr;
  std::optional<GpuImage> image;

  void allocate(const Json& entry) {
    if (!entry.contains("image"))
      return check_cuda(cudaMalloc(&address, bytes.size()), "cudaMalloc");
    // A parameter takes the handle as it would an address.
    const std::uint64_t handle = image.emplace(entry.at("image")).handle();
    std::memcpy(static_cast<void*>(&address), &handle, sizeof handle);
  }
  void upload() {
    if (image) return image->copy(bytes, cudaMemcpyHostToDevice);
    check_cuda(cudaMemcpy(address, bytes.data(), bytes.size(), cudaMemcpyHostToDevice),
               "cudaMemcpy");
  }
  void download() {
    if (image) return image->copy(bytes, cudaMemcpyDeviceToHost);
    check_cuda(cudaMemcpy(bytes.data(), address, bytes.size(), cudaMemcpyDeviceToHost),
               "cudaMemcpy");
  }
};

class Job {
 public:
  explicit Job(const fs::path& folder)
      : folder_(folder), job_(Json::parse(read("job"))), text_(read("code")) {
    check_cuda(
        cudaLibraryLoadData(&library_, text_.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "cudaLibraryLoadData");
    check_cuda(
        cudaLibraryGetKernel(&kernel_, library_, job_.at("kernel").get<std::string>().c_str()),
        "cudaLibraryGetKernel");
    for (const Json& file : job_.at("parameters")) parameters_.push_back(read(file));
    for (const Json& entry : job_.at("buffers")) buffers_.push_back(place(entry));
    for (const Json& entry : job_.at("pointers")) aim(entry);
  }

  Json run() {
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, kernel_), "cudaFuncGetAttributes");
    if (job_.at("shared") > attributes.maxDynamicSharedSizeBytes)
      check_cuda(cudaFuncSetAttribute(kernel_, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      job_.at("shared")),
                 "cudaFuncSetAttribute");
    Json result{{"registers", attributes.numRegs}};
    // The first launch also wakes the GPU up.
    for (int turn = 0; turn < 2; ++turn) {
      for (DeviceBuffer& buffer : buffers_) buffer.upload();
      float milliseconds = 0;
      if (const cudaError_t status = launch(milliseconds); status != cudaSuccess) {
        result["error"] = cudaGetErrorString(status);
        return result;
      }
      result["milliseconds"] = milliseconds;
    }
    for (DeviceBuffer& buffer : buffers_) {
      buffer.download();
      write_whole_file(buffer.file, std::as_bytes(std::span(buffer.bytes)));
    }
    return result;
  }

 private:
  std::string read(const std::string& name) const {
    return read_whole_file(folder_ / name, sim::largest_region);
  }

  DeviceBuffer place(const Json& entry) {
    DeviceBuffer buffer{folder_ / entry.at("file").get<std::string>(), read(entry.at("file"))};
    if (entry.contains("symbol")) {
      check_cuda(cudaLibraryGetGlobal(&buffer.address, nullptr, library_,
                                      entry.at("symbol").get<std::string>().c_str()),
                 "cudaLibraryGetGlobal");
      // Its initial value may hold addresses, which only the GPU knows.
      if (!entry.at("given")) buffer.download();
    } else {
      buffer.allocate(entry);
    }
    return buffer;
  }

  void aim(const Json& pointer) {
    const std::uintptr_t address =
        reinterpret_cast<std::uintptr_t>(buffers_.at(pointer.at("buffer")).address) +
        pointer.at("start").get<std::uintptr_t>();
    std::memcpy(&parameters_.at(pointer.at("parameter")).at(pointer.at("offset")), &address,
                sizeof address);
  }

  cudaError_t launch(float& milliseconds) {
    const auto triple = [&](const char* key) {
      return dim3(job_[key][0], job_[key][1], job_[key][2]);
    };
    const dim3 grid = triple("grid"), block = triple("block");
    const std::size_t shared = job_.at("shared");
    std::vector<void*> arguments;
    arguments.reserve(parameters_.size());
    for (std::string& parameter : parameters_) arguments.push_back(parameter.data());
    Owner<cudaEvent_t, cudaEventDestroy> start, end;
    check_cuda(cudaEventCreate(start.out()), "cudaEventCreate");
    check_cuda(cudaEventCreate(end.out()), "cudaEventCreate");
    cudaEventRecord(start.get());
    cudaError_t status =
        job_.at("cooperative").get<bool>()
            ? cudaLaunchCooperativeKernel(kernel_, grid, block, arguments.data(), shared, nullptr)
            : cudaLaunchKernel(kernel_, grid, block, arguments.data(), shared, nullptr);
    cudaEventRecord(end.get());
    if (status == cudaSuccess) status = cudaDeviceSynchronize();
    return status == cudaSuccess ? cudaEventElapsedTime(&milliseconds, start.get(), end.get())
                                 : status;
  }

  fs::path folder_;
  Json job_;
  std::string text_;
  cudaLibrary_t library_ = nullptr;
  cudaKernel_t kernel_ = nullptr;
  std::vector<std::string> parameters_;
  std::vector<DeviceBuffer> buffers_;
};

}  // namespace

void serve_gpu_run(const fs::path& folder) {
  const std::string device = list_devices().front().name;
  Json result = Job(folder).run();
  result["device"] = device;
  const std::string text = result.dump();
  write_whole_file(folder / "result", std::as_bytes(std::span(text)));
}

}  // namespace dim3viz
