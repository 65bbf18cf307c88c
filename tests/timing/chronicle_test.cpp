#include <doctest/doctest.h>

#include "tests/support/activities.h"
#include "timing/chronicle.h"
#include "timing/pipeline.h"
#include "timing/scheduler.h"

namespace dim3viz::test {
namespace {

using charted::Why;

TEST_CASE("a lane's columns and searches agree with looking at every stretch") {
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    charted::Lane lane;
    double now = 0;
    for (unsigned i = 0, count = random.between(0, 300); i < count; ++i) {
      const double start = now + (random.chance() ? 0 : random.real(0, 30));
      lane.add(i, start, now = start + (random.between(0, 9) == 0 ? 0 : random.real(0, 20)));
    }
    const double from = random.real(-10, now), to = from + random.real(0.1, now + 1);
    const unsigned count = random.between(1, 60);
    const auto columns = lane.columns(from, to, count);
    const double step = (to - from) / count;
    for (unsigned column = 0; column < count; ++column) {
      const double left = from + step * column, right = left + step;
      double filled = 0;
      std::vector<std::uint32_t> touching;
      for (std::size_t i = 0; i < lane.size(); ++i) {
        filled += std::max(0.0, std::min(right, lane.end(i)) - std::max(left, lane.start(i)));
        if (lane.end(i) >= left && lane.start(i) < right) touching.push_back(lane.item(i));
      }
      CHECK(std::abs(columns[column].filled - filled / step) < 1e-5);
      CHECK(lane.during(left, right).size() == touching.size());
      CHECK((touching.empty() ? columns[column].typical == timed::none
                              : std::ranges::count(touching, columns[column].typical) == 1));
      CHECK((lane.nearest(left + step / 2, step / 2) == timed::none) == touching.empty());
    }
  }
}

TEST_CASE("the critical path of any schedule runs from its start to its end with only short gaps") {
  Random random(2);
  for (int round = 0; round < 150; ++round) {
    const Activity modelled = random_activity(random, random.between(1, 60));
    for (const Activity& activity : {modelled, as_measured(modelled)}) {
      INFO("round ", round, ", measured: ", activity.measured());
      const Chronicle chronicle(activity);
      const charted::Lane& path = chronicle.path.lane;
      REQUIRE(path.size() > 0);
      CHECK(path.start(0) == 0);
      CHECK(path.reach() == chronicle.end);
      double longest_gap = 0;
      for (std::size_t i = 1; i < path.size(); ++i)
        longest_gap = std::max(longest_gap, path.start(i) - path.end(i - 1));
      CHECK(longest_gap < 10);
    }
  }
}

TEST_CASE("work on the critical path lengthens the run, and other work does not") {
  const auto run = [](std::array<double, 4> durations) {
    Scheduler scheduler;
    const timed::Stream first{1, timed::Stream::blocking}, second{2, timed::Stream::blocking};
    scheduler.launch(first, "0", durations[0], 0.1);
    scheduler.launch(second, "1", durations[1], 0.1);
    scheduler.record(first, 1);
    scheduler.await_event(second, 1);
    scheduler.launch(second, "2", durations[2], 0.1);
    scheduler.launch(first, "3", durations[3], 0.1);
    scheduler.synchronise();
    return std::move(scheduler).finish();
  };
  Random random(3);
  for (int round = 0; round < 50; ++round) {
    std::array<double, 4> durations{};
    for (double& duration : durations) duration = random.real(50, 500);
    const Activity activity = run(durations);
    const Chronicle chronicle(activity);
    for (std::size_t i = 0; i < durations.size(); ++i) {
      auto longer = durations;
      longer.at(i) += 0.01;
      const Activity changed = run(longer);
      CHECK((Chronicle(changed).end > chronicle.end) ==
            chronicle.path.has[chronicle.span_named(std::to_string(i), 0)]);
    }
  }
}

TEST_CASE(
    "two things are said not to overlap only if they did not, and only in the time asked for") {
  Random random(4);
  for (int round = 0; round < 100; ++round) {
    const Activity activity = random_activity(random, 50);
    const Chronicle chronicle(activity);
    const double from = random.real(0, chronicle.end), to = from + random.real(0, 300);
    bool any_in_time = false;
    for (const charted::Hindrance& each : chronicle.hindrances.all()) {
      const timed::Span &a = chronicle.span(each.earlier), &b = chronicle.span(each.later);
      CHECK((a.end <= b.start && !each.likely));
      if (each.why == Why::pageable) CHECK(a.pageable);
      if (each.why == Why::copy_engine)
        CHECK((a.kind == timed::Span::copy && a.direction == b.direction));
      if (each.why == Why::stream_order)
        CHECK(activity.tracks[a.track].number == activity.tracks[b.track].number);
      any_in_time = any_in_time || (b.start >= from && b.start <= to);
    }
    const charted::Hindrance* telling = chronicle.hindrances.most_telling(from, to);
    REQUIRE((telling != nullptr) == any_in_time);
    if (telling != nullptr)
      CHECK((chronicle.span(telling->later).start >= from &&
             chronicle.span(telling->later).start <= to));
  }
}

TEST_CASE("each way of spoiling the pipeline is named, and is inferred from the times alone") {
  using Mistake = Pipeline::Mistake;
  for (const auto& [pipeline, why] : {std::pair{Pipeline{.streams = 1}, Why::stream_order},
                                      {{.pinned = false}, Why::pageable},
                                      {{.mistake = Mistake::default_stream}, Why::default_stream},
                                      {{.mistake = Mistake::free}, Why::hidden},
                                      {{.mistake = Mistake::blocking_copy}, Why::hidden},
                                      {{.copy_time = 900, .kernel_time = 40}, Why::copy_engine}}) {
    const Activity modelled = schedule_pipeline(pipeline);
    for (const Activity& activity : {modelled, as_measured(modelled)}) {
      const Chronicle chronicle(activity);
      const charted::Hindrance* telling = chronicle.hindrances.most_telling(0, chronicle.end);
      REQUIRE(telling != nullptr);
      CHECK(telling->why == why);
      CHECK(telling->likely == (activity.measured() && why != Why::stream_order));
    }
  }
}

TEST_CASE("a full GPU is inferred from the size of the kernel that ended just before") {
  Scheduler scheduler({.gpu = "H100"});
  for (const unsigned stream : {1, 2}) {
    scheduler.submit("cudaLaunchKernel", {stream, timed::Stream::blocking},
                     {.name = "wide",
                      .duration = 100,
                      .shape = timed::Shape{{.grid = {2000, 1, 1}, .block = {256, 1, 1}}}});
  }
  Activity activity = as_measured(std::move(scheduler).finish());
  CHECK(Chronicle(activity).hindrances.all().at(0).why == Why::full_gpu);
  activity.shapes[0].launch.grid.x = 20;
  CHECK(Chronicle(activity).hindrances.all().at(0).why == Why::event);
}

TEST_CASE("the pipeline takes the time of the textbook's formula") {
  Random random(5);
  for (int round = 0; round < 50; ++round) {
    const unsigned chunks = random.between(1, 8);
    const Pipeline pipeline{chunks, chunks, random.between(200, 1000), random.between(200, 1000)};
    const double ideal = (pipeline.serial_time() +
                          (chunks - 1.0) * std::max(pipeline.copy_time, pipeline.kernel_time)) /
                         chunks;
    const Activity activity = schedule_pipeline(pipeline);
    const Chronicle chronicle(activity);
    const double taken = chronicle.work_end - chronicle.span(chronicle.work.front()).start;
    CHECK((taken >= ideal && taken < ideal + 3 * (chunks + 2)));
  }
}

TEST_CASE("a chronicle can be made of times that contradict each other") {
  Random random(6);
  for (int round = 0; round < 100; ++round) {
    Activity activity = random_activity(random, 30);
    if (random.chance()) activity = as_measured(activity);
    const auto any_span = [&] {
      return random.between(0, static_cast<unsigned>(activity.spans.size()) - 1);
    };
    for (int i = 0; i < 15; ++i) {
      activity.spans[any_span()].parent = random.chance() ? any_span() : timed::none;
      activity.spans[any_span()].end += random.real(0, 500);
      activity.waits.push_back(
          {any_span(), any_span(), static_cast<timed::Wait::Reason>(random.between(0, 7))});
    }
    const Chronicle chronicle(activity);
    CHECK(chronicle.path.lane.reach() <= chronicle.end);
    for (const charted::Hindrance& each : chronicle.hindrances.all())
      CHECK(each.earlier < each.later);
  }
}

}  // namespace
}  // namespace dim3viz::test
