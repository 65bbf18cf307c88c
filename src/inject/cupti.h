#pragma once

// CUPTI, as a library that is found while the program runs.

#include <cupti_activity.h>

#include <string>

namespace dim3viz::injected {

struct Cupti {
  decltype(&cuptiGetCallbackName) callback_name = nullptr;
  decltype(&cuptiActivityGetNextRecord) next_record = nullptr;
  decltype(&cuptiActivityGetNumDroppedRecords) dropped_records = nullptr;
  decltype(&cuptiActivityFlushAll) flush = nullptr;
  decltype(&cuptiActivityRegisterCallbacks) register_callbacks = nullptr;
  decltype(&cuptiActivityEnable) enable = nullptr;
  decltype(&cuptiActivityEnableAndDump) dump = nullptr;  ///< It may be missing.

  /// Without its version and its suffix for per-thread streams. Empty if there is no such call.
  std::string call_name(CUpti_CallbackDomain domain, CUpti_CallbackId id) const;
};

/// Fills `cupti`, and has it report to the two functions. The program's own CUPTI is preferred.
/// Returns what went wrong, or nothing.
std::string start_cupti(Cupti& cupti, CUpti_BuffersCallbackRequestFunc give_buffer,
                        CUpti_BuffersCallbackCompleteFunc take_buffer);

}  // namespace dim3viz::injected
