#include "views/timeline/sight.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "base/text.h"
#include "launch/notation.h"

namespace dim3viz::timeline {
namespace {

std::shared_ptr<const Chronicles> chronicles_of(const Pipeline& pipeline) {
  const auto recording = std::make_shared<Recording>();
  recording->modelled = schedule_pipeline(pipeline);
  return std::make_shared<const Chronicles>(recording);
}

std::vector<Account> accounts_of(const Chronicles& chronicles, TimelineSettings::Times times) {
  std::vector<Account> accounts;
  for (const auto* each : {&chronicles.modelled, &chronicles.measured}) {
    if (*each && !(*each)->activity->spans.empty()) accounts.push_back({&**each});
  }
  if (accounts.size() < 2) return accounts;
  if (times != TimelineSettings::Times::both)
    return {accounts[times == TimelineSettings::Times::modelled ? 0 : 1]};
  const Chronicle &modelled = *accounts[0].chronicle, &measured = *accounts[1].chronicle;
  if (modelled.has_work() && measured.has_work())
    accounts[0].offset =
        measured.span(measured.work[0]).start - modelled.span(modelled.work[0]).start;
  return accounts;
}

std::string_view prefix_of(const Account& account) {
  return account.activity().measured() ? "measured " : "modelled ";
}

std::uint32_t find_span(const Chronicle& chronicle, std::string_view name) {
  if (const auto number = to_number<std::uint32_t>(name))
    return *number < chronicle.activity->spans.size() ? *number : none;
  const std::size_t mark = name.rfind(" #");
  const auto ordinal =
      mark == name.npos ? std::nullopt : to_number<unsigned>(name.substr(mark + 2));
  if (!ordinal) return chronicle.span_named(name, 0);
  return *ordinal > 0 ? chronicle.span_named(name.substr(0, mark), *ordinal - 1) : none;
}

void select(std::vector<Account>& accounts, std::string_view name) {
  for (Account& account : accounts) {
    if (!name.starts_with(prefix_of(account))) continue;
    account.selected = find_span(*account.chronicle, name.substr(prefix_of(account).size()));
    return;
  }
  if (!name.empty()) accounts.back().selected = find_span(*accounts.back().chronicle, name);
}

/// Starting CUDA and allocating memory can take so long that the work would be a sliver.
TimeRange usual_range(const Sight& sight) {
  std::optional<TimeRange> work;
  for (const auto& [chronicle, offset, selected] : sight.accounts) {
    if (!chronicle->has_work()) continue;
    const TimeRange own{chronicle->work_start + offset, chronicle->work_end + offset};
    work = work ? TimeRange{std::min(work->from, own.from), std::max(work->to, own.to)} : own;
  }
  if (!work || sight.pipeline || work->length() > 0.7 * sight.whole.length()) return sight.whole;
  const double margin = std::max(0.03 * work->length(), 2.0);
  return {std::max(sight.whole.from, work->from - margin), work->to + margin};
}

TimeRange range_of(const Sight& sight, const Scene& scene) {
  TimeRange range = scene.program.range.value_or(usual_range(sight));
  if (range == whole_run) range = sight.whole;
  if (scene.camera.focus == Focus::free) {
    const double middle = range.from + range.length() * std::clamp(scene.camera.centre.x, 0.0, 1.0);
    const double half = std::max(0.5, range.length() / std::max(scene.camera.zoom, 0.01) / 2);
    range = {middle - half, middle + half};
  }
  // A double must still tell its columns apart.
  range.to = std::max(range.to, range.from + std::max(0.01, std::abs(range.from) * 1e-12));
  return range;
}

}  // namespace

const Account& Sight::foremost() const {
  const auto rank = [](const Account& account) {
    return std::tuple(account.selected != none, !account.activity().races.empty(),
                      account.chronicle->has_work());
  };
  return rank(accounts.front()) > rank(accounts.back()) ? accounts.front() : accounts.back();
}

std::string Sight::name_of(const Account& account, std::uint32_t span) const {
  return fmt::format("{}{}", chronicles->modelled && chronicles->measured ? prefix_of(account) : "",
                     span);
}

Sight sight_of(const Subject& subject) {
  const Scene& scene = subject.scene;
  Sight sight{subject.chronicles};
  if (!sight.chronicles) {
    sight.pipeline = timeline_of(scene).pipeline;
    sight.chronicles = chronicles_of(*sight.pipeline);
  }
  sight.accounts = accounts_of(*sight.chronicles, timeline_of(scene).times);
  if (sight.accounts.empty()) return sight;
  select(sight.accounts, scene.program.span);
  // The pipeline keeps the scale of its work done in turn, so that a slider shows what is gained.
  sight.whole = {0, sight.pipeline ? 1.02 * sight.pipeline->serial_time() + 10 : 1};
  for (const Account& account : sight.accounts) {
    sight.whole = {std::min(sight.whole.from, account.offset),
                   std::max(sight.whole.to, account.chronicle->end + account.offset)};
  }
  sight.range = range_of(sight, scene);
  return sight;
}

double elapsed(const Chronicle& chronicle) {
  return chronicle.has_work() ? chronicle.work_end - chronicle.span(chronicle.work[0]).start : 0;
}

TimeRange framing(double start, double end) {
  const double half = std::max(0.5, 0.8 * (end - start)), middle = (start + end) / 2;
  return {middle - half, middle + half};
}

FieldValues opening(const Sight& sight, const Account& account, std::uint32_t span,
                    std::string_view view) {
  const Span& kernel = account.span(span);
  if (kernel.kind != Span::kernel) return {};
  const Recording& recording = *sight.chronicles->recording;
  const auto& launches = sight.chronicles->launches;
  const auto place = std::ranges::lower_bound(launches, kernel.recorded);
  const bool replays = place != launches.end() && *place == kernel.recorded &&
                       recording.events[*place].launched->before;
  FieldValues values{{"view", std::string(view)},
                     {"launch", replays ? std::to_string(place - launches.begin() + 1) : "auto"}};
  if (view == "kernel") return replays ? values : FieldValues();
  // The schedule view takes the resources of a launch that is replayed from its code.
  if (view == "schedule" && replays) return values;
  if (kernel.shape == none) return {};
  const Launch& launch = account.activity().shapes[kernel.shape].launch;
  constexpr unsigned unasked_shared = 48U << 10U;
  values.insert({{"grid", join(launch.grid, 3, ",")},
                 {"block", join(launch.block, 3, ",")},
                 {"regs", std::to_string(launch.regs)}});
  // A replay would add the kernel's static shared memory once more.
  if (!replays) {
    values.insert({{"shared", std::to_string(launch.shared)},
                   {"opt-in", launch.shared > unasked_shared ? "true" : "false"}});
  }
  if (!account.activity().gpu.empty()) values["gpu"] = account.activity().gpu;
  return values;
}

}  // namespace dim3viz::timeline
