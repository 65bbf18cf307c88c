#pragma once

#include <memory>

#include "base/job.h"
#include "display/texture.h"
#include "volume/raw.h"

namespace dim3viz {

/// A slice of a file as a raw format would read it. It is read in the background.
class RawPreview {
 public:
  struct Request {
    std::filesystem::path file;
    RawFormat format;
    std::uint64_t slice = 0;

    bool operator==(const Request&) const = default;
  };

  /// A square of this side, which shows the last slice until the one asked for is ready.
  void draw(const Request& request, float side);

  /// Why the file will not open so; empty if it should.
  const std::string& problem() const { return problem_; }
  bool is_ready_for(const Request& request) const { return !job_ && request_ == request; }

 private:
  void collect();

  std::optional<Request> request_;
  std::unique_ptr<Job<RawSlice>> job_;
  std::unique_ptr<Texture> texture_;
  glm::vec2 shape_{1};
  std::string problem_;
};

}  // namespace dim3viz
