#include "timing/scheduler.h"

#include "timing/stream_order.h"

namespace dim3viz {
namespace timed {

struct GraphUnderWay {
  Stream stream;
  std::uint64_t executable = 0;
  std::vector<Link> before;
  std::map<Ticket, std::shared_ptr<const Outcome>> nodes;
};

struct HostThread {
  double now = 0;
  std::uint32_t call = none;  ///< The span of its last call.
  std::string call_name;
  std::optional<GraphUnderWay> graph;

  bool is_asynchronous() const { return call_name.find("Async") != std::string::npos; }
  bool means_to_wait() const {
    return call_name.ends_with("Synchronize") || call_name.ends_with("Query");
  }
};

namespace {

Track track_of(Stream stream) {
  return {stream.kind == Stream::legacy ? Track::default_stream : Track::stream, stream.number};
}

}  // namespace
}  // namespace timed

class Scheduler::State {
  using Command = timed::Command;
  using HostThread = timed::HostThread;
  using Link = timed::Link;
  using Wait = timed::Wait;
  using Done = std::shared_ptr<const timed::Outcome>;

 public:
  explicit State(const SchedulerOptions& options)
      : options_(options),
        maker_(options.most_spans),
        gpu_(maker_, options.delays, options.copy_engines) {}

  timed::Ticket take(const Command& command) {
    HostThread& thread = thread_of(command.thread);
    const Wait::Reason reason = thread.means_to_wait() ? Wait::synchronisation : Wait::hidden;
    switch (command.kind) {
      case Command::call:
        begin_call(thread, command);
        break;
      case Command::linger:
        linger(thread, command.work.duration);
        break;
      case Command::submit:
      case Command::record:
        submit(thread, command);
        return tickets_;
      case Command::await_event:
        if (const Done event = event_of(command.event))
          streams_.await(command.stream, {event, Wait::event});
        break;
      case Command::begin_graph:
        begin_graph(thread, command);
        break;
      case Command::end_graph:
        end_graph(thread);
        break;
      case Command::wait_for_stream:
        wait(thread, streams_.work_of(command.stream), reason);
        break;
      case Command::wait_for_event:
        if (const Done event = event_of(command.event)) wait(thread, {{event}}, reason);
        break;
      case Command::wait_for_device:
        wait(thread, streams_.all_work(), reason);
        if (command.thread == 0) streams_.forget_until(earliest_call_ = thread.now);
        break;
      case Command::complete:
        complete(thread, command);
        break;
      case Command::race:
        maker_.add(timed::Race{span_of(thread, command, 0), span_of(thread, command, 1),
                               command.work.name});
        break;
      case Command::end_thread:
        joined_ = std::max(joined_, thread.now);
        break;
      case Command::note:
        maker_.note(command.work.name);
    }
    return 0;
  }

  std::optional<double> time_of(std::uint64_t event) {
    const Done found = event_of(event);
    return found ? gpu_.end_of(*found) : std::nullopt;
  }

  Activity finish() {
    gpu_.advance_to(std::numeric_limits<double>::infinity());
    Activity activity = std::move(maker_).finish();
    activity.gpu = options_.gpu;
    return activity;
  }

 private:
  HostThread& thread_of(unsigned number) {
    return threads_.try_emplace(number, HostThread{threads_[0].now}).first->second;
  }

  Done event_of(std::uint64_t event) const {
    const auto found = events_.find(event);
    return found == events_.end() ? nullptr : found->second;
  }

  /// Of one of the command's tickets, or of the call if it has too few.
  std::uint32_t span_of(const HostThread& thread, const Command& command, std::size_t which) const {
    if (which >= command.tickets.size()) return thread.call;
    const timed::Ticket ticket = command.tickets[which];
    return ticket - 1 < spans_.size() ? spans_[ticket - 1] : timed::none;
  }

  void begin_call(HostThread& thread, const Command& command) {
    end_graph(thread);  // Its launch may have failed half-way.
    const double start = std::max({thread.now, earliest_call_, command.thread == 0 ? joined_ : 0});
    gpu_.advance_to(start);
    thread.now = start + command.work.duration;
    thread.call_name = command.work.name;
    thread.call = maker_.add({timed::Span::call, command.work.name}, timed::none);
    maker_.place(thread.call, {timed::Track::thread, command.thread}, start, thread.now);
  }

  void wait(HostThread& thread, const std::vector<Link>& links, Wait::Reason reason) {
    const double since = thread.now;
    for (const Link& link : links) {
      const double end = gpu_.end_of(*link.earlier).value_or(0);
      if (end <= since) continue;
      thread.now = std::max(thread.now, end + options_.delays.to_return);
      maker_.add(Wait{link.earlier->span, thread.call, reason});
    }
    maker_.extend(thread.call, thread.now);
  }

