#include "base/child.h"

#include <map>
#include <reproc++/reproc.hpp>

#include "base/system.h"

namespace dim3viz {

using namespace std::chrono_literals;

ChildResult run_child(const std::vector<std::string>& command, const TemporaryFolder& folder,
                      std::chrono::seconds limit, Progress& progress) {
  const std::map<std::string, std::string> environment{{"TMPDIR", folder.path()}};
  reproc::options options;
  options.env.extra = environment;
  options.redirect.in.type = reproc::redirect::discard;
  options.redirect.err.type = reproc::redirect::stdout_;
  options.stop = {{reproc::stop::terminate, 3s}, {reproc::stop::kill, 1s}};

  const auto start = std::chrono::steady_clock::now();
  reproc::process process;
  if (const auto error = process.start(with_time_limit(command, limit), options))
    throw std::system_error(error, "Cannot start \"timeout\", which is part of coreutils");
  ChildResult result;
  while (true) {
    progress.report(0);
    if (process.poll(reproc::event::out, 20ms).first == 0) continue;
    std::uint8_t buffer[4096];
    const auto [size, error] = process.read(reproc::stream::out, buffer, sizeof buffer);
    if (error) break;
    if (result.output.size() < 1U << 20U) result.output.append(buffer, buffer + size);
  }
  result.status = process.wait(reproc::infinite).first;
  result.timed_out = result.status != 0 && std::chrono::steady_clock::now() - start >= limit;
  return result;
}

}  // namespace dim3viz
