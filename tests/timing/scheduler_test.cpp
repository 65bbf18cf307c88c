#include "timing/scheduler.h"

#include <doctest/doctest.h>

#include "recording/file.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

using timed::Direction;

constexpr timed::Stream stream_a{1, timed::Stream::blocking}, stream_b{2, timed::Stream::blocking},
    stream_apart{3, timed::Stream::non_blocking};

template <class Calls>
Activity scheduled(const Calls& calls, const SchedulerOptions& options = {}) {
  Scheduler scheduler(options);
  calls(scheduler);
  scheduler.synchronise();
  return std::move(scheduler).finish();
}

double end_of_activity(const Activity& activity) {
  return std::ranges::max(activity.spans, {}, &timed::Span::end).end;
}

const timed::Span& span_named(const Activity& activity, std::string_view name) {
  const auto found = std::ranges::find(activity.spans, name, [&](const timed::Span& span) {
    return std::string_view(activity.names[span.name]);
  });
  REQUIRE(found != activity.spans.end());
  return *found;
}

bool lists_wait(const Activity& activity, std::string_view earlier, std::string_view later,
                timed::Wait::Reason reason) {
  const auto place = [&](std::string_view name) {
    return static_cast<std::uint32_t>(&span_named(activity, name) - activity.spans.data());
  };
  return std::ranges::count(activity.waits, timed::Wait{place(earlier), place(later), reason}) == 1;
}

timed::Work copy_work(std::string name, Direction direction, double duration, bool pageable = false,
                      std::uint64_t bytes = 16U << 20U) {
  return {timed::Span::copy, std::move(name), duration, 1, bytes, direction, pageable};
}

// The times are those that bench/streams measured on an H100.
TEST_CASE("scheduler: whole sequences take as long as on an H100") {
  constexpr double empty = 1.3, small = 0.001, spin = 200 + empty;
  const auto agrees = [](double measured, double tolerance, const auto& calls) {
    CHECK(end_of_activity(scheduled(calls)) == doctest::Approx(measured).epsilon(tolerance));
  };
  const auto chain = [](int count, double length) {
    return [=](Scheduler& s) {
      for (int i = 0; i < count; ++i) s.launch(stream_a, "k", length + empty, small);
    };
  };
  const auto graph = [](unsigned count, double length) {
    std::vector<Scheduler::Node> nodes(
        count, {{.name = "k", .duration = length + empty - timed::saved_in_graph}});
    for (unsigned i = 1; i < count; ++i) nodes[i].after = {i - 1};
    return [=](Scheduler& s) { s.launch_graph(stream_a, nodes); };
  };
  agrees(9.63, 0.05, chain(1, 0));
  agrees(43.24, 0.05, chain(10, 0));
  agrees(373.57, 0.05, chain(100, 0));
  agrees(1193.58, 0.05, chain(100, 10));
  agrees(6.90, 0.05, graph(1, 0));
  agrees(84.11, 0.05, graph(100, 0));
  agrees(1075.67, 0.05, graph(100, 10));

  const auto pair = [](timed::Stream first, timed::Stream second, double fill) {
    return [=](Scheduler& s) {
      s.launch(first, "first", spin, fill);
      s.launch(second, "second", spin, fill);
    };
  };
  agrees(213.60, 0.02, pair(stream_a, stream_b, small));
  agrees(410.17, 0.02, pair(stream_a, stream_b, 1));
  agrees(213.90, 0.02, pair({}, stream_apart, small));
  agrees(615.23, 0.02, [](Scheduler& s) {
    for (const timed::Stream stream : {stream_a, {}, stream_b}) s.launch(stream, "k", spin, small);
  });
  agrees(617.37, 0.02, [&](Scheduler& s) {
    s.launch(stream_a, "k", spin, small);
    s.record(stream_a, 1);
    s.await_event(stream_b, 1);
    pair(stream_a, stream_b, small)(s);
    s.record(stream_b, 2);
    s.await_event(stream_a, 2);
    s.launch(stream_a, "k", spin, small);
  });

  const auto pipeline = [](unsigned streams, bool pageable) {
    return [=](Scheduler& s) {
      for (unsigned i = 0; i < 4; ++i) {
        const timed::Stream stream{1 + i % streams, timed::Stream::blocking};
        s.submit("cudaMemcpyAsync", stream,
                 copy_work("in", Direction::to_device, pageable ? 2447 : 359, pageable));
        s.launch(stream, "k", 400 + empty);
        s.submit("cudaMemcpyAsync", stream,
                 copy_work("out", Direction::to_host, pageable ? 1774 : 318, pageable));
      }
    };
  };
  agrees(4379, 0.02, pipeline(1, false));
  agrees(18431, 0.02, pipeline(1, true));
  agrees(18238, 0.02, pipeline(4, true));
  // Real copies in opposite directions slow each other down.
  agrees(2729, 0.2, pipeline(4, false));
}