  void continue_stream(HostThread& thread, timed::Stream stream, const Done& work) {
    if (const Done oldest = streams_.continue_with(stream, work))
      wait(thread, {{oldest}}, Wait::hidden);
  }

  std::vector<Link> links_of_node(const timed::GraphUnderWay& graph, const Command& command) const {
    std::vector<Link> links;
    for (const timed::Ticket ticket : command.tickets) {
      if (const auto found = graph.nodes.find(ticket); found != graph.nodes.end())
        links.push_back({found->second, Wait::graph_edge});
    }
    if (links.empty()) links = graph.before;
    if (const Done event = command.kind == Command::submit ? event_of(command.event) : nullptr)
      links.push_back({event, Wait::event});
    return links;
  }

  void submit(HostThread& thread, const Command& command) {
    const timed::Work& work = command.work;
    auto& graph = thread.graph;
    const std::uint32_t span = maker_.add(work, thread.call);
    if (span != timed::none) spans_.push_back(span);
    const Done done =
        gpu_.add({work.kind, work.direction, work.duration, work.fill, span,
                  timed::track_of(graph ? graph->stream : command.stream),
                  thread.now + options_.delays.to_start,
                  graph ? links_of_node(*graph, command) : streams_.take_links(command.stream),
                  command.held, graph.has_value()});
    ++tickets_;
    if (command.held) held_[tickets_] = done;
    if (command.kind == Command::record) events_[command.event] = done;
    if (graph) {
      graph->nodes[tickets_] = done;
      return;
    }
    continue_stream(thread, command.stream, done);
    if (work.kind == timed::Span::copy) hold_for_copy(thread, work, done);
  }

  void hold_for_copy(HostThread& thread, const timed::Work& copy, const Done& done) {
    using enum timed::Direction;
    if (copy.direction == within_device) return;
    if (!thread.is_asynchronous() || copy.direction == within_host)
      return wait(thread, {{done}}, Wait::hidden);
    if (!copy.pageable) return;
    if (copy.direction == to_device && copy.bytes > 0 && copy.bytes <= timed::most_staged_bytes) {
      // If the copy cannot start yet, the host only has to put its bytes aside.
      const double arrival = thread.now + options_.delays.to_start;
      gpu_.advance_to(arrival);
      if (!done->end || *done->end > arrival + copy.duration) return linger(thread, copy.duration);
    }
    wait(thread, {{done}}, Wait::pageable);
  }

  void linger(HostThread& thread, double duration) {
    maker_.extend(thread.call, thread.now += duration);
  }

  void complete(const HostThread& thread, const Command& command) {
    const timed::Work& work = command.work;
    maker_.describe(span_of(thread, command, 0), work.shape, work.recorded);
    if (command.tickets.empty()) return;
    if (const auto held = held_.extract(command.tickets.front()))
      gpu_.release(*held.mapped(), work.duration, work.fill);
  }

  void begin_graph(HostThread& thread, const Command& command) {
    thread.graph = {command.stream, command.event, streams_.take_links(command.stream)};
    std::vector<Link>& before = thread.graph->before;
    const Done last = event_of(command.event);
    if (last && std::ranges::count(before, last, &Link::earlier) == 0) before.push_back({last});
    maker_.add(timed::GraphLaunch{thread.call});
  }

  void end_graph(HostThread& thread) {
    const auto graph = std::exchange(thread.graph, std::nullopt);
    if (!graph) return;
    std::vector<Link> links = graph->before;
    for (const auto& [ticket, node] : graph->nodes) links.push_back({node});
    const Done join = gpu_.add({.links = std::move(links), .is_join = true});
    if (graph->executable != 0) events_[graph->executable] = join;
    continue_stream(thread, graph->stream, join);
  }

  SchedulerOptions options_;
  timed::ActivityMaker maker_;
  timed::Dispatcher gpu_;
  timed::StreamOrder streams_;
  std::map<unsigned, HostThread> threads_;
  std::unordered_map<std::uint64_t, Done> events_, held_;
  timed::Ticket tickets_ = 0;
  std::vector<std::uint32_t> spans_;  ///< Of the first tickets.

  // CUDA does not see how threads wait for each other, so the first is taken to lead the others.
  double earliest_call_ = 0;  ///< When it had last waited for the whole device.
  double joined_ = 0;         ///< When the last of the others ended.
};

Scheduler::Scheduler(const SchedulerOptions& options) : state_(std::make_unique<State>(options)) {}

Scheduler::~Scheduler() = default;

timed::Ticket Scheduler::take(const timed::Command& command) { return state_->take(command); }

std::optional<double> Scheduler::time_of(std::uint64_t event) { return state_->time_of(event); }

Activity Scheduler::finish() && { return state_->finish(); }

}  // namespace dim3viz
