#include "subject/apply_log.h"

#include <fmt/format.h>

#include "launch/notation.h"
#include "ptx/names.h"
#include "scene/assert_message.h"
#include "scene/fields.h"
#include "subject/code.h"
#include "subject/log_words.h"
#include "subject/logged_launch.h"
#include "subject/subject.h"

namespace dim3viz {
namespace {

constexpr std::string_view guess_opening = "The log does not give the launch";

std::string guess_words(const Launch& launch) {
  return fmt::format("{}, so grid {} and block {} are a guess.", guess_opening, shape(launch.grid),
                     shape(launch.block));
}

class LogApplier {
 public:
  LogApplier(Scene scene, const LogRequest& request, Stock stock)
      : scene_(std::move(scene)),
        request_(&request),
        log_(read_log(request.text)),
        stock_(std::move(stock)) {
    if (log_.entries.empty()) throw std::invalid_argument(empty_log_reason(log_.tool));
    if (request.entry >= log_.entries.size()) {
      throw std::invalid_argument(fmt::format("The log has no entry {}. Use 1 to {}.",
                                              *request.entry + 1, log_.entries.size()));
    }
  }

  AppliedLog apply_to(Scene& scene) && {
    const auto recording =
        has_program(scene_) ? fetched<Recording>(scene_.program.source) : nullptr;
    if (recording && recording->has_run) {
      apply_to_recording(*recording);
    } else if (recording || needs_of(scene_).code) {
      apply_to_source();
    } else {
      apply_to_launch();
    }
    if (entry().thread && !is_stated("select"))
      go_to(scene_, *entry().thread,
            is_stated("focus") || is_stated("zoom") ? scene_.camera.focus : Focus::thread);
    if (log_.tool == ToolLog::Tool::sanitizer && !entry().thread)
      remarks_ += " It names no thread. For one, run racecheck with --racecheck-report hazard.";

    AppliedLog applied{.notice = describe(entry()) + "." + remarks_, .entry = chosen_};
    for (const LogEntry& each : log_.entries) applied.entries.push_back(describe(each));
    if (log_.entries.size() > 1) {
      applied.notice =
          fmt::format("{} {} of {} in the log. {}", is_profile() ? "Launch" : "Error",
                      grouped(chosen_ + 1), grouped(log_.entries.size()), applied.notice);
    }
    scene = std::move(scene_);
    return applied;
  }

 private:
  const LogEntry& entry() const { return log_.entries[chosen_]; }
  bool is_profile() const { return log_.tool == ToolLog::Tool::profiler; }
  bool is_stated(std::string_view name) const { return request_->stated.contains(name); }

  void set(std::string_view name, const std::string& value) {
    if (!is_stated(name)) assign(scene_, field_named(name), value);
  }

  template <class Kind>
  std::shared_ptr<const Kind> fetched(const Need& need) {
    auto found = std::ranges::find(stock_, need, &Stock::value_type::first);
    if (found == stock_.end()) found = stock_.emplace(found, need, fetch(need, {}, progress_));
    return std::get<std::shared_ptr<const Kind>>(found->second);
  }

  /// Unless the user has chosen, takes the first entry that suits, and one with a thread if it can.
  void choose(const std::function<bool(const LogEntry&)>& suits) {
    if (request_->entry) return;
    std::map<std::string_view, bool> verdicts;  // A long log names few functions.
    const auto is_suited = [&](const LogEntry& each) {
      if (!verdicts.contains(each.function)) verdicts[each.function] = suits(each);
      return verdicts[each.function];
    };
    auto found = std::ranges::find_if(
        log_.entries, [&](const LogEntry& each) { return each.thread && is_suited(each); });
    if (found == log_.entries.end()) found = std::ranges::find_if(log_.entries, is_suited);
    if (found != log_.entries.end())
      chosen_ = static_cast<std::size_t>(found - log_.entries.begin());
  }

  bool suits_stated_kernel(const LogEntry& each) const {
    return !is_stated("kernel") ||
           ptx::is_named({.name = kernel_in(each)}, scene_.kernel.call.name);
  }

  /// Whether the user has yet to say what the grid or the block is.
  bool is_launch_open() const {
    if (is_stated("grid") || is_stated("block")) return is_stated("grid") != is_stated("block");
    return scene_.launch == welcome_scene().launch ||
           scene_.words.caption == guess_words(scene_.launch);
  }