TEST_CASE("scheduler: a copy holds up the host just where it does on an H100") {
  const auto holds = [](const char* call, const timed::Work& copy) {
    const Activity activity = scheduled([&](Scheduler& s) {
      s.launch({}, "k", 5000);
      s.submit(call, {}, copy);
    });
    return span_named(activity, call).duration() > 4000;
  };
  constexpr std::uint64_t mebibyte = 1U << 20U;
  CHECK(holds("cudaMemcpy", copy_work("c", Direction::to_device, 5, true, 4096)));
  CHECK(holds("cudaMemcpy", copy_work("c", Direction::to_device, 5)));
  CHECK(!holds("cudaMemcpy", copy_work("c", Direction::within_device, 5)));
  CHECK(!holds("cudaMemcpyAsync", copy_work("c", Direction::to_device, 200, true, 2 * mebibyte)));
  CHECK(holds("cudaMemcpyAsync", copy_work("c", Direction::to_device, 400, true, 4 * mebibyte)));
  CHECK(holds("cudaMemcpyAsync", copy_work("c", Direction::to_host, 5, true, 4096)));
  CHECK(!holds("cudaMemcpyAsync", copy_work("c", Direction::to_host, 5)));
  CHECK(holds("cudaMemcpyAsync", copy_work("c", Direction::within_host, 5)));
  CHECK(!holds("cudaMemset", {timed::Span::memset, "m", 5}));
}

TEST_CASE("scheduler: each wait is listed with its reason") {
  using enum timed::Wait::Reason;
  const Activity activity = scheduled([](Scheduler& s) {
    s.launch(stream_a, "full", 100);
    s.launch(stream_b, "behind", 100);
    s.submit("cudaMemcpyAsync", stream_apart, copy_work("first copy", Direction::to_device, 500));
    s.submit("cudaMemcpyAsync", stream_a, copy_work("second copy", Direction::to_device, 50));
    s.launch({}, "legacy", 100);
    s.record({}, 7);
    s.await_event(stream_apart, 7);
    s.launch(stream_apart, "follower", 100);
    s.synchronise("cudaFree");
    s.submit("cudaMemcpy2DAsync", stream_a, copy_work("slow copy", Direction::to_host, 50, true));
    s.launch_graph(stream_a, {{{.name = "root", .duration = 10}},
                              {{.name = "left", .duration = 10, .fill = 0.5}, {0}},
                              {{.name = "right", .duration = 20, .fill = 0.5}, {0}}});
  });
  CHECK(lists_wait(activity, "full", "behind", full_gpu));
  CHECK(lists_wait(activity, "first copy", "second copy", copy_engine));
  CHECK(lists_wait(activity, "second copy", "legacy", default_stream));
  CHECK(lists_wait(activity, "event 7", "follower", event));
  CHECK(lists_wait(activity, "follower", "cudaFree", hidden));
  CHECK(lists_wait(activity, "slow copy", "cudaMemcpy2DAsync", pageable));
  CHECK(lists_wait(activity, "root", "right", graph_edge));
  CHECK(lists_wait(activity, "right", "cudaDeviceSynchronize", synchronisation));
  CHECK(span_named(activity, "left").start == span_named(activity, "right").start);
  CHECK(span_named(activity, "left").track != span_named(activity, "right").track);
  CHECK(activity.graphs.at(0).call == span_named(activity, "left").parent);
}

TEST_CASE("scheduler: work gets an engine when it is ready, and not as it was submitted") {
  const auto calls = [](Scheduler& s) {
    s.launch(stream_a, "k", 1000);
    s.submit("cudaMemcpyAsync", stream_a, copy_work("late", Direction::to_device, 100));
    s.submit("cudaMemcpyAsync", stream_b, copy_work("early", Direction::to_device, 2000));
    s.submit("cudaMemcpyAsync", stream_apart, copy_work("back", Direction::to_host, 100));
  };
  const Activity two = scheduled(calls), one = scheduled(calls, {.copy_engines = 1});
  CHECK(span_named(two, "late").start == span_named(two, "early").end);
  CHECK(span_named(two, "back").end < 200);
  CHECK(span_named(one, "back").start == span_named(one, "early").end);
}

TEST_CASE("scheduler: threads overlap, although one made all its calls before the other") {
  using timed::Command;
  const Activity activity = scheduled([](Scheduler& s) {
    for (const unsigned thread : {1U, 2U}) {
      const timed::Stream own{thread, timed::Stream::blocking};
      s.take({Command::call, thread, own, {.name = "cudaLaunchKernel", .duration = 4}});
      s.take({Command::submit,
              thread,
              own,
              {.name = std::to_string(thread), .duration = 100, .fill = 0.1}});
      s.take({Command::call, thread, own, {.name = "cudaStreamSynchronize"}});
      s.take({Command::wait_for_stream, thread, own});
      s.take({Command::end_thread, thread});
    }
    s.launch(stream_apart, "after the joins", 1, 0.1);
  });
  CHECK(span_named(activity, "1").start == span_named(activity, "2").start);
  CHECK(span_named(activity, "after the joins").start > span_named(activity, "2").end);
}

