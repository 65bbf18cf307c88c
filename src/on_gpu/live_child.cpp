#include "on_gpu/live_child.h"

#include <fmt/format.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <reproc++/reproc.hpp>

#include "base/signal_override.h"

namespace dim3viz {

struct LiveChild::Process : reproc::process {};

LiveChild::LiveChild(const std::filesystem::path& program, const std::filesystem::path& folder,
                     Progress& progress)
    : process_(std::make_unique<Process>()) {
  using namespace std::chrono_literals;
  reproc::options options;
  options.redirect.err.type = reproc::redirect::discard;
  options.stop = {{reproc::stop::kill, 3s}};
  const std::vector<std::string> command{program, live_child_command, folder};
  if (const auto error = process_->start(command, options))
    throw std::runtime_error("its process could not be started: " + error.message());
  id_ = process_->pid().first;
  answer(60s, progress);  // The driver compiles the PTX.
}

LiveChild::~LiveChild() = default;

double LiveChild::ask(const LiveRequest& request, Progress& progress) {
  nlohmann::json object{{"first", request.is_first}, {"offsets", request.offsets}};
  for (const auto& [grid, block, shared, regs, opt_in, cluster] : request.launches)
    object["launches"].push_back({grid.x, grid.y, grid.z, block.x, block.y, block.z, shared});
  const std::string line = object.dump() + "\n";
  {
    // Writing to a child that has ended must not end this process too.
    const SignalOverride no_broken_pipe(SIGPIPE, SIG_IGN);
    process_->write(reinterpret_cast<const std::uint8_t*>(line.data()), line.size());
  }
  return answer(longest_live_step, progress);
}

double LiveChild::answer(std::chrono::seconds limit, Progress& progress) {
  using namespace std::chrono_literals;
  const auto end = std::chrono::steady_clock::now() + limit;
  std::string line;
  while (!line.ends_with('\n')) {
    progress.check();
    if (std::chrono::steady_clock::now() > end)
      throw std::runtime_error(fmt::format("a step had not ended after {} s", limit.count()));
    const auto [events, poll_error] = process_->poll(reproc::event::out, 20ms);
    if (events == 0 && !poll_error) continue;
    std::uint8_t buffer[512];
    const auto [size, error] = process_->read(reproc::stream::out, buffer, sizeof buffer);
    if (error == std::errc::interrupted) continue;
    if (error) throw std::runtime_error("its process has ended");
    line.append(buffer, buffer + size);
  }
  const auto reply = nlohmann::json::parse(line, nullptr, false);
  if (!reply.is_object()) throw std::runtime_error("its process gave no answer that could be read");
  if (reply.contains("error")) throw std::runtime_error(reply.at("error").get<std::string>());
  return reply.value("milliseconds", 0.0);
}

}  // namespace dim3viz
