#pragma once

#include <map>
#include <mutex>
#include <string_view>
#include <unordered_map>

#include "capture/log_format.h"
#include "inject/cupti.h"

namespace dim3viz::injected {

/// Turns CUPTI's records into this process's log. Any thread may use it. What cannot be written is
/// lost, and the log then has no end.
class LogWriter {
 public:
  LogWriter(const Cupti& cupti, const std::string& folder);

  void take_buffer(std::uint8_t* buffer, std::size_t size);
  void write(const captured::Entry& entry, std::string_view text = "");

 private:
  void take_record(const CUpti_Activity& record);
  void take_call(const CUpti_ActivityAPI& call);
  void take_kernel(const CUpti_ActivityKernel4& kernel);
  void take_wait(const CUpti_ActivitySynchronization& wait);
  template <class Copy>
  void take_copy(const Copy& copy);

  void add(captured::Entry entry, std::string_view text = "");
  void add_span(captured::Entry entry, const std::string& name);
  void write_added();

  const Cupti& cupti_;
  std::string path_;
  std::mutex mutex_;
  std::string added_;
  std::unordered_map<std::string, std::uint32_t> names_;
  std::uint64_t spans_ = 0;
  std::map<captured::Entry::Kind, std::uint64_t> left_out_;
  bool has_failed_ = false;
};

}  // namespace dim3viz::injected
