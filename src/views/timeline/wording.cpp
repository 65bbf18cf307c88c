#include "views/timeline/wording.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "base/text.h"
#include "launch/notation.h"
#include "views/parts/page.h"
#include "views/program/narration.h"

namespace dim3viz::timeline {
namespace {

using charted::Row;
using timed::duration_text;

/// Names come from files, and may be of any length.
std::string brief_name(const Account& account, std::uint32_t span, float most = 330) {
  return shortened(story::printable(account.chronicle->label(span)), {16}, most);
}

/// "stream 7", "the default stream", "the host"
std::string place_of(const Account& account, std::uint32_t span) {
  const timed::Track& track = account.activity().tracks[account.span(span).track];
  if (track.kind == timed::Track::thread) return "on the host";
  return track.kind == timed::Track::stream ? fmt::format("in stream {}", track.number)
                                            : "in the default stream";
}

/// "aten::addmm, in aten::linear": the innermost range, and the outermost of its family.
std::string operators_behind(const Account& account, std::uint32_t span) {
  const std::uint32_t inner = timed::operator_behind(account.activity(), span);
  if (inner == none) return "";
  const std::string& name = account.chronicle->label(inner);
  const std::string family = name.substr(0, name.find("::"));
  std::uint32_t outer = inner;
  for (int depth = 0; depth < 32; ++depth) {
    const std::uint32_t next = account.span(outer).parent;
    if (next == none || !account.chronicle->label(next).starts_with(family + "::")) break;
    outer = next;
  }
  return brief_name(account, inner) +
         (account.chronicle->label(outer) == name ? "" : ", in " + brief_name(account, outer));
}

std::string call_name(const Account& account, std::uint32_t call) {
  if (call == none) return "a call";
  const std::string around = operator_name(account, call);
  return brief_name(account, call) + (around.empty() ? "" : " (in " + around + ")");
}

std::string launch_words(const timed::Shape& launched) {
  const Launch& launch = launched.launch;
  std::string words = fmt::format("Grid {}, block {}", shape(launch.grid), shape(launch.block));
  if (launch.regs > 0) words += ", " + counted(launch.regs, "register");
  if (launch.shared > 0) words += fmt::format(", {} shared", story::size_text(launch.shared));
  return words + ". " + (launched.bound.empty() ? "" : launched.bound + " ");
}

std::string copy_words(const Span& span) {
  std::string words = span.kind == Span::memset ? "A memset" : "A copy";
  if (span.bytes > 0) words += " of " + story::size_text(span.bytes);
  if (span.kind == Span::memset) return words + ". ";
  constexpr const char* directions[] = {" to the GPU", " to the host", " within the GPU",
                                        " within the host"};
  words += directions[static_cast<std::size_t>(span.direction)];
  if (span.pageable) words += ", with pageable memory";
  if (span.bytes > 0 && span.duration() > 0)
    words +=
        fmt::format(", at {:.1f} GB/s", static_cast<double>(span.bytes) / span.duration() / 1e3);
  return words + ". ";
}

std::string hidden_reason(const Account& account, const charted::Hindrance& hindrance) {
  const std::string call = call_name(account, hindrance.call);
  std::string reason = fmt::format(
      "{} hides a synchronisation: the host waited there for A before it could submit B.", call);
  if (account.activity().origin == Activity::Origin::pytorch) return reason;
  if (call.starts_with("cudaMemcpy"))
    reason += " cudaMemcpyAsync with pinned memory does not wait.";
  if (call.starts_with("cudaFree")) reason += " Free memory only when the work is done.";
  return reason;
}

std::string reason_for(const Account& account, const charted::Hindrance& hindrance) {
  const Span &a = account.span(hindrance.earlier), &b = account.span(hindrance.later);
  const bool of_pytorch = account.activity().origin == Activity::Origin::pytorch;
  const auto is_default = [&](const Span& span) {
    return account.activity().tracks[span.track].kind == timed::Track::default_stream;
  };
  switch (hindrance.why) {
    case Why::event:
      return "B's stream waits for an event that comes after A.";
    case Why::synchronisation:
      return fmt::format("the host waited for A in {} before it submitted B.",
                         call_name(account, hindrance.call));
    case Why::hidden:
      return hidden_reason(account, hindrance);
    case Why::pageable:
      return fmt::format(
          "A copies pageable memory, so {} held up the host until it was done. Pin the memory with "
          "{}.",
          call_name(account, hindrance.call), of_pytorch ? "pin_memory" : "cudaMallocHost");
    case Why::default_stream:
      return fmt::format(
          "{} the default stream, which takes turns with all the blocking streams.",
          is_default(b) ? "B is in" : (is_default(a) ? "A is in" : "B follows work in"));
    case Why::graph_edge:
      return "an edge of their graph leads from A to B.";
    case Why::copy_engine:
      return "they need the same copy engine, which makes one copy at a time.";
    case Why::full_gpu:
      return "the GPU was full: B had to wait for the SMs that A's blocks held.";
    case Why::stream_order:
      return fmt::format("both are {}, and a stream does one thing after another.",
                         place_of(account, hindrance.later));
    case Why::host:
      break;
  }
  return fmt::format("the host was late: B reached the GPU {} after A had ended.",
                     duration_text(b.start - a.end));
}

}  // namespace

std::string row_name(const charted::Rows& rows, std::size_t row, bool brief) {
  const Row& named = rows.all[row];
  const std::string gpu = rows.devices > 1 ? fmt::format("GPU {}: ", named.device) : "";
  brief = brief || rows.devices > 1;
  switch (named.kind) {
    case Row::thread:
      return rows.threads == 1 ? "Host"
                               : fmt::format("{} {}", brief ? "Host" : "Host thread", row + 1);
    case Row::default_stream:
      return gpu + (brief ? "Default" : "Default stream");
    case Row::stream:
      return fmt::format("{}Stream {}", gpu, named.number);
    case Row::engine_to_device:
      return gpu + (brief ? "Engine in" : "Copy engine in");
    case Row::engine_to_host:
      return gpu + (brief ? "Engine out" : "Copy engine out");
    case Row::sms:
      break;
  }
  return gpu + "SMs";
}

std::string provenance(const Activity& activity) {
  const std::string gpu = activity.gpu.empty() ? "" : parse_gpu(activity.gpu, arch_for(90)).name;
  if (!activity.measured()) return gpu.empty() ? "" : "for the " + gpu;
  return fmt::format("by {}{}",
                     activity.origin == Activity::Origin::cupti ? "CUPTI" : "PyTorch's profiler",
                     gpu.empty() ? "" : " on the " + gpu);
}

std::string pipeline_words(const Pipeline& pipeline) {
  constexpr const char* mistakes[] = {"", ", kernels in the default stream", ", cudaMemcpy",
                                      ", cudaFree"};
  return fmt::format("{} in {}, {}{}", counted(pipeline.chunks, "chunk"),
                     counted(std::min(pipeline.streams, pipeline.chunks), "stream"),
                     pipeline.pinned ? "pinned" : "pageable",
                     mistakes[static_cast<std::size_t>(pipeline.mistake)]);
}

std::string operator_name(const Account& account, std::uint32_t span) {
  const std::uint32_t range = timed::operator_behind(account.activity(), span);
  return range == none ? "" : brief_name(account, range);
}

std::string span_headline(const Account& account, std::uint32_t span) {
  const std::string name = brief_name(account, span, 520), place = place_of(account, span);
  if (account.span(span).kind == Span::event)
    return fmt::format("{}: an event that is recorded {}.", name, place);
  return fmt::format("{}: {} {}, {}.", name, duration_text(account.span(span).duration()), place,
                     account.activity().measured() ? "measured" : "modelled");
}

std::string span_details(const Account& account, std::uint32_t index) {
  const Span& span = account.span(index);
  const Chronicle& chronicle = *account.chronicle;
  std::string words;
  if (const std::string behind = operators_behind(account, index); !behind.empty())
    words += fmt::format("{} {}. ", span.on_host() ? "Inside" : "From", behind);
  if (span.shape != none) {
    const timed::Shape& launched = account.activity().shapes[span.shape];
    words += launch_words(launched);
    if (2 * launched.launch.blocks() < chronicle.summary.sms)
      words += fmt::format("That leaves most of the {} SMs idle. ", chronicle.summary.sms);
  }
  if (span.kind == Span::copy || span.kind == Span::memset) words += copy_words(span);
  if (const charted::Cause& cause = chronicle.causes[index]; span.on_host() && cause.span != none) {
    words += fmt::format("The host {}waits here for {}. ", cause.likely ? "likely " : "",
                         brief_name(account, cause.span));
  }
  if (chronicle.path.has[index])
    words += fmt::format("It is {}on the critical path.",
                         account.activity().measured() ? "likely " : "");
  return std::string(trimmed(words));
}

std::string hindrance_sentence(const Account& account, const charted::Hindrance& hindrance) {
  const bool also_in_turn =
      hindrance.call != none && hindrance.why != Why::host &&
      account.span(hindrance.earlier).track == account.span(hindrance.later).track;
  return fmt::format("A ({}) and B ({}) did not overlap, {}because {}{}",
                     brief_name(account, hindrance.earlier), brief_name(account, hindrance.later),
                     hindrance.likely ? "likely " : "", reason_for(account, hindrance),
                     also_in_turn ? " They would need two streams as well." : "");
}

std::string race_sentence(const Account& account, const timed::Race& race) {
  const bool with_host = account.span(race.first).on_host() || account.span(race.second).on_host();
  return fmt::format(
      "A race: A ({}, {}) and B ({}, {}) touch the same bytes{}, and nothing orders them. {}",
      brief_name(account, race.first), place_of(account, race.first),
      brief_name(account, race.second), place_of(account, race.second),
      race.buffer.empty() ? "" : " of " + shortened(story::printable(race.buffer), {16}, 200),
      with_host ? "Make the host wait for the stream first."
                : "Put both in one stream, or make one wait for the other with an event.");
}

std::string path_share(const Chronicle& chronicle, std::initializer_list<Sort> sorts) {
  double time = 0;
  for (const Sort sort : sorts) time += chronicle.path.times.at(static_cast<std::size_t>(sort));
  return timed::share_text(time, elapsed(chronicle));
}

std::string path_sentence(const Chronicle& chronicle) {
  const auto& times = chronicle.path.times;
  const auto time_of = [&](Sort sort) { return times.at(static_cast<std::size_t>(sort)); };
  std::vector<std::pair<double, const char*>> parts{
      {time_of(Sort::kernel), "kernels"},
      {time_of(Sort::to_device) + time_of(Sort::to_host) + time_of(Sort::other), "copies"},
      {time_of(Sort::host), "host"}};
  const double whole = elapsed(chronicle);
  parts.emplace_back(whole - parts[0].first - parts[1].first - parts[2].first, "gaps");
  std::ranges::stable_sort(parts, std::greater(), [](const auto& part) { return part.first; });
  std::vector<std::string> shares;
  for (const auto& [time, name] : parts) {
    if (whole > 0 && time >= whole / 100)
      shares.push_back(fmt::format("{} {}", timed::share_text(time, whole), name));
  }
  if (shares.empty()) return "";
  return fmt::format("The {}critical path is {}.", chronicle.activity->measured() ? "likely " : "",
                     listed(shares));
}

}  // namespace dim3viz::timeline
