#include <fmt/format.h>

#include "app/commands/estimate_report.h"
#include "app/commands/report.h"
#include "app/commands/trace_report.h"
#include "trace/variable_text.h"

namespace dim3viz {
namespace {

void add_traffic(Json& object, const Traffic& traffic) {
  const auto add = [&](const char* key, const Requests& requests, const char* cost) {
    object[key] = {{"requests", requests.count}, {cost, requests.cost}};
  };
  add("global_loads", traffic.global_loads, "sectors");
  add("global_stores", traffic.global_stores, "sectors");
  add("shared_loads", traffic.shared_loads, "wavefronts");
  add("shared_stores", traffic.shared_stores, "wavefronts");
  add("atomics", traffic.atomics, "turns");
  object["instructions"] = traffic.instructions;
  object["active_lanes"] = traffic.mean_lanes();
}

Json json_line(const sim::Program& program, unsigned line) {
  return {{"file", program.file_of(line)}, {"line", program.lines[line].number}};
}

Json json_site(const sim::Program& program, const sim::Site& site) {
  Json object = json_line(program, site.line);
  object["block"] = json_triple(site.thread.block);
  object["thread"] = json_triple(site.thread.thread);
  if (site.grid != 0) object["child_grid"] = site.grid;
  return object;
}

Json json_children(const TraceReport& r) {
  Json list = Json::array();
  for (const ChildGrid& child : r.trace.children) {
    list.push_back({{"kernel", child.kernel},
                    {"grid", json_triple(child.launch.grid)},
                    {"block", json_triple(child.launch.block)},
                    {"launched_by", json_site(r.program, child.site)}});
  }
  return list;
}

Json json_arguments(const std::vector<Argument>& arguments) {
  Json list = Json::array();
  for (const Argument& argument : arguments) {
    // A variable with no value keeps the one that the source, or an earlier launch, gives it.
    Origin origin = argument.origin;
    if (argument.value.empty() && argument.input.kind == ptx::Input::variable &&
        origin != Origin::recorded)
      origin = argument.held ? Origin::earlier : Origin::read;
    const bool given = argument.origin == Origin::given || argument.origin == Origin::earlier;
    list.push_back({{"name", argument.input.name},
                    {"kind", std::array{"value", "buffer", "variable"}[argument.input.kind]},
                    {"type", argument.input.type_name()},
                    {"value", argument.value.empty() ? Json() : Json(argument.value)},
                    {"given", given},
                    {"origin", name_of(origin)}});
    if (argument.input.kind != ptx::Input::buffer) continue;
    list.back()["size_origin"] = name_of(argument.size_origin());
    list.back()["fill_origin"] = name_of(argument.fill_origin());
  }
  return list;
}

Json json_buffers(const Trace& trace) {
  Json buffers = Json::object();
  for (std::size_t i = 0; i < trace.uses.size(); ++i) {
    const Buffer& buffer = trace.state.buffers[i];
    buffers[buffer.input.name] = {{"size", json_triple(buffer.size)},
                                  {"unwritten", trace.uses[i].unwritten},
                                  {"written_more_than_once", trace.uses[i].written_more_than_once}};
  }
  return buffers;
}

Json json_touches(const TraceReport& r) {
  Json list = Json::array();
  for (const Touch& touch : touches_of(r.trace, r.options)) {
    Json& entry = list.emplace_back(json_line(r.program, touch.line));
    entry["kind"] = name_of(touch.kind);
    entry["buffer"] = r.trace.state.device.memory.regions()[touch.region].name;
    entry["index"] = touch.index;
    entry["element"] = r.element(touch.region, touch.index);
  }
  return list;
}

/// A pointer is text, and so are the floats that JSON has no numbers for.
Json json_part(const ValueWriter& writer, const ptx::Part& part, const PartValue& value) {
  if (value.state != PartValue::known) return {};
  const std::optional<double> number = number_of(part, value);
  if (!number || !std::isfinite(*number)) return writer.text(part, value);
  if (part.kind == ptx::Part::character) return static_cast<int>(*number);
  return Json::parse(writer.text(part, value));
}

void add_variables(Json& selected, const TraceReport& r) {
  Json& all = selected["variables"] = Json::object();
  const VariableLog* log = variable_log(r.trace);
  if (log == nullptr) return;
  const ValueWriter writer{r.program, r.trace.state};
  const auto [values, cut_short] =
      WarpVariables::history(*log, id_in_block(r.options.launch, *r.options.selected));
  for (const HeldVariable& held : values) {
    Json value;
    for (std::size_t i = 0; i < held.parts.size(); ++i) {
      const ptx::Part& part = held.variable->parts[i];
      Json::json_pointer place;
      for (const std::string& selector : selectors_of(part)) place /= selector;
      value[place] = json_part(writer, part, held.parts[i]);
    }
    all[held.variable->name].push_back({{"line", held.line}, {"value", std::move(value)}});
  }
  if (cut_short) selected["cut_short"] = true;
}

Json json_gpu(const GpuRun& gpu, const Trace& trace) {
  Json object{{"device", gpu.device},
              {"milliseconds", gpu.milliseconds ? Json(*gpu.milliseconds) : Json()},
              {"registers", gpu.registers}};
  for (std::size_t i = 0; i < gpu.differences.size(); ++i) {
    object["buffers"][trace.state.buffers[i].input.name] = {
        {"different", gpu.differences[i].elements},
        {"largest_difference", gpu.differences[i].largest}};
  }
  return object;
}

Json all_findings(const TraceReport& r) {
  Json list = Json::array();
  for (const auto& [finding, fault] : r.findings()) {
    Json& entry = list.emplace_back(json_findings({finding})[0]);
    if (fault == nullptr) continue;
    entry.update(json_site(r.program, fault->site));
    entry["count"] = fault->count;
    if (fault->region) {
      entry["buffer"] = r.trace.state.device.memory.regions()[*fault->region].name;
      entry["index"] = fault->index;
      entry["element"] = r.element(*fault->region, fault->index);
    }
    if (fault->other) entry["other"] = json_site(r.program, *fault->other);
  }
  return list;
}

Json json_of_pass(const KernelPass& pass) {
  const Launch& launch = pass.options.launch;
  return {{"kernel", pass.kernel->name},
          {"grid", json_triple(launch.grid)},
          {"block", json_triple(launch.block)},
          {"launch_origin", name_of(pass.launch_origin)},
          {"arguments", json_arguments(pass.arguments)},
          {"main_ran", pass.real != nullptr},
          {"complete", pass.trace.complete},
          {"sampled", pass.shortfall.has_value()},
          {"blocks", fmt::to_string(launch.blocks())},
          {"blocks_run", fmt::to_string(pass.trace.blocks_run)}};
}

Json json_report(const TraceReport& r) {
  Json report = json_of_pass(r.pass);
  report["mode"] = name_of(r.source.mode());
  report["static_shared"] = r.program.static_shared;
  if (const auto used = r.resources())
    report["resources"] = {{"registers", used->registers}, {"static_shared", used->static_shared}};
  add_traffic(report, r.trace.total());
  report["lines"] = Json::array();
  for (const unsigned line : lines_run(r.trace, r.program))
    add_traffic(report["lines"].emplace_back(json_line(r.program, line)), r.trace.lines[line]);
  if (!r.trace.children.empty()) report["children"] = json_children(r);
  if (r.trace.complete) report["buffers"] = json_buffers(r.trace);
  if (r.options.selected) {
    report["selected"] = {{"touches", json_touches(r)}, {"cut_short", r.trace.timeline.cut_short}};
    add_variables(report["selected"], r);
  }
  report["printed"] = {{"text", r.trace.printed.text}, {"cut_short", r.trace.printed.cut_short}};
  if (r.estimate) report["modelled"] = json_of_estimate(*r.estimate, r.modelled_gpu);
  if (r.gpu) report["gpu"] = json_gpu(*r.gpu, r.trace);
  report["findings"] = all_findings(r);
  return report;
}

}  // namespace

Json json_of_run(const KernelRun& run) {
  Json first = json_of_pass(run.passes.front());
  for (const KernelPass& later : std::span(run.passes).subspan(1))
    first["then"].push_back(json_of_pass(later));
  return first;
}

Json json_of_reports(const std::vector<TraceReport>& reports) {
  Json first = json_report(reports.front());
  for (const TraceReport& later : std::span(reports).subspan(1))
    first["then"].push_back(json_report(later));
  return first;
}

void list_json(const std::vector<Listing>& listings, const Compiled& source) {
  Json kernels = Json::array();
  for (const auto& [kernel, defaults] : listings) {
    kernels.push_back({{"name", kernel->name},
                       {"symbol", kernel->symbol},
                       {"arguments", json_arguments(defaults)}});
  }
  Json templates = Json::array(), macros = Json::object();
  for (const KernelTemplate& each : source.templates) templates.push_back(each.suggested_name());
  for (const Macro& macro : source.macros) macros[macro.name] = macro.value;
  print_json({{"kernels", kernels},
              {"templates", templates},
              {"macros", macros},
              {"findings", json_findings(source.findings)}});
}

}  // namespace dim3viz
