#include "profile/pytorch.h"

#include <fmt/format.h>

#include <utility>

#include "base/numbers.h"
#include "base/text.h"
#include "profile/activity_builder.h"
#include "profile/trace_events.h"

namespace dim3viz {
namespace profiled {
namespace {

using timed::Span;

constexpr unsigned most_trace_gibibytes = 2;
constexpr std::size_t most_trace_spans = 8'000'000;

/// CUPTI gives this number to the default stream of a process's first GPU.
constexpr std::uint64_t first_default_stream = 7;

/// Older versions have the names with capitals.
std::optional<Span::Kind> kind_of_category(std::string_view category) {
  static const std::map<std::string_view, Span::Kind> kinds{
      {"cpu_op", Span::range},      {"Operator", Span::range},    {"user_annotation", Span::range},
      {"cuda_runtime", Span::call}, {"Runtime", Span::call},      {"cuda_driver", Span::call},
      {"xpu_runtime", Span::call},  {"xpu_driver", Span::call},   {"mtia_runtime", Span::call},
      {"kernel", Span::kernel},     {"Kernel", Span::kernel},     {"gpu_memcpy", Span::copy},
      {"Memcpy", Span::copy},       {"gpu_memset", Span::memset}, {"Memset", Span::memset}};
  const auto found = kinds.find(category);
  return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

bool has_part(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// From a name such as "Memcpy HtoD (Pageable -> Device)". Intel's have "H2D", and M for pageable.
void describe_copy(std::string_view name, Span& span) {
  const auto is_host = [](char side) { return side == 'H' || side == 'M'; };
  const std::vector<std::string> parts = words(name);
  const std::string way = parts.size() > 1 ? parts[1] : "DtoD";
  using enum timed::Direction;
  if (is_host(way.front())) {
    span.direction = is_host(way.back()) ? within_host : to_device;
  } else {
    span.direction = is_host(way.back()) ? to_host : within_device;
  }
  span.pageable = has_part(name, "Pageable");
}

template <class T>
T in_range_or_zero(std::optional<std::int64_t> value) {
  return value && std::in_range<T>(*value) ? static_cast<T>(*value) : 0;
}

Dim3 extents_of(const std::vector<std::int64_t>& values) {
  if (values.size() != 3) return Dim3(0);
  return {in_range_or_zero<unsigned>(values[0]), in_range_or_zero<unsigned>(values[1]),
          in_range_or_zero<unsigned>(values[2])};
}

class TraceReader {
 public:
  void take(const TraceItem& item) {
    if (item.is_device) return take_device(item);
    ++events_;
    if (item.phase != "X") return;
    if (item.category == "cuda_sync") return take_wait(item);
    if (item.category.starts_with("xpu_")) vendor_ = "an Intel GPU (XPU)";
    if (item.category.starts_with("mtia_")) vendor_ = "Meta's MTIA";
    is_pytorchs_ |= item.category == "Trace" || item.category == "python_function";
    if (const auto kind = kind_of_category(item.category)) {
      take_span(item, *kind, in_range_or_zero<std::uint32_t>(item[TraceItem::operation]));
    } else if (item.process == "CPU functions") {
      // The first profiler wrote what an operator did on the GPU right after that operator.
      take_span(item, Span::range, ++old_operations_);
    } else if (item.process == "CUDA functions") {
      take_span(item, Span::kernel, old_operations_);
    }
  }

  Recording finish(Progress& progress) {
    if (!is_pytorchs_ && events_ > 0) {
      throw std::invalid_argument(
          "it is a trace, but none of its events is from PyTorch's profiler. Record another "
          "program with `dim3viz capture`.");
    }
    if (vendor_.empty()) {
      for (auto& [number, facts] : devices_) builder_.describe_device(number, std::move(facts));
      builder_.mark_default_stream(0, first_default_stream);
    }
    Recording recording = builder_.finish(Activity::Origin::pytorch, progress);
    recording.counts.launches += untimed_.launches;
    recording.counts.copies += untimed_.copies;
    recording.counts.memsets += untimed_.memsets;
    add_notes(recording);
    return recording;
  }

 private:
  void take_device(const TraceItem& item) {
    if (has_part(item.name, "AMD") || has_part(item.name, "Radeon") ||
        has_part(item.name, "Instinct"))
      vendor_ = "an AMD GPU (ROCm)";
    if (has_part(item.name, "Intel")) vendor_ = "an Intel GPU (XPU)";
    devices_[in_range_or_zero<std::uint16_t>(item[TraceItem::id])] = {
        item.name,
        10 * in_range_or_zero<std::uint8_t>(item[TraceItem::major]) +
            in_range_or_zero<std::uint8_t>(item[TraceItem::minor]),
        in_range_or_zero<unsigned>(item[TraceItem::sms])};
  }

  static Correlation correlation_in(const TraceItem& item, TraceItem::Number number) {
    return correlation_of(
        0, static_cast<std::uint32_t>(in_range_or_zero<std::uint64_t>(item[number])));
  }

  void take_wait(const TraceItem& item) {
    const Correlation call = correlation_in(item, TraceItem::correlation),
                      record = correlation_in(item, TraceItem::awaited_record);
    const auto stream = in_range_or_zero<std::uint64_t>(item[TraceItem::stream]),
               awaited = in_range_or_zero<std::uint64_t>(item[TraceItem::awaited_stream]);
    if (item.name == "Stream Sync") builder_.add({call, std::nullopt, stream, call});
    if (record == 0) return;
    if (item.name == "Event Sync") builder_.add({call, std::nullopt, awaited, record});
    if (item.name == "Stream Wait Event") builder_.add({call, stream, awaited, record});
  }

  std::uint32_t track_of(const TraceItem& item, const Span& span) {
    // Some versions write a thread's number with a sign in one event, and without in another.
    const auto number = static_cast<std::uint64_t>(std::abs(item[TraceItem::tid].value_or(0)));
    if (span.on_host()) {
      const std::string process =
          item[TraceItem::pid] ? std::to_string(*item[TraceItem::pid]) : item.process;
      const std::uint32_t index = processes_.try_emplace(process, processes_.size()).first->second;
      if (item[TraceItem::tid]) return builder_.thread(index, number);
      return builder_.thread(index,
                             threads_.try_emplace(item.thread, threads_.size()).first->second);
    }
    if (item.process == "CUDA functions")
      return builder_.stream(0, in_range_or_zero<std::uint16_t>(item[TraceItem::tid]), 0);
    const auto& device = item[item[TraceItem::device] ? TraceItem::device : TraceItem::pid];
    return builder_.stream(0, in_range_or_zero<std::uint16_t>(device),
                           item[TraceItem::stream]
                               ? in_range_or_zero<std::uint64_t>(item[TraceItem::stream])
                               : number);
  }

  void take_span(const TraceItem& item, Span::Kind kind, std::uint32_t operation) {
    is_pytorchs_ = true;
    const auto &start = item[TraceItem::start], &duration = item[TraceItem::duration];
    if (!start || !duration || *duration < 0 || (*start == 0 && *duration == 0)) {
      count_spans(kind, 1, untimed_);
      return;
    }
    if (builder_.size() == most_trace_spans) {
      throw std::invalid_argument(
          fmt::format("the trace has over {} operators, calls and launches. Profile fewer steps.",
                      grouped(most_trace_spans)));
    }
    if (kind == Span::call && item.name.starts_with("hip")) vendor_ = "an AMD GPU (ROCm)";
    if (kind == Span::range && item.name.starts_with("aten::") &&
        (has_part(item.name, "mps_") || item.name.ends_with("_mps")))
      vendor_ = "an Apple GPU (MPS)";
    has_old_timings_ |= item.process == "CUDA functions";

    Span span{.name = builder_.name(item.name), .kind = kind};
    span.track = track_of(item, span);
    if (kind == Span::copy || kind == Span::memset)
      span.bytes = in_range_or_zero<std::uint64_t>(item[TraceItem::bytes]);
    if (kind == Span::copy) describe_copy(item.name, span);
    if (kind == Span::kernel) {
      span.shape =
          builder_.shape({.grid = extents_of(item.grid),
                          .block = extents_of(item.block),
                          .shared = in_range_or_zero<unsigned>(item[TraceItem::shared]),
                          .regs = in_range_or_zero<std::uint8_t>(item[TraceItem::registers])});
    }
    builder_.add(span, {*start, *start + *duration}, correlation_in(item, TraceItem::correlation),
                 operation);
  }

  void add_notes(Recording& recording) const {
    Activity& activity = *recording.measured;
    const auto [launches, copies, memsets] = recording.counts;
    const bool has_work = launches + copies + memsets > 0;
    if (!vendor_.empty()) {
      // Their blocks and registers are not those of NVIDIA's GPUs.
      activity.shapes.clear();
      for (Span& span : activity.spans) span.shape = timed::none;
      activity.notes.push_back(
          fmt::format("The trace is from {}, not from an NVIDIA GPU. {}", vendor_,
                      has_work ? "Its times are shown, but not its grids and blocks."
                               : "It has no GPU events that dim3viz can show."));
    } else if (!has_work) {
      activity.notes.emplace_back(
          "The trace has no GPU events. Put the model on an NVIDIA GPU, and give the profiler "
          "ProfilerActivity.CUDA. It does not record Apple's GPUs (MPS).");
    }
    if (has_old_timings_) {
      activity.notes.emplace_back(
          "The trace is from the old autograd profiler, which times whole operators and not their "
          "kernels, so some time counts twice. Use torch.profiler to see the kernels.");
    }
    if (const auto untimed = untimed_.launches + untimed_.copies + untimed_.memsets; untimed > 0) {
      activity.notes.push_back(
          fmt::format("The trace has no times for {} on the GPU. They are counted, but not shown.",
                      counted(untimed, "event")));
    }
  }

  ActivityBuilder builder_;
  std::map<unsigned, DeviceFacts> devices_;
  std::map<std::string, std::uint32_t> processes_, threads_;
  std::string vendor_;  ///< Empty for NVIDIA.
  recorded::Counts untimed_;
  std::uint64_t events_ = 0;
  std::uint32_t old_operations_ = 0;
  bool is_pytorchs_ = false, has_old_timings_ = false;
};

}  // namespace
}  // namespace profiled

bool is_pytorch_trace(const std::filesystem::path& path) {
  const std::string name = folded(path.filename().string());
  return name.ends_with(".json.gz") || name.ends_with(".pt.trace.json") ||
         profiled::starts_as_trace(path);
}

Recording load_pytorch_trace(const std::filesystem::path& path, Progress& progress) try {
  profiled::TraceText text(path);
  text.require_at_most(profiled::most_trace_gibibytes, progress);
  profiled::TraceReader reader;
  read_trace_items(text, [&](const profiled::TraceItem& item) { reader.take(item); }, progress);
  return reader.finish(progress);
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(fmt::format("Cannot open {}: {}", path.string(), error.what()));
}

}  // namespace dim3viz
