#include "inject/log_writer.h"

#include <unistd.h>

#include <chrono>
#include <cstdio>

namespace dim3viz::injected {
namespace {

using captured::Entry;

/// Each kind of record is read as an old version of it, which all later ones start with.
template <class Record>
const Record& record_as(const CUpti_Activity& record) {
  return reinterpret_cast<const Record&>(record);
}

template <class Record>
Entry work_entry(Entry::Kind kind, const Record& record) {
  return {.kind = kind,
          .start_time = static_cast<std::int64_t>(record.start),
          .end_time = static_cast<std::int64_t>(record.end),
          .device_number = record.deviceId,
          .correlation = record.correlationId,
          .track = record.streamId};
}

std::array<std::uint32_t, 3> extents(std::int32_t x, std::int32_t y, std::int32_t z) {
  return {static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y),
          static_cast<std::uint32_t>(z)};
}

}  // namespace

LogWriter::LogWriter(const Cupti& cupti, const std::string& folder)
    : cupti_(cupti),
      path_(folder + "/" +
            std::to_string(std::chrono::system_clock::now().time_since_epoch().count()) + "-" +
            std::to_string(getpid())) {
  write_added();
}

void LogWriter::take_buffer(std::uint8_t* buffer, std::size_t size) {
  const std::lock_guard lock(mutex_);
  for (CUpti_Activity* record = nullptr;
       size > 0 && cupti_.next_record(buffer, size, &record) == CUPTI_SUCCESS;)
    take_record(*record);
  if (std::size_t count = 0;
      cupti_.dropped_records(nullptr, 0, &count) == CUPTI_SUCCESS && count > 0)
    add({.kind = Entry::dropped, .amount = count});
  for (const auto& [kind, count] : left_out_)
    add({.kind = Entry::left_out, .about = kind, .amount = count});
  left_out_.clear();
  write_added();
}

void LogWriter::write(const Entry& entry, std::string_view text) {
  const std::lock_guard lock(mutex_);
  add(entry, text);
  write_added();
}

void LogWriter::take_record(const CUpti_Activity& record) {
  switch (record.kind) {
    case CUPTI_ACTIVITY_KIND_RUNTIME:
    case CUPTI_ACTIVITY_KIND_DRIVER:
      return take_call(record_as<CUpti_ActivityAPI>(record));
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      return take_kernel(record_as<CUpti_ActivityKernel4>(record));
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return take_copy(record_as<CUpti_ActivityMemcpy3>(record));
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return take_copy(record_as<CUpti_ActivityMemcpyPtoP3>(record));
    case CUPTI_ACTIVITY_KIND_MEMSET: {
      const auto& set = record_as<CUpti_ActivityMemset2>(record);
      Entry entry = work_entry(Entry::memset, set);
      entry.amount = set.bytes;
      return add_span(entry, "Memset");
    }
    case CUPTI_ACTIVITY_KIND_SYNCHRONIZATION:
      return take_wait(record_as<CUpti_ActivitySynchronization>(record));
    case CUPTI_ACTIVITY_KIND_CUDA_EVENT: {
      const auto& event = record_as<CUpti_ActivityCudaEvent>(record);
      if (spans_ >= captured::most_spans) return;
      return add({.kind = Entry::event_record,
                  .correlation = event.correlationId,
                  .event = event.eventId,
                  .track = event.streamId});
    }
    case CUPTI_ACTIVITY_KIND_CONTEXT:
      return add({.kind = Entry::default_stream,
                  .track = record_as<CUpti_ActivityContext>(record).nullStreamId});
    case CUPTI_ACTIVITY_KIND_DEVICE: {
      const auto& device = record_as<CUpti_ActivityDevice3>(record);
      if (device.isCudaVisible == 0) return;
      return add({.kind = Entry::device,
                  .device_number = device.id,
                  .capability = static_cast<std::uint16_t>(10 * device.computeCapabilityMajor +
                                                           device.computeCapabilityMinor),
                  .sms = static_cast<std::uint16_t>(device.numMultiprocessors)},
                 device.name == nullptr ? "" : device.name);
    }
    default:
      return;
  }
}

