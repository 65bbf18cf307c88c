#include "recording/restore.h"

#include "ptx/parser.h"
#include "recording/encoding.h"
#include "recording/modules.h"
#include "recording/packing.h"

namespace dim3viz {
namespace {

using recorded::Damaged;
using recorded::KeptRegion;

/// Adds regions in the order of their indices, so that each gets the address that it had.
class Restorer {
 public:
  Restorer(const Recording& recording, const recorded::Snapshot& snapshot)
      : recording_(recording), snapshot_(snapshot) {
    for (const unsigned number : snapshot.regions) {
      const KeptRegion& kept = recording.pages.regions[number];
      kept_[kept.index] = &kept;
    }
  }

  RestoredDevice run(unsigned last_module, Progress& progress) && {
    memory().set_heap_size(~std::uint64_t{0});
    // The earlier modules decide the addresses of this one's functions.
    for (unsigned number = 0; number <= last_module; ++number) {
      progress.check();
      load(recording_.modules[number]);
    }
    add_regions_up_to(snapshot_.region_count);
    for (const auto& [index, kept] : kept_) fill(*kept, progress);
    memory().set_heap_size(snapshot_.heap_size);
    memory().images = snapshot_.images;
    return std::move(restored_);
  }

 private:
  sim::Memory& memory() { return restored_.device.memory; }

  void load(const recorded::Module& module) try {
    add_regions_up_to(module.first_region);
    ModuleCode read = read_module(module);
    restored_.module = &restored_.device.load(std::move(read.code));
    restored_.kernels = std::move(read.kernels);
  } catch (const ptx::SyntaxError&) {
    throw Damaged("its device code cannot be read");
  }

  void add_regions_up_to(unsigned count) {
    if (count < memory().regions().size() || count > snapshot_.region_count)
      throw Damaged("its device code does not fit its memory");
    for (auto index = static_cast<unsigned>(memory().regions().size()); index < count; ++index) {
      const auto kept = kept_.find(index);
      if (kept == kept_.end()) {
        memory().add({.name = "memory that was not recorded", .role = sim::Region::buffer});
      } else if (const sim::Region& region = kept->second->region;
                 region.role == sim::Region::heap) {
        memory().allocate(region.size);
      } else {
        memory().add(region);
      }
    }
  }

  void fill(const KeptRegion& kept, Progress& progress) {
    const sim::Region& region = kept.region;
    if (const sim::Region& made = memory().regions()[kept.index];
        made.size != region.size || made.space != region.space)
      throw Damaged("a variable does not fit its memory");
    memory().rename(kept.index, region.name, region.element_size);
    if (region.host_address != 0)
      memory().map(kept.index, region.host_address, region.margin, nullptr);
    for (std::size_t i = 0; i < kept.pages.size(); ++i) {
      progress.report(i, kept.pages.size());
      const std::span page = sim::Overwritten::page_of(memory().bytes(kept.index), i);
      if (kept.pages[i] != 0) {
        recorded::unpack_page(recording_.pages.packed[kept.pages[i] - 1], page);
      } else if (region.role == sim::Region::variable) {
        std::ranges::fill(page, std::byte{});  // It may have had an initial value.
      }
    }
  }

  const Recording& recording_;
  const recorded::Snapshot& snapshot_;
  std::map<unsigned, const KeptRegion*> kept_;
  RestoredDevice restored_;
};

}  // namespace

RestoredDevice restore_device(const Recording& recording, const recorded::KernelLaunch& launch,
                              Progress& progress) {
  RestoredDevice restored = Restorer(recording, *launch.before).run(launch.module, progress);
  if (std::ranges::count(restored.kernels, launch.symbol, &ptx::Kernel::symbol) == 0 ||
      restored.module->program(launch.symbol).kernels.at(0).parameter_bytes !=
          launch.parameters.size())
    throw Damaged("a launch does not fit its kernel");
  return restored;
}

}  // namespace dim3viz
