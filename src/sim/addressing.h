#pragma once

// From a kernel's addresses to our own memory. Nothing that a kernel computes is used unchecked.

#include <cstring>

#include "sim/warp.h"

namespace dim3viz::sim {

/// Shared memory has addresses of its own, which are 32 bits wide.
constexpr std::uint64_t generic_address(Space space, std::uint64_t address) {
  return space == Space::shared ? address::shared_window + static_cast<std::uint32_t>(address)
                                : address;
}

Window window_at(Warp& warp, unsigned lane, std::uint64_t generic);

/// A 32-bit shared address, for the same place in the block of this rank. Another block's regions
/// follow the block's own in the slots.
std::uint32_t in_block_of(const Warp& warp, std::uint32_t address, unsigned rank);

/// What must be told before a kernel writes there, if anything.
Overwritten::Keeper keeper_of(Warp& warp, const Window& window);

template <class T>
T read_at(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

/// Returns whether that changed them.
inline bool overwrite(std::byte* place, const void* bytes, std::size_t size) {
  const bool differs = std::memcmp(place, bytes, size) != 0;
  std::memcpy(place, bytes, size);
  return differs;
}

/// Fills in what the step says about its access, and notes a thread that keeps reading one flag.
inline void start_access(Warp& warp, const Step& step, Access::Kind kind, Mask lanes,
                         Access& access) {
  access.kind = kind;
  access.generic = step.space == Space::generic;
  if (step.order == Access::plain) return;
  access.order = step.order;
  access.block_scope = step.block_scope;
  access.as_flag = warp.heeds(step);
  if (kind == Access::load || (kind == Access::atomic && access.as_flag))
    warp.polling.polled(warp.line, warp.in(step.base).low[first_of(lanes)] + step.number);
}

/// Tells the observers of an access to one space.
inline void announce(Warp& warp, const Access& access) {
  if ((access.changed & access.lanes) != 0) warp.polling.progressed();
  if (access.order != Access::plain && access.space == Space::global)
    warp.block.signal_globally(warp, access);
  for (Observer* observer : warp.block.observers) observer->accessed(access);
}

/// The usual request, whose lanes all stay inside one window and are aligned.
class Located {
 public:
  Located(Warp& warp, const Step& step)
      : warp_(warp), step_(step), habit_(warp.block.habits[step.target]) {}

  /// False for any other request, which takes a `Request`.
  bool find(Mask lanes, unsigned size) {
    Warp::Place* place =
        step_.invariant_address != nowhere ? &warp_.places[step_.invariant_address] : nullptr;
    if (place != nullptr && lanes == habit_.lanes && place->version == habit_.version) {
      lowest_ = place->lowest;
      return true;
    }
    const std::uint32_t previous = habit_.access.lowest;
    if ((lanes != habit_.lanes || !repeats(size)) && !learn(lanes, size)) return false;
    if (place != nullptr) *place = {habit_.version, lowest_};
    if (window().space != Space::global) return true;
    if (habit_.keeper) {
      pattern().span <= Overwritten::page_size ? habit_.keeper.keep(lowest_, pattern().span)
                                               : keep_each_lane(size);
    }
    // The next request most likely goes as far again.
    const std::uint32_t next = 2 * lowest_ - previous;
    if (next <= habit_.last_start) {
      __builtin_prefetch(window().bytes + next);
      __builtin_prefetch(window().bytes + next + pattern().span / 2);
      __builtin_prefetch(window().bytes + next + pattern().span - 1);
    }
    return true;
  }

  const Pattern& pattern() const { return habit_.pattern; }
  const Window& window() const { return habit_.window; }
  std::uint32_t lowest() const { return lowest_; }

  /// Not for local memory.
  std::byte* at(unsigned lane) const { return window().bytes + lowest_ + pattern().offsets[lane]; }

  /// Where the lowest address lies in each lane's own local memory.
  std::size_t local_start() const {
    return window().bytes + lowest_ - warp_.local[first_of(pattern().lanes)].data();
  }

  /// Where lane 0's word would be, if the lanes access a row of words and the window has all 32 of
  /// that row. Otherwise null.
  std::byte* row_of_words() const {
    const std::size_t before = std::size_t{4} * first_of(pattern().lanes);
    const bool fits = std::has_single_bit(pattern().starts) && !pattern().repeats &&
                      before <= lowest_ && lowest_ - before + sizeof(Words) <= window().size;
    return fits ? window().bytes + lowest_ - before : nullptr;
  }

  void finish(Mask changed) const {
    Access& access = habit_.access;
    if (step_.order != Access::plain) start_access(warp_, step_, access.kind, access.lanes, access);
    if (access.space != Space::global && access.space != Space::shared &&
        access.space != Space::constant)
      return;
    access.warp = warp_.index;
    access.line = warp_.line;
    access.changed = changed;
    access.lowest = lowest_;
    if (warp_.block.lists_offsets) {
      for (unsigned lane = 0; lane < warp_size; ++lane)
        access.offsets[lane] = lowest_ + pattern().offsets[lane];
    }
    announce(warp_, access);
  }

 private:
  static bool (*const best_learner)(Warp&, const Step&, Mask, unsigned);

  void keep_each_lane(unsigned size) const;

  bool learn(Mask lanes, unsigned size) {
    if (!best_learner(warp_, step_, lanes, size)) return false;
    lowest_ = habit_.access.lowest;
    return true;
  }

  bool repeats(unsigned size) {
    const Pattern& known = pattern();
    const Row& bases = warp_.in(step_.base);
    const unsigned first = first_of(known.lanes);
    const std::uint32_t low = bases.low[first] - known.first, high = bases.high[first];
    std::uint32_t differences = 0;
    std::uint64_t offset = 0;
    if (step_.space == Space::shared) {
      for (unsigned lane = 0; lane < warp_size; ++lane)
        differences |= ((bases.low[lane] - low) ^ known.offsets[lane]) & known.taking_part[lane];
      offset = generic_address(Space::shared, low + step_.number) - window().start;
    } else {
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        differences |=
            (((bases.low[lane] - low) ^ known.offsets[lane]) | (bases.high[lane] ^ high)) &
            known.taking_part[lane];
      }
      // The low halves must not wrap round between the lanes.
      differences |= (low + known.span - 1) >> 32U;
      offset = (std::uint64_t{high} << 32U | low) + step_.number - window().start;
    }
    lowest_ = static_cast<std::uint32_t>(offset);
    return differences == 0 && offset <= habit_.last_start && (offset & (size - 1)) == 0;
  }

  Warp& warp_;
  const Step& step_;
  Habit& habit_;
  std::uint32_t lowest_ = 0;  ///< The lowest address's offset in the window.
};

/// For a request that is only part of an instruction's work.
struct Transfer {
  Access::Kind kind = Access::load;
  Access::Route route = Access::direct;
  Space space = Space::generic;  ///< That the addresses are in.
  unsigned size = 0, alignment = size;
  Access::Order order = Access::plain;
};

/// One load, store or atomic of a warp. Lanes whose address is bad get a fault and are left out.
class Request {
 public:
  Request(Warp& warp, const Step& step, Mask lanes, Access::Kind kind);
  Request(Warp& warp, const Transfer& transfer, const Row& addresses, Mask lanes);

  Mask lanes() const { return lanes_; }

  /// Once it is finished, if all its lanes are in one space.
  const Access& access() const { return access_; }

  std::byte* operator[](unsigned lane) const { return places_[lane]; }
  bool is_global(unsigned lane) const { return has(global_, lane); }
  bool has_global() const { return global_ != 0; }

  /// Tells the observers.
  void finish(Mask changed);

 private:
  void locate(const Row& bases, std::uint64_t displacement, Space space, unsigned alignment);

  Warp& warp_;
  Access access_;
  Mask lanes_, global_ = 0, shared_ = 0, constant_ = 0, in_peers_ = 0;
  std::array<std::uint8_t, warp_size> ranks_;
  std::array<std::byte*, warp_size> places_;
};

}  // namespace dim3viz::sim
