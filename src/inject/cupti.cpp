#include "inject/cupti.h"

#include <cupti_version.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "capture/log_format.h"

namespace dim3viz::injected {
namespace {

/// From CUDA 12.0 to the end of CUDA 13, records grow only at their ends, which we do not read.
constexpr std::uint32_t oldest_cupti = 18, first_unknown_cupti = 140000;

/// Each call that is recorded costs the program time, and PyTorch makes a dozen calls such as
/// `cudaGetDevice` for each launch. These parts of names leave the calls that work or wait.
constexpr auto parts_of_wanted_calls = std::to_array<std::string_view>(
    {"Launch", "Memcpy", "Memset", "Synchronize", "WaitEvent", "EventRecord", "Malloc", "Alloc",
     "Free", "HostRegister", "HostUnregister", "Prefetch", "GraphInstantiate", "BeginCapture",
     "EndCapture", "DeviceReset"});

/// Some have these parts too, but only set something up.
constexpr auto parts_of_unwanted_calls =
    std::to_array<std::string_view>({"Node", "MemGet", "Retain", "Attribute"});

template <class Function>
bool find_function(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  return function != nullptr;
}

template <std::size_t Size>
bool has_any(std::string_view name, const std::array<std::string_view, Size>& parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

/// Older versions of CUPTI can only record all calls.
void enable_calls(void* library, const Cupti& cupti, const char* chooser,
                  CUpti_CallbackDomain domain, CUpti_ActivityKind kind) {
  constexpr CUpti_CallbackId most_calls = 2000;
  CUptiResult (*choose)(CUpti_CallbackId, std::uint8_t) = nullptr;
  if (!find_function(library, chooser, choose)) {
    cupti.enable(kind);
    return;
  }
  for (CUpti_CallbackId id = 1; id < most_calls; ++id) {
    const std::string name = cupti.call_name(domain, id);
    if (has_any(name, parts_of_wanted_calls) && !has_any(name, parts_of_unwanted_calls))
      choose(id, 1);
  }
}

void enable_details(void* library, const Cupti& cupti, std::uint32_t version) {
  for (const auto kind : {CUPTI_ACTIVITY_KIND_DEVICE, CUPTI_ACTIVITY_KIND_CONTEXT,
                          CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2,
                          CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_SYNCHRONIZATION})
    cupti.enable(kind);
  // Those of CUDA 12.8 and 12.9 also time each event on the GPU, which disturbs its streams.
  if (version < 26 || version >= 130000) cupti.enable(CUPTI_ACTIVITY_KIND_CUDA_EVENT);
  enable_calls(library, cupti, "cuptiActivityEnableRuntimeApi", CUPTI_CB_DOMAIN_RUNTIME_API,
               CUPTI_ACTIVITY_KIND_RUNTIME);
  enable_calls(library, cupti, "cuptiActivityEnableDriverApi", CUPTI_CB_DOMAIN_DRIVER_API,
               CUPTI_ACTIVITY_KIND_DRIVER);
}

/// Returns why this library will not do, or nothing.
std::string start_library(void* library, Cupti& cupti, CUpti_BuffersCallbackRequestFunc give_buffer,
                          CUpti_BuffersCallbackCompleteFunc take_buffer) {
  decltype(&cuptiGetVersion) get_version = nullptr;
  decltype(&cuptiGetResultString) describe = nullptr;
  decltype(&cuptiSetThreadIdType) set_thread_ids = nullptr;
  std::uint32_t version = 0;
  if (!find_function(library, "cuptiGetVersion", get_version) ||
      get_version(&version) != CUPTI_SUCCESS || version < oldest_cupti ||
      version >= first_unknown_cupti || !find_function(library, "cuptiGetResultString", describe) ||
      !find_function(library, "cuptiSetThreadIdType", set_thread_ids) ||
      !find_function(library, "cuptiGetCallbackName", cupti.callback_name) ||
      !find_function(library, "cuptiActivityGetNextRecord", cupti.next_record) ||
      !find_function(library, "cuptiActivityGetNumDroppedRecords", cupti.dropped_records) ||
      !find_function(library, "cuptiActivityFlushAll", cupti.flush) ||
      !find_function(library, "cuptiActivityRegisterCallbacks", cupti.register_callbacks) ||
      !find_function(library, "cuptiActivityEnable", cupti.enable))
    return "it is not the CUPTI of CUDA 12 or 13";

  find_function(library, "cuptiActivityEnableAndDump", cupti.dump);
  // Our buffers are cleared already, so the program's threads need not clear them.
  if (decltype(&cuptiActivitySetAttribute) set = nullptr;
      find_function(library, "cuptiActivitySetAttribute", set)) {
    std::uint8_t yes = 1;
    std::size_t size = sizeof yes;
    set(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, &size, &yes);
  }
  set_thread_ids(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM);
  CUptiResult result = cupti.register_callbacks(give_buffer, take_buffer);
  if (result == CUPTI_SUCCESS) result = cupti.enable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  if (result != CUPTI_SUCCESS) {
    const char* text = "an unknown error";
    describe(result, &text);
    return text;
  }
  enable_details(library, cupti, version);
  return "";
}

struct CuptiFile {
  std::string name;
  bool only_if_loaded = false;
};

std::vector<CuptiFile> cupti_files() {
  if (const char* chosen = std::getenv(captured::cupti_variable); chosen != nullptr && *chosen != 0)
    return {{chosen}};
  std::vector<CuptiFile> files{{"libcupti.so.13", true}, {"libcupti.so.12", true}};
  const char* listed = std::getenv(captured::libraries_variable);
  std::string_view rest = listed == nullptr ? "" : listed;
  for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos;
       rest.remove_prefix(end + 1))
    files.push_back({std::string(rest.substr(0, end))});
  return files;
}

}  // namespace

std::string Cupti::call_name(CUpti_CallbackDomain domain, CUpti_CallbackId id) const {
  const char* text = nullptr;
  if (callback_name(domain, id, &text) != CUPTI_SUCCESS || text == nullptr) return "";
  const std::string_view name = text;
  return std::string(name.substr(0, name.find('_', name.find_first_not_of('_'))));
}

std::string start_cupti(Cupti& cupti, CUpti_BuffersCallbackRequestFunc give_buffer,
                        CUpti_BuffersCallbackCompleteFunc take_buffer) {
  std::string failure;
  for (const auto& [name, only_if_loaded] : cupti_files()) {
    void* library = dlopen(name.c_str(), RTLD_LAZY | (only_if_loaded ? RTLD_NOLOAD : 0));
    if (library == nullptr) continue;
    const std::string reason = start_library(library, cupti, give_buffer, take_buffer);
    if (reason.empty()) return "";
    if (failure.empty())
      failure.append("CUPTI did not start (").append(name).append(": ").append(reason).append(").");
  }
  return (failure.empty() ? "CUPTI, NVIDIA's library for profilers, was not found." : failure) +
         " End any other profiler, or set " + captured::cupti_variable +
         " to the libcupti.so of a CUDA toolkit that suits your driver.";
}

}  // namespace dim3viz::injected
