#include "runtime/backlog.h"

#include <condition_variable>
#include <deque>
#include <thread>

#include "runtime/context.h"

namespace dim3viz::runtime {
namespace {

thread_local bool is_backlog_thread = false, is_in_host_function = false;

class Backlog {
 public:
  /// Its thread owns it too, so it outlasts the program's own destructors.
  static Backlog& get() {
    static Backlog* const only = [] {
      const auto made = std::make_shared<Backlog>();
      std::thread([made] { made->serve(); }).detach();
      std::atexit([] {
        if (!is_backlog_thread) get().await(nullptr);
      });
      return made.get();
    }();
    return *only;
  }

  /// Spares most programs the thread.
  static inline std::atomic<std::size_t> length = 0;

  void add(const Turn& turn, std::function<void()> job) {
    const std::scoped_lock lock(mutex_);
    entries_.push_back({turn.lane, turn.number, std::move(job)});
    ++length;
    changed_.notify_all();
  }

  bool holds(const Clock& work) {
    const std::scoped_lock lock(mutex_);
    return has_any(&work);
  }

  /// Null stands for all work.
  void await(const Clock* work) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !has_any(work); });
  }

  void await_briefly(const Clock& work) {
    constexpr std::chrono::seconds patience{1};
    std::unique_lock lock(mutex_);
    stalled_ = stalled_ || !changed_.wait_for(lock, patience, [&] { return !has_any(&work); });
  }

 private:
  struct Entry {
    unsigned lane = 0;
    std::uint64_t number = 0;
    std::function<void()> job;
  };

  bool has_any(const Clock* work) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) {
      return work == nullptr || work->has(entry.lane, entry.number);
    });
  }

  [[noreturn]] void serve() {
    is_backlog_thread = true;
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return !entries_.empty(); });
      const std::function<void()> job = std::move(entries_.front().job);
      lock.unlock();
      job();
      lock.lock();
      entries_.pop_front();
      --length;
      stalled_ = stalled_ && !entries_.empty();
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> entries_;  ///< The first stays until it is done.
  bool stalled_ = false;       ///< Someone has waited for these in vain.
};

void from_backlog(const std::function<void(Context&)>& body) {
  answer("cudaLaunchHostFunc", body, AfterFault::works);
}

}  // namespace

void start_host_function(const Turn& turn, HostFunction function) {
  Backlog::get().add(turn, [after = turn.after, function = std::move(function)] {
    cudaError_t fault = cudaSuccess;
    from_backlog([&](Context& context) {
      // It may use what the work before it has left in pinned and managed memory.
      context.hazards.settle(after);
      context.print();
      fault = context.fault;
    });
    is_in_host_function = true;
    function(fault);
    is_in_host_function = false;
  });
}

bool is_backlogged(const Clock& work) { return Backlog::length > 0 && Backlog::get().holds(work); }

void await_backlog(Context& context, const Clock& work) {
  if (is_backlogged(work)) context.without_lock([&] { Backlog::get().await(&work); });
}

void give_backlog_time(Context& context, const Clock& work) {
  if (is_backlogged(work)) context.without_lock([&] { Backlog::get().await_briefly(work); });
}

void act(Context& context, Position& position, Action action) {
  const Turn turn = context.part<Order>().take_turn(position);
  if (!is_backlogged(turn.after)) return action(context, turn);
  Backlog::get().add(turn, [turn, action = std::move(action)] {
    from_backlog([&](Context& later) { action(later, turn); });
  });
}

bool on_backlog_thread() { return is_backlog_thread; }

bool in_host_function() { return is_in_host_function; }

}  // namespace dim3viz::runtime
