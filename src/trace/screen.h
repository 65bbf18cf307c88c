#pragma once

#include "sim/block.h"
#include "trace/marks.h"

namespace dim3viz {

/// How closely one region is watched. A launch is run again whenever that proves too little.
struct Scrutiny {
  enum Level : std::uint8_t {
    /// If in a worker's first block no write could have raced with a read, it keeps only the range
    /// of later reads.
    light,
    full,
    exact  ///< `RaceDetector` takes it over.
  };

  Level level = light;
  bool by_bytes = false;  ///< Else its first access decides between bytes and words.

  bool operator==(const Scrutiny&) const = default;
};

/// Proves quickly that a region has no race and no read of unset shared memory, or else asks for
/// closer scrutiny and abandons the launch. It knows only two orders: that of a thread, and block
/// barriers. It also counts the writes to each element.
///
/// An *interval* is the time between two barriers. Each chunk of marks that an interval touches
/// draws a ticket, which tells its age and leads to a record of the threads that have used it.
class Screen : public sim::Observer {
 public:
  /// With an entry for each region. Later ones, which are on the heap, are not screened.
  Screen(sim::Block& block, const std::vector<Scrutiny>& scrutiny);

  void entered(const sim::Block& block) override;
  void signalled(const sim::Signal& signal) override;
  void synchronised(const sim::Synchronisation& event) override;
  void landed(const sim::Access& store, bool at_barrier) override;
  bool reads_patterns() const override { return true; }
  void accessed(const sim::Access& access) override;

  /// Takes over the record of other blocks.
  void absorb(Screen& other);

  /// Raises each region's scrutiny to what it has turned out to need.
  void demand(std::vector<Scrutiny>& scrutiny) const;

  /// Call it only once for each region.
  BufferUse take_use(unsigned region, std::uint64_t element_size);

 private:
  /// Bytes, with the end left out.
  struct Range {
    std::uint64_t start = ~std::uint64_t{0}, end = 0;

    void add(Range other) { *this = {std::min(start, other.start), std::max(end, other.end)}; }
    bool meets(Range other) const { return start < other.end && other.start < end; }
  };

  /// Neighbouring lanes that access neighbouring bytes, or that `repeat` the same ones.
  struct Run {
    std::uint32_t offset;
    std::uint32_t thread : 15, lanes : 8, size : 7, repeats : 1, copies : 1;
  };

  /// The lanes of a request that are in one region.
  struct Part {
    Range range;
    sim::Mask lanes, starts, ends;
    bool repeats;
  };

  struct Watched {
    Scrutiny given, needed;
    unsigned shift = 0;  ///< A unit has 2^shift bytes.
    bool touched = false;
    Marks marks, atomic_marks;
    /// Atomics are told from other accesses only by these. For shared memory they cover an
    /// interval.
    Range plain, atomic;

    Range unmarked_reads;  ///< Likewise.
    bool marks_reads = true;

    Range written;  ///< Of global memory.

    // Of shared memory. Reads are only listed until the interval has a write.
    std::uint64_t unset_units = 0;
    std::int64_t copies = 0;  ///< Lanes' asynchronous stores that they have not waited for.
    bool listing = true, mixed = false;  ///< It is mixed once any interval has had both.
    std::vector<Run> reads;
  };

  /// For each unit of a chunk: which thread has used it in this interval, and how.
  using Users = std::array<std::uint16_t, Marks::chunk_units>;

  static Part part_with_pattern(const sim::Access& access);

  using Watcher = void (*)(Screen&, const sim::Access&);

  static void watch(Screen& screen, const sim::Access& access);
  template <bool is_shared, bool writes>
  static void watch_usual(Screen& screen, const sim::Access& access);
  template <class Use>
  static void for_each_run(const sim::Access& access, const Part& part, const Use& use);
  void watch_part(const sim::Access& access, Watched& region, const Part& part);
  template <bool writes>
  void watch_global(const sim::Access& access, Watched& region, const Part& part);
  template <bool writes>
  void watch_shared(const sim::Access& access, Watched& region, const Part& part);
  void count_atomics(const sim::Access& access, Watched& region, const Part& part);
  void check_set(Watched& region, Run run);
  template <bool is_shared, bool writes>
  void mark(Watched& region, Run run);
  void start_interval();
  void doubt(Watched& region, Scrutiny::Level level = Scrutiny::exact);

  sim::Block& block_;
  Watcher watch_, global_load_, global_store_, shared_load_, shared_store_;
  std::vector<Watched> regions_;
  std::uint64_t turns_ = 0;
  std::uint64_t next_ticket_ = 1, turn_ticket_ = 1, interval_ticket_ = 1;
  std::vector<Users> users_;  ///< By ticket, from the interval's first.
};

}  // namespace dim3viz
