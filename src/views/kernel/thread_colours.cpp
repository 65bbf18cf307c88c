#include "views/kernel/thread_colours.h"

#include <fmt/format.h>
#include "base/numbers.h"
#include "views/parts/colours.h"

namespace dim3viz {
namespace {

constexpr std::array line_colours{hex(0x0072b2), hex(0xe69f00), hex(0x009e73), hex(0xd55e00),
                                  hex(0xcc79a7)};

}  // namespace

Grouping grouping_for(const Launch& launch, bool one_block) {
  if (launch.blocks() > 1 && !one_block) return Grouping::block;
  return launch.warps_per_block() > 1 ? Grouping::warp : Grouping::thread;
}

ThreadColours::ThreadColours(Grouping by, const Launch& launch, bool one_block)
    : by_(by == Grouping::automatic ? grouping_for(launch, one_block) : by),
      launch_(launch),
      colouring_(by_ == Grouping::thread
                     ? make_colouring(Quantity::global_id, {.block = launch.block})
                     : make_colouring(by_ == Grouping::block ? Quantity::block : Quantity::warp,
                                      launch)) {}

Colour ThreadColours::of(const Thread& thread) const {
  return colouring_.of(by_ == Grouping::thread ? Thread{.thread = thread.thread} : thread);
}

unsigned ThreadColours::number_of(const Thread& thread) const {
  if (by_ == Grouping::block)
    return static_cast<unsigned>(linear<Count>(thread.block, launch_.grid) % line_colours.size());
  return by_ == Grouping::warp ? warp_of(launch_, thread) : id_in_block(launch_, thread);
}

Colour ThreadColours::line_of(const Thread& thread) const {
  return line_colours.at(number_of(thread) % line_colours.size());
}

void ThreadColours::blend_blocks() {
  if (by_ == Grouping::block) colouring_ = make_colouring(Quantity::global_id, launch_);
}

void ThreadColours::add_key(Legend& legend) const {
  if (by_ == Grouping::block && colouring_.period == 0)
    return legend.add_ramp("Block", colouring_.colours, "0", grouped(launch_.blocks() - 1));
  if (by_ != Grouping::thread) return legend.add_colouring(colouring_, launch_);
  if (launch_.threads_per_block() == 1) return legend.add_swatch(of({}), "Thread 0");
  legend.add_ramp("Thread", colouring_.colours, "0",
                  std::to_string(launch_.threads_per_block() - 1));
}

void ThreadColours::add_line_key(Legend& legend) const {
  Count count = launch_.threads_per_block();
  if (by_ != Grouping::thread)
    count = by_ == Grouping::block ? launch_.blocks() : launch_.warps_per_block();
  const char* name = std::array{"", "Block", "Warp", "Thread"}.at(static_cast<std::size_t>(by_));
  legend.add_title(count > line_colours.size() ? fmt::format("{} mod {}", name, line_colours.size())
                                               : name);
  for (std::size_t i = 0; i < line_colours.size() && i < count; ++i)
    legend.add_swatch(line_colours.at(i), std::to_string(i));
}

}  // namespace dim3viz
