// Stands in for a CUDA program, the driver and CUPTI. It reports a little work on two streams, but
// only to a forced flush, and then ends as its argument says.

#include <cupti_activity.h>
#include <cupti_version.h>
#include <dlfcn.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <vector>

namespace {

constexpr std::size_t record_bytes = 512;
constexpr std::uint64_t fake_epoch = 1'700'000'000'000'000'000;

CUpti_BuffersCallbackRequestFunc request_buffer = nullptr;
CUpti_BuffersCallbackCompleteFunc complete_buffer = nullptr;
std::vector<std::uint8_t> pending_records;

template <class Record>
void report(const Record& record) {
  pending_records.resize(pending_records.size() + record_bytes);
  std::memcpy(&pending_records[pending_records.size() - record_bytes], &record, sizeof record);
}

void report_call(CUpti_CallbackId id, unsigned correlation, unsigned start, unsigned end) {
  report(CUpti_ActivityAPI{.kind = CUPTI_ACTIVITY_KIND_RUNTIME,
                           .cbid = id,
                           .start = fake_epoch + start,
                           .end = fake_epoch + end,
                           .threadId = 42,
                           .correlationId = correlation});
}

void report_work(bool finishes) {
  report(CUpti_ActivityDevice5{.kind = CUPTI_ACTIVITY_KIND_DEVICE,
                               .numMultiprocessors = 40,
                               .computeCapabilityMajor = 7,
                               .computeCapabilityMinor = 5,
                               .name = "Tesla T4",
                               .isCudaVisible = 1});
  report(CUpti_ActivityContext2{.kind = CUPTI_ACTIVITY_KIND_CONTEXT, .nullStreamId = 7});
  report_call(1, 1, 0, 4000);
  report(CUpti_ActivityMemcpy5{.kind = CUPTI_ACTIVITY_KIND_MEMCPY,
                               .copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_HTOD,
                               .srcKind = CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE,
                               .bytes = 4096,
                               .start = fake_epoch + 3000,
                               .end = fake_epoch + 9000,
                               .streamId = 13,
                               .correlationId = 1});
  report(CUpti_ActivityCudaEvent{
      .kind = CUPTI_ACTIVITY_KIND_CUDA_EVENT, .correlationId = 2, .streamId = 13, .eventId = 5});
  report(
      CUpti_ActivitySynchronization{.kind = CUPTI_ACTIVITY_KIND_SYNCHRONIZATION,
                                    .type = CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_WAIT_EVENT,
                                    .correlationId = 3,
                                    .streamId = 7,
                                    .cudaEventId = 5});
  report_call(2, 4, 5000, 7000);
  // This wait only goes into a graph, so the later memset does not wait for the copy.
  report_call(3, 5, 7000, 7100);
  report(
      CUpti_ActivitySynchronization{.kind = CUPTI_ACTIVITY_KIND_SYNCHRONIZATION,
                                    .type = CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_WAIT_EVENT,
                                    .correlationId = 6,
                                    .streamId = 7,
                                    .cudaEventId = 5});
  report(CUpti_ActivityMemset4{.kind = CUPTI_ACTIVITY_KIND_MEMSET,
                               .bytes = 16,
                               .start = fake_epoch + 13'000,
                               .end = fake_epoch + 14'000,
                               .streamId = 7,
                               .correlationId = 7});
  report(CUpti_ActivityKernel9{.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                               .registersPerThread = 24,
                               .start = fake_epoch + 10'000,
                               .end = finishes ? fake_epoch + 12'500 : 0,
                               .streamId = 7,
                               .gridX = 4,
                               .gridY = 2,
                               .gridZ = 1,
                               .blockX = 256,
                               .blockY = 1,
                               .blockZ = 1,
                               .staticSharedMemory = 100,
                               .dynamicSharedMemory = 28,
                               .correlationId = 4,
                               .name = "_Z5saxpyPf"});
}

}  // namespace

CUptiResult cuptiGetVersion(std::uint32_t* version) {
  *version = CUPTI_API_VERSION;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult /*result*/, const char** text) {
  *text = "CUPTI_ERROR_NOT_INITIALIZED";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain /*domain*/, std::uint32_t id,
                                 const char** name) {
  constexpr const char* names[] = {"", "cudaMemcpyAsync_v3020", "cudaLaunchKernel_ptsz_v7000",
                                   "cudaStreamBeginCapture_v10000"};
  *name = names[id];
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSetThreadIdType(CUpti_ActivityThreadIdType /*type*/) { return CUPTI_SUCCESS; }

CUptiResult cuptiActivityEnable(CUpti_ActivityKind /*kind*/) {
  return std::getenv("FAKE_OLD_DRIVER") == nullptr ? CUPTI_SUCCESS : CUPTI_ERROR_NOT_INITIALIZED;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  request_buffer = request;
  complete_buffer = complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext /*context*/, std::uint32_t /*stream*/,
                                              std::size_t* count) {
  *count = 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t size,
                                       CUpti_Activity** record) {
  auto* next =
      *record == nullptr ? buffer : reinterpret_cast<std::uint8_t*>(*record) + record_bytes;
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return next < buffer + size ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

CUptiResult cuptiActivityFlushAll(std::uint32_t flag) {
  if (flag != CUPTI_ACTIVITY_FLAG_FLUSH_FORCED || pending_records.empty()) return CUPTI_SUCCESS;
  std::uint8_t* buffer = nullptr;
  std::size_t size = 0, most_records = 0;
  request_buffer(&buffer, &size, &most_records);
  std::memcpy(buffer, pending_records.data(), pending_records.size());
  complete_buffer(nullptr, 0, buffer, size, pending_records.size());
  pending_records.clear();
  return CUPTI_SUCCESS;
}

int main(int argc, char** argv) {
  const std::string_view ending = argc > 1 ? argv[1] : "0";
  void* library = dlopen(std::getenv("CUDA_INJECTION64_PATH"), RTLD_NOW);
  reinterpret_cast<int (*)()>(dlsym(library, "InitializeInjection"))();
  if (ending != "idle") report_work(ending != "early");
  std::puts("The program's own output.");
  std::fflush(stdout);
  if (ending == "crash") std::raise(SIGSEGV);
  if (ending == "interrupt" && kill(getppid(), SIGINT) == 0) sleep(60);
  return ending == "fail" ? 7 : 0;
}
