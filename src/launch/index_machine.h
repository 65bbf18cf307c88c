#pragma once

#include <span>
#include "launch/expression.h"
#include "launch/launch.h"

namespace dim3viz {

/// Runs an index program for many threads at a time, with C's integer rules. Signed overflow wraps,
/// as it does on the GPU.
class IndexMachine {
 public:
  static constexpr unsigned most_threads = 1024;

  /// `program` must outlive the machine.
  IndexMachine(const IndexProgram& program, const Launch& launch, Size3 size);

  void run(std::span<const Thread> threads);

  /// False if the thread divided by zero, or shifted by more than its type's width.
  bool defined(std::size_t thread) const {
    return (output(0).undefined[thread] | output(1).undefined[thread] |
            output(2).undefined[thread]) == 0;
  }

  /// The element's row-major address, or empty if the guard stops the thread.
  std::optional<std::uint64_t> address(std::size_t thread) const {
    // A negative index becomes a very large one.
    const auto index = [&](int axis) {
      return static_cast<std::uint64_t>(output(axis).value[thread]);
    };
    if (index(0) >= size_.x || index(1) >= size_.y || index(2) >= size_.z) return std::nullopt;
    return (index(2) * size_.y + index(1)) * size_.x + index(0);
  }

  /// The program's x, y or z, in decimal.
  std::string printed(std::size_t thread, int axis) const;

 private:
  /// Values are extended to 64 bits as their type has it.
  struct Column {
    std::array<std::int64_t, most_threads> value;
    std::array<std::uint8_t, most_threads> undefined;
  };

  void compute(const IndexProgram::Node& node, Column& result, std::size_t count) const;
  const Column& output(int axis) const { return columns_[program_->index[axis]]; }

  const IndexProgram* program_;
  Size3 size_;
  std::vector<Column> columns_;
};

}  // namespace dim3viz
