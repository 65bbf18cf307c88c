#include <fmt/format.h>

#include "ptx/kernel.h"
#include "sim/decoder.h"
#include "sim/warp.h"

namespace dim3viz::sim {
namespace {

using ptx::Operand;

/// They change only when things happen. A grid's predecessor has always ended before it starts.
constexpr std::string_view hints[] = {"prefetch",  "prefetchu", "applypriority", "griddepcontrol",
                                      "nanosleep", "pmevent",   "setmaxnreg"};

void run_trap(Warp& warp, const Step& /*step*/, Mask lanes) {
  // That is what grid.sync() does when it finds no workspace.
  if (warp.block.program.grid_workspace && warp.block.grid != 0) {
    warp.block.stop(Code::cooperative_launch, warp.site(first_of(lanes)),
                    "traps, as grid.sync() does in a grid that a kernel launched.",
                    "Only the host can make a cooperative launch. Use a tail launch instead.");
  }
  warp.block.faults.add(
      {Code::assertion, warp.line, 1},
      [&] {
        return warp.block.fault(Severity::error, warp.site(first_of(lanes)), "traps.",
                                "On a GPU that ends the launch with an error.");
      },
      std::popcount(lanes));
}

void announce_proxy_fence(Warp& warp, const Step& /*step*/, Mask lanes) {
  warp.block.signalled({Signal::proxy_fence, warp.index, lanes});
}

unsigned label(const Operand& operand) {
  Decoder::require(operand.kind == Operand::label);
  return static_cast<unsigned>(operand.value);
}

void decode_table(Decoder& d) {
  const auto& known = d.context.function.branch_tables;
  const Operand& which = d.operand(1);
  Decoder::require(d.take("idx") && which.kind == Operand::integer && which.value < known.size());
  auto& tables = d.context.program.tables;
  d.step = {.flow = Flow::table, .target = static_cast<unsigned>(tables.size())};
  d.step.in[0] = d.source(0);
  auto& table = tables.emplace_back();
  for (const Operand& target : known[which.value]) table.push_back(label(target));
}

std::vector<Span> spans(const Decoder& d, std::size_t index) {
  std::vector<Span> list;
  if (index >= d.operand_count() || d.operand(index).kind != Operand::list) return list;
  for (const Operand& part : d.parts(index)) {
    Decoder::require(part.kind == Operand::variable);
    list.push_back(d.context.frame[part.value]);
  }
  return list;
}

void decode_call(Decoder& d) {
  const std::size_t at = d.operand(0).kind == Operand::list ? 1 : 0;
  const Operand& callee = d.operand(at);
  auto& calls = d.context.program.calls;
  d.step.target = static_cast<unsigned>(calls.size());
  calls.push_back({.arguments = spans(d, at + 1), .results = spans(d, 0)});
  if (callee.kind == Operand::symbol && !d.context.symbols.defines_function(callee.name)) {
    if (decode_library_call(d, callee.name, calls.back()) ||
        decode_graph_call(d, callee.name, calls.back()) ||
        decode_runtime_call(d, callee.name, calls.back()))
      return;
    throw NotUnderstood{fmt::format("the function {}, which this file does not define",
                                    ptx::plain_name(callee.name))};
  }
  d.step.flow = Flow::call;
  d.step.in[0] = d.source(callee);
}

void decode_barrier(Decoder& d) {
  d.take("cta");
  d.take("aligned");
  d.step.flow = Flow::barrier;
  d.step.out[0] = d.context.spare(Context::sink);
  enum Kind : std::uint8_t { waits, arrives, tallies };
  const unsigned kind = d.take_one({"sync", "arrive", "red"});
  const std::size_t number_at = kind == tallies ? 1 : 0;
  if (kind == arrives || d.operand_count() > (kind == tallies ? 3 : 1)) {
    d.step.flow = Flow::partial_barrier;
    d.step.in[1] = d.source(number_at);
    d.step.in[2] = d.source(number_at + 1);
    d.step.number = kind == arrives ? only_arrival : numbered;
  }
  if (kind != tallies) return;
  d.step.variant = 1 + d.take_one({"popc", "and", "or"});
  d.take_type();
  d.step.out[0] = d.destination(d.operand(0));
  d.step.in[0] = d.source(d.operand_count() - 1);
}

}  // namespace

void announce_fence(Warp& warp, const Step& step, Mask lanes) {
  warp.block.synchronised(
      {Synchronisation::fence, warp.index, warp.line, lanes, false, step.block_scope});
}

void do_nothing(Warp& /*warp*/, const Step& /*step*/, Mask /*lanes*/) {}

bool decode_flow(Decoder& d) {
  const std::string_view name = d.name();
  if (name == "bra") {
    d.step = {.flow = Flow::branch, .target = label(d.operand(0))};
  } else if (name == "brx") {
    decode_table(d);
  } else if (name == "call") {
    decode_call(d);
  } else if (name == "ret" || name == "exit") {
    d.step.flow = name == "exit" || d.context.function.is_kernel ? Flow::exit : Flow::leave;
  } else if (name == "trap" || name == "brkpt") {
    d.step = {.run = run_trap, .flow = Flow::abort};
  } else if (name == "bar" && d.take("warp")) {
    Decoder::require(d.take("sync"));
    d.step.flow = Flow::collective;
    d.step.in[3] = d.source(0);
    d.step.out[0] = d.step.out[1] = d.context.spare(Context::sink);
  } else if (name == "bar" || name == "barrier") {
    decode_barrier(d);
  } else if (name == "fence" && d.take("proxy")) {
    // The other proxies are for tensor maps and aliases, which here are ordinary memory.
    d.step.run = d.take("async") ? announce_proxy_fence : do_nothing;
    d.take_all();
  } else if (name == "membar" || name == "fence") {
    d.take_any({"sc", "acq_rel", "acquire", "release"});
    d.take_any({"sync_restrict::shared::cta", "sync_restrict::shared::cluster"});
    d.step.block_scope = d.take_one({"cta", "cluster", "gl", "gpu", "sys"}) == 0;
    const bool only_for_barriers = d.take("mbarrier_init");
    d.context.program.has_wide_fence |= !d.step.block_scope && !only_for_barriers;
    d.step.run = only_for_barriers ? do_nothing : announce_fence;
  } else if (name == "createpolicy") {
    d.take_all();
    d.step = {.run = [](Warp& warp, const Step& step, Mask lanes) {
      fill(warp.out(step.out[0]), lanes, [](unsigned) { return 0; });
    }};
    d.step.out[0] = d.destination(d.operand(0));
  } else if (std::ranges::count(hints, name) > 0) {
    d.take_all();
    d.step.run = do_nothing;
  } else {
    return false;
  }
  d.take("uni");
  return true;
}

}  // namespace dim3viz::sim
