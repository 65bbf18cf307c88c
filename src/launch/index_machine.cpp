#include "launch/index_machine.h"

#include <algorithm>
#include <functional>

namespace dim3viz {
namespace {

using Op = IndexProgram::Op;

template <class Visit>
void with_type(IntegerType type, const Visit& visit) {
  switch (type) {
    case IntegerType::int32:
      return visit(std::int32_t{});
    case IntegerType::uint32:
      return visit(std::uint32_t{});
    case IntegerType::int64:
      return visit(std::int64_t{});
    case IntegerType::uint64:
      return visit(std::uint64_t{});
  }
}

/// The least integer over -1 overflows, which would trap here but wraps on the GPU.
template <class T>
T quotient(T a, T b) {
  if (std::is_signed_v<T> && b == static_cast<T>(-1))
    return static_cast<T>(0 - static_cast<std::uint64_t>(a));
  return b == 0 ? 0 : a / b;
}

}  // namespace

IndexMachine::IndexMachine(const IndexProgram& program, const Launch& launch, Size3 size)
    : program_(&program), size_(size), columns_(program.nodes.size()) {
  if (program.row_major) size_ = {static_cast<std::uint64_t>(product(size)), 1, 1};
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const IndexProgram::Node& node = program.nodes[i];
    const int axis = static_cast<int>(node.a);
    std::int64_t value = node.value;
    if (node.op == Op::block_dim) value = launch.block[axis];
    if (node.op == Op::grid_dim) value = launch.grid[axis];
    if (node.op == Op::data_size) value = static_cast<std::int32_t>(size[axis]);
    columns_[i].value.fill(value);
  }
}

void IndexMachine::run(std::span<const Thread> threads) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const IndexProgram::Node& node = program_->nodes[i];
    if (node.op == Op::thread_idx || node.op == Op::block_idx) {
      const auto member = node.op == Op::thread_idx ? &Thread::thread : &Thread::block;
      std::ranges::transform(threads, columns_[i].value.begin(), [&](const Thread& t) {
        return (t.*member)[static_cast<int>(node.a)];
      });
    } else if (node.op > Op::constant) {
      compute(node, columns_[i], threads.size());
    }
  }
}

void IndexMachine::compute(const IndexProgram::Node& node, Column& result,
                           std::size_t count) const {
  const Column &a = columns_[node.a], &b = columns_[node.op == Op::convert ? node.a : node.b];
  if (node.op == Op::select) {
    const Column& condition = columns_[node.c];
    for (std::size_t i = 0; i < count; ++i) {
      const Column& chosen = condition.value[i] != 0 ? a : b;
      result.value[i] = chosen.value[i];
      result.undefined[i] = chosen.undefined[i] | condition.undefined[i];
    }
    return;
  }
  for (std::size_t i = 0; i < count; ++i) result.undefined[i] = a.undefined[i] | b.undefined[i];

  with_type(node.type, [&]<class T>(T) {
    using Bits = std::uint64_t;
    const auto apply = [&](const auto& operation) {
      for (std::size_t i = 0; i < count; ++i) {
        result.value[i] = static_cast<std::int64_t>(static_cast<T>(
            operation(static_cast<Bits>(a.value[i]), static_cast<Bits>(b.value[i]))));
      }
    };
    constexpr Bits width = 8 * sizeof(T);
    const bool divides = node.op == Op::divide || node.op == Op::remainder;
    if (divides || node.op == Op::shift_left || node.op == Op::shift_right) {
      for (std::size_t i = 0; i < count; ++i) {
        if (divides ? b.value[i] == 0 : static_cast<Bits>(b.value[i]) >= width)
          result.undefined[i] = 1;
      }
    }
    const auto divide = [](Bits x, Bits y) { return static_cast<Bits>(quotient(T(x), T(y))); };
    switch (node.op) {
      case Op::add:
        return apply(std::plus{});
      case Op::subtract:
        return apply(std::minus{});
      case Op::multiply:
        return apply(std::multiplies{});
      case Op::divide:
        return apply(divide);
      case Op::remainder:
        return apply([&](Bits x, Bits y) { return x - divide(x, y) * y; });
      case Op::shift_left:
        return apply([](Bits x, Bits y) { return x << y % width; });
      case Op::shift_right:
        return apply([](Bits x, Bits y) { return T(x) >> y % width; });
      case Op::bit_and:
        return apply(std::bit_and{});
      case Op::bit_or:
        return apply(std::bit_or{});
      case Op::bit_xor:
        return apply(std::bit_xor{});
      case Op::less:
        return apply([](Bits x, Bits y) { return T(x) < T(y); });
      case Op::equal:
        return apply(std::equal_to{});
      default:
        return apply([](Bits x, Bits) { return x; });
    }
  });
}

std::string IndexMachine::printed(std::size_t thread, int axis) const {
  const std::int64_t value = output(axis).value[thread];
  return program_->nodes[program_->index[axis]].type == IntegerType::uint64
             ? std::to_string(static_cast<std::uint64_t>(value))
             : std::to_string(value);
}

}  // namespace dim3viz