TEST_CASE("scheduler: held work waits for its duration, and is left out if that never comes") {
  using timed::Command;
  const Activity activity = scheduled([](Scheduler& s) {
    s.take({.work = {.name = "cudaLaunchKernel"}});
    const timed::Ticket ticket =
        s.take({.kind = Command::submit, .work = {.name = "done"}, .held = true});
    s.take({.kind = Command::submit, .work = {.name = "cut off"}, .held = true});
    s.take({.kind = Command::complete, .work = {.duration = 50}, .tickets = {ticket}});
  });
  CHECK(span_named(activity, "done").duration() == 50);
  CHECK(std::ranges::count(activity.spans, timed::Span::kernel, &timed::Span::kind) == 1);
}

TEST_CASE("scheduler: the host runs only a queue's length ahead") {
  const Activity activity = scheduled([](Scheduler& s) {
    for (std::size_t i = 0; i <= timed::longest_queue; ++i) s.launch(stream_a, "k", 30'000);
  });
  CHECK(std::ranges::count_if(activity.spans, [](const timed::Span& span) {
          return span.on_host() && span.duration() > 100;
        }) == 2);
}

void make_random_call(Scheduler& s, Random& random) {
  const std::array<timed::Stream, 4> streams{{{}, stream_a, stream_b, stream_apart}};
  const timed::Stream stream = streams.at(random.between(0, 3));
  const unsigned what = random.between(0, 19);
  // A kernel's name is its share of the GPU, in tenths.
  const auto kernel = [&] {
    const unsigned tenths = random.between(1, 10);
    return timed::Work{timed::Span::kernel, std::to_string(tenths), random.real(1, 60),
                       tenths / 10.0};
  };
  if (what < 8) return s.submit("cudaLaunchKernel", stream, kernel());
  if (what < 12) {
    return s.submit(random.between(0, 5) == 0 ? "cudaMemcpy" : "cudaMemcpyAsync", stream,
                    copy_work("c", static_cast<Direction>(random.between(0, 2)), random.real(1, 40),
                              random.between(0, 5) == 0, random.between(1, 4U << 20U)));
  }
  if (what < 14) return s.record(stream, random.between(1, 3));
  if (what < 17) return s.await_event(stream, random.between(1, 3));
  if (what == 17) return s.synchronise(stream);
  if (what == 18 && random.chance()) return s.synchronise("cudaFree");
  std::vector<Scheduler::Node> nodes(random.between(0, 6));
  for (unsigned i = 0; i < nodes.size(); ++i) {
    nodes[i].work = kernel();
    for (unsigned earlier = 0; earlier < i; ++earlier) {
      if (random.between(0, 2) == 0) nodes[i].after.push_back(earlier);
    }
  }
  s.launch_graph(stream, nodes);
}

/// Whether the API promises that work in one of these streams waits for earlier work in the other.
bool are_tied(const timed::Track& a, const timed::Track& b) {
  return a.number == b.number ||
         (std::min(a.number, b.number) == 0 && std::max(a.number, b.number) != stream_apart.number);
}

TEST_CASE("scheduler: random programs keep CUDA's order, and never overfill the GPU") {
  Random random(16);
  for (int round = 0; round < 60; ++round) {
    CAPTURE(round);
    const Activity activity = scheduled([&](Scheduler& s) {
      for (int call = 0; call < 80; ++call) make_random_call(s, random);
    });
    const std::vector<timed::Span>& spans = activity.spans;
    int broken = 0;
    for (const timed::Wait& wait : activity.waits) {
      const timed::Span& later = spans[wait.later];
      broken += spans[wait.earlier].end > (later.on_host() ? later.end : later.start) ? 1 : 0;
    }
    for (const timed::Span& span : spans) {
      if (span.on_host()) continue;
      broken += span.start < spans[span.parent].start ? 1 : 0;
      int tenths = 0, copies = 0;
      for (const timed::Span& other : spans) {
        if (other.on_host()) continue;
        if (other.parent < span.parent &&
            are_tied(activity.tracks[other.track], activity.tracks[span.track]))
          broken += other.end > span.start ? 1 : 0;
        if (other.start > span.start || other.end <= span.start) continue;
        broken += &other != &span && other.track == span.track && span.duration() > 0 ? 1 : 0;
        if (other.kind == timed::Span::kernel) tenths += std::stoi(activity.names[other.name]);
        copies += other.kind == timed::Span::copy && other.direction == span.direction ? 1 : 0;
      }
      broken += tenths > 10 || copies > 1 ? 1 : 0;
    }
    CHECK(broken == 0);
    CHECK(span_named(activity, "cudaDeviceSynchronize").end == end_of_activity(activity));
    CHECK(decode_recording(encode_recording({.gpu = "H100", .modelled = activity})).modelled ==
          activity);
  }
}

}  // namespace
}  // namespace dim3viz::test