void LogWriter::take_call(const CUpti_ActivityAPI& call) {
  add_span({.kind = Entry::call,
            .start_time = static_cast<std::int64_t>(call.start),
            .end_time = static_cast<std::int64_t>(call.end),
            .correlation = call.correlationId,
            .track = call.threadId},
           cupti_.call_name(call.kind == CUPTI_ACTIVITY_KIND_RUNTIME ? CUPTI_CB_DOMAIN_RUNTIME_API
                                                                     : CUPTI_CB_DOMAIN_DRIVER_API,
                            call.cbid));
}

void LogWriter::take_kernel(const CUpti_ActivityKernel4& kernel) {
  Entry entry = work_entry(Entry::kernel, kernel);
  entry.grid = extents(kernel.gridX, kernel.gridY, kernel.gridZ);
  entry.block = extents(kernel.blockX, kernel.blockY, kernel.blockZ);
  entry.shared = static_cast<std::uint32_t>(kernel.staticSharedMemory + kernel.dynamicSharedMemory);
  entry.registers = kernel.registersPerThread;
  add_span(entry, kernel.name == nullptr ? "" : kernel.name);
}

template <class Copy>
void LogWriter::take_copy(const Copy& copy) {
  const auto is = [&](auto... kinds) { return ((copy.copyKind == kinds) || ...); };
  Entry entry = work_entry(Entry::copy, copy);
  entry.amount = copy.bytes;
  entry.from_host = is(CUPTI_ACTIVITY_MEMCPY_KIND_HTOD, CUPTI_ACTIVITY_MEMCPY_KIND_HTOA,
                       CUPTI_ACTIVITY_MEMCPY_KIND_HTOH);
  entry.to_host = is(CUPTI_ACTIVITY_MEMCPY_KIND_DTOH, CUPTI_ACTIVITY_MEMCPY_KIND_ATOH,
                     CUPTI_ACTIVITY_MEMCPY_KIND_HTOH);
  entry.pageable = copy.srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ||
                   copy.dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
  add_span(entry, std::string("Memcpy ") + (entry.from_host ? "H" : "D") + "to" +
                      (entry.to_host ? "H" : "D"));
}

void LogWriter::take_wait(const CUpti_ActivitySynchronization& wait) {
  Entry entry{.correlation = wait.correlationId, .event = wait.cudaEventId, .track = wait.streamId};
  if (wait.type == CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_WAIT_EVENT)
    entry.kind = Entry::stream_awaits_event;
  if (wait.type == CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_EVENT_SYNCHRONIZE)
    entry.kind = Entry::call_awaits_event;
  if (wait.type == CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_SYNCHRONIZE)
    entry.kind = Entry::call_awaits_stream;
  if (entry.kind != Entry::end && spans_ < captured::most_spans) add(entry);
}

void LogWriter::add(Entry entry, std::string_view text) {
  entry.text_size = static_cast<std::uint32_t>(text.size());
  added_.append(reinterpret_cast<const char*>(&entry), sizeof entry).append(text);
}

void LogWriter::add_span(Entry entry, const std::string& name) {
  if (++spans_ > captured::most_spans) {
    ++left_out_[entry.kind];
    return;
  }
  const auto [place, fresh] = names_.try_emplace(name, names_.size());
  if (fresh) add({.kind = Entry::name}, name);
  entry.name_number = place->second;
  add(entry);
}

/// The file is not kept open, since a program may close files that it does not know.
void LogWriter::write_added() {
  if (std::FILE* file = has_failed_ ? nullptr : std::fopen(path_.c_str(), "abe")) {
    const bool is_whole = std::fwrite(added_.data(), 1, added_.size(), file) == added_.size();
    has_failed_ = std::fclose(file) != 0 || !is_whole;
  } else {
    has_failed_ = true;
  }
  added_.clear();
}

}  // namespace dim3viz::injected
