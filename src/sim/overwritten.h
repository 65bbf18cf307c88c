#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace dim3viz::sim {

/// The pages of global memory that launches have written to, as they were before. Several workers
/// may use it at once.
class Overwritten {
  struct Pages;

 public:
  static constexpr std::size_t page_size = 16U << 10U;

  /// Keeps the pages of one region.
  class Keeper {
   public:
    Keeper() = default;
    Keeper(Overwritten& owner, Pages& pages)
        : owner_(&owner), pages_(&pages), kept_(pages.kept.data()) {}

    explicit operator bool() const { return kept_ != nullptr; }

    /// Call it before writing these bytes, which are at most a page's worth.
    void keep(std::uint64_t offset, std::uint64_t size) const {
      for (const std::uint64_t page : {offset / page_size, (offset + size - 1) / page_size}) {
        if (kept_[page].load(std::memory_order_acquire) == nullptr) owner_->keep(*pages_, page);
      }
    }

   private:
    Overwritten* owner_ = nullptr;
    Pages* pages_ = nullptr;
    const std::atomic<const std::byte*>* kept_ = nullptr;
  };

  /// Forgets all. Regions past these are newer than the checkpoint, so nothing of them is kept.
  void restart(std::size_t regions);

  /// Keeps no more of a region that is being replaced.
  void ignore(unsigned region);

  Keeper keeper(unsigned region, std::span<std::byte> bytes);

  /// Empty if nothing has written to it.
  std::span<const std::byte> before(unsigned region, std::size_t page) const;

  /// Puts all the pages back.
  void restore() const;

  static std::span<std::byte> page_of(std::span<std::byte> bytes, std::size_t page) {
    return bytes.subspan(page * page_size, std::min(page_size, bytes.size() - page * page_size));
  }

 private:
  struct Pages {
    std::span<std::byte> bytes;
    std::vector<std::atomic<const std::byte*>> kept;
  };

  void keep(Pages& pages, std::size_t page);

  std::mutex mutex_;
  std::vector<Pages*> by_region_;  ///< Null until it is needed.
  std::vector<bool> ignored_;
  std::map<unsigned, Pages> regions_;
  std::vector<std::unique_ptr<std::byte[]>> copies_;  ///< Those past `used_` wait to be used again.
  std::size_t used_ = 0;
};

}  // namespace dim3viz::sim