  void apply_to_launch() {
    choose([&](const LogEntry& each) { return suits_stated_kernel(each); });
    const bool is_open = is_launch_open() && !has_data(scene_);
    if (scene_.words.caption.starts_with(guess_opening)) scene_.words.caption.clear();
    if (is_profile()) {
      take_gpu();
      take_shape();
      set("regs", std::to_string(entry().regs.value_or(0)));
      // With no kernel to declare some, the scene has one number for both kinds.
      take_shared(std::uint64_t{entry().static_shared.value_or(0)} +
                  entry().dynamic_shared.value_or(0));
    } else if (!entry().thread) {
      throw std::invalid_argument(describe(entry()) +
                                  ". That names no thread. Open the log with the kernel's file, or "
                                  "run racecheck with --racecheck-report hazard.");
    } else if (is_open) {
      guess_launch({.grid = is_stated("grid") ? scene_.launch.grid : Dim3(1),
                    .block = is_stated("block") ? scene_.launch.block : Dim3(warp_size, 1, 1)});
      if (scene_.words.caption.empty()) scene_.words.caption = guess_words(scene_.launch);
    } else {
      // Only a grid that covers the data needs anything to be loaded.
      require_threads(scene_.auto_grid ? examine_with(scene_, stock_, {}, progress_).requested
                                       : scene_.launch);
    }
  }

  void apply_to_source() {
    if (is_profile()) take_gpu();
    if (!needs_of(scene_).code) set("view", "kernel");
    const auto code = fetched<LoadedCode>(code_question(scene_));
    choose([&](const LogEntry& each) {
      return suits_stated_kernel(each) && !name_in_source(each, code->compiled).empty();
    });
    const std::string name = name_in_source(entry(), code->compiled);
    if (!name.empty() && !is_stated("kernel")) take_kernel(*code, name);
    Subject subject = examine_launch(scene_, stock_, progress_);
    if (name.empty() && !entry().function.empty() && !is_stated("kernel")) {
      const std::string lack = fmt::format("The file has no kernel {:.80}", kernel_in(entry()));
      if (is_profile())
        throw std::invalid_argument(lack + ". Open the log alone, or with that kernel's file.");
      remarks_ +=
          fmt::format(" {}, so this is the thread of {}.", lack, subject.scene.kernel.call.name);
    }
    if (is_profile()) {
      scene_ = std::move(subject.scene);  // It has the file's arguments.
      take_shape();
      if (entry().regs) set("regs", std::to_string(*entry().regs));
      if (entry().dynamic_shared) take_shared(*entry().dynamic_shared);
    } else if (subject.launch_is_guess && entry().thread &&
               !contains(subject.requested, *entry().thread)) {
      scene_ = std::move(subject.scene);
      guess_launch(subject.requested);
    } else {
      require_threads(subject.requested);
    }
  }

  /// Empty if the file has no such kernel, and no template of it.
  static std::string name_in_source(const LogEntry& each, const Compiled& compiled) {
    std::string name = kernel_in(each);
    const auto count = std::ranges::count_if(
        compiled.kernels, [&](const ptx::Kernel& kernel) { return ptx::is_named(kernel, name); });
    const std::string bare = name.substr(0, name.find('<'));
    if (bare != name && std::ranges::count(compiled.templates, bare, &KernelTemplate::name) > 0)
      return name;
    if (count > 1) {
      // The parameters tell overloads apart.
      for (const ptx::Kernel& kernel : compiled.kernels) {
        if (ptx::is_named(kernel, each.function)) return kernel.signature;
      }
    }
    return count > 0 ? name : "";
  }

  void take_kernel(const LoadedCode& code, const std::string& name) {
    KernelSettings& kernel = scene_.kernel;
    if (!code.compiled.kernels.empty() && ptx::is_named(code.kernel(kernel.call.name), name)) {
      if (kernel.call.name.empty()) kernel.call.name = code.unique_name(code.kernel(""));
      return;
    }
    kernel.call.name = name;
    if (!is_stated("arg")) kernel.call.arguments.clear();
    if (!is_stated("then")) kernel.call.then.clear();
    if (!is_stated("buffer")) kernel.buffer.clear();
    kernel.own_launch = !is_stated("grid") && !is_stated("block") && !is_stated("data");
    if (!is_stated("element")) scene_.element.reset();
  }

  void apply_to_recording(const Recording& recording) {
    if (is_stated("launch"))
      return require_threads(examine_launch(scene_, stock_, progress_).requested);
    choose([&](const LogEntry& each) {
      return suits_stated_kernel(each) && has_launched(recording, kernel_in(each));
    });
    const auto found = find_logged_launch(recording, log_, chosen_);
    if (!found) {
      throw std::invalid_argument(
          fmt::format("The recording has no launch that fits the log ({}). Record the program that "
                      "the log is of, "
                      "or open the log alone.",
                      describe(entry())));
    }
    remarks_ += fmt::format(
        " That is launch {} of the program{}.", found->number,
        found->rivals == 0 ? ""
                           : fmt::format(", or one of {} like it", grouped(found->rivals + 1)));
    scene_.program.step = found->event + 1;
    if (!recording.events[found->event].launched->before) {
      switch_view(scene_, view_named("program"));
      remarks_ += " It cannot be replayed.";
      return;
    }
    choose_launch(scene_, found->number);
    if (!needs_of(scene_).code) set("view", "kernel");
    // Choosing a launch has reset the options that are about one.
    FieldValues again = request_->stated;
    for (const char* name : {"recording", "program", "example-program", "program-arg"})
      again.erase(name);
    assign_all(scene_, again, "--");
  }

  void take_gpu() {
    if (!entry().capability || is_stated("arch") || is_stated("gpu")) return;
    const Arch& arch = arch_for(static_cast<int>(*entry().capability));
    set("arch", arch.name());
    if (entry().sms >= 1U && entry().sms <= 1024U)
      scene_.gpu = GpuModel{"The profiled GPU", *entry().sms, arch};
    if (std::cmp_not_equal(arch.capability, *entry().capability))
      remarks_ += fmt::format(" That architecture is unknown, so {} stands in.", arch.name());
  }

  void take_shape() {
    set("grid", join(*entry().grid, 3, ","));
    set("block", join(*entry().block, 3, ","));
    if (!is_stated("select")) scene_.selected.reset();
    if (!is_stated("zoom") && !is_stated("focus")) scene_.camera.focus = Focus::grid;
    if (entry().shapeless)
      remarks_ +=
          " The log counts blocks and threads without their shape, so both are drawn in 1D.";
  }

  void take_shared(std::uint64_t bytes) {
    set("shared", std::to_string(bytes));
    // The launch ran, so its kernel had been allowed that much.
    set("opt-in", bytes > scene_.arch.shared_per_block() ? "true" : "false");
  }

  /// Grows `launch` until it has the threads that the log names in this function.
  void guess_launch(Launch launch) {
    for (const LogEntry& each : log_.entries) {
      if (!each.thread || each.function != entry().function) continue;
      launch.grid = max(launch.grid, each.thread->block + 1U);
      launch.block = max(launch.block, max(each.thread->thread, each.rival.value_or(Dim3(0))) + 1U);
    }
    if (rank(launch.block) == 1) launch.block.x = round_up(launch.block.x, warp_size);
    set("grid", join(launch.grid, 3, ","));
    set("block", join(launch.block, 3, ","));
    require_threads(scene_.launch);
    remarks_ += " " + guess_words(scene_.launch);
  }

  void require_threads(const Launch& launch) const {
    if (log_.tool == ToolLog::Tool::device_assert) {
      for (const LogEntry& each : log_.entries) require_asserted(launch, *each.thread);
    } else if (entry().thread && !contains(launch, *entry().thread)) {
      throw std::invalid_argument(
          fmt::format("This log must come from another launch: {}. Set the launch that failed.",
                      why_outside(launch, *entry().thread)));
    }
  }

  Scene scene_;
  const LogRequest* request_;
  ToolLog log_;
  Stock stock_;
  Progress progress_;
  std::size_t chosen_ = request_->entry.value_or(0);
  std::string remarks_;  ///< Sentences, each after a space.
};

}  // namespace

AppliedLog apply_log(Scene& scene, const LogRequest& request, const Stock& stock) {
  return LogApplier(scene, request, stock).apply_to(scene);
}

}  // namespace dim3viz
