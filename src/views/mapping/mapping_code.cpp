#include "views/mapping/mapping_code.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include "launch/index_machine.h"
#include "launch/notation.h"
#include "views/parts/page.h"

namespace dim3viz {
namespace {

using fmt::format;

/// The names or the numbers that go into one axis's formula.
struct Terms {
  std::string block, thread, block_dim, grid_dim, turn, warp, lane;
};

std::string right_side(const Assignment& a, int axis, const Terms& t) {
  std::string plain = format("{} * {} + {}", t.block, t.block_dim, t.thread);
  const unsigned each = a.each[axis], halo = a.halo[axis];
  if (a.mapping == Mapping::grid_stride)
    return format("{} + {} * {} * {}", plain, t.turn, t.grid_dim, t.block_dim);
  if (a.mapping == Mapping::halo && halo > 0)
    return format("{} * {} + {} - {}", t.block, a.places[axis], t.thread, halo);
  if (a.mapping == Mapping::adjacent && each > 1)
    return format("({}) * {} + {}", plain, each, t.turn);
  if (a.mapping == Mapping::strided && each > 1)
    return format("({} * {} + {}) * {} + {}", t.block, each, t.turn, t.block_dim, t.thread);
  if (a.mapping != Mapping::tiles) return plain;
  if (axis == 2) return format("{} * {} + {}", t.block, each, t.turn);
  return format("{} * {} + {} * {} + {} * {} + {}", t.block, a.tile()[axis], t.warp,
                a.lanes[axis] * each, t.lane, each, t.turn);
}

Terms names(const Assignment& a, int axis) {
  const char name = axis_name(axis), split = axis == 0 ? '%' : '/';
  return {format("blockIdx.{}", name),
          format("threadIdx.{}", name),
          format("blockDim.{}", name),
          format("gridDim.{}", name),
          std::string(1, "ijk"[axis]),
          format("(warp {} {})", split, a.places.x / a.lanes.x),
          format("(lane {} {})", split, a.lanes.x)};
}

Terms numbers(const Assignment& a, int axis, const Thread& thread, std::uint64_t turn) {
  const unsigned place = a.mapping == Mapping::tiles
                             ? a.tiled_place(linear<unsigned>(thread.thread, a.block))[axis]
                             : 0;
  const unsigned lanes = axis < 2 ? a.lanes[axis] : 1;
  using std::to_string;
  return {to_string(thread.block[axis]),
          to_string(thread.thread[axis]),
          to_string(a.block[axis]),
          to_string(a.grid[axis]),
          to_string(turn),
          to_string(place / lanes),
          to_string(place % lanes)};
}

std::vector<std::string> typed_formulas(const Subject& subject,
                                        const std::optional<Thread>& thread) {
  const IndexProgram& program = subject.data->census->program();
  std::vector<std::string> lines;
  for (const auto piece : std::views::split(subject.scene.index, '\n')) {
    const std::string line = parse_sentence({piece.begin(), piece.end()}, piece.size());
    if (line.empty()) continue;
    // The card has room for three, so the last takes whatever is left.
    if (lines.size() < 3) lines.emplace_back();
    lines.back() = shortened(lines.back() + " " + line, {1, Face::mono}, 100);
  }
  std::string result = program.row_major ? "The guard: 0 <= index < width * height * depth"
                                         : "The guard: each index is from 0 to below its size";
  if (thread) {
    IndexMachine machine(program, subject.launch, subject.data->size);
    machine.run({&*thread, 1});
    result = (program.row_major ? "index = " : "x = ") + machine.printed(0, 0);
    for (int axis = 1; axis < 3 && !program.row_major; ++axis)
      result += format(", {} = {}", axis_name(axis), machine.printed(0, axis));
  }
  lines.push_back(result);
  return lines;
}

}  // namespace

std::vector<std::string> mapping_formulas(const Subject& subject,
                                          const std::optional<Thread>& thread,
                                          const std::optional<Size3>& element) {
  if (subject.data->census) return typed_formulas(subject, thread);
  const Assignment a(subject.launch, *subject.data);
  const auto first = thread && element ? a.first_element(*thread) : std::nullopt;
  std::vector<std::string> lines;
  for (int axis = 0; axis < std::max(rank(subject.data->size), rank(a.reach())); ++axis) {
    lines.push_back(format("{} = {}", axis_name(axis), right_side(a, axis, names(a, axis))));
    if (!first) continue;
    std::uint64_t turn = (*element)[axis] - (*first)[axis];
    if (a.mapping == Mapping::grid_stride) turn /= a.reach()[axis];
    if (a.mapping == Mapping::strided) turn /= a.block[axis];
    lines.back() += format(" = {} = {}", right_side(a, axis, numbers(a, axis, *thread, turn)),
                           (*element)[axis]);
  }
  return lines;
}

std::string mapping_summary(const Subject& subject) {
  const Data& data = *subject.data;
  const Assignment a(subject.launch, data);
  std::string text = format("{} {}", shape(data.size), subject.photo ? "pixels" : "elements");
  switch (data.mapping) {
    case Mapping::direct:
      text += ", one to a thread.";
      break;
    case Mapping::grid_stride:
      text += format(", in grid-stride steps of {}.", shape(a.reach()));
      break;
    case Mapping::adjacent:
      text += format(", {} adjacent ones to a thread.", shape(a.each));
      break;
    case Mapping::strided:
      text += format(", {} to a thread, a block's width apart.", shape(a.each));
      break;
    case Mapping::halo:
      text += format(". A block loads {} and computes {}.", shape(a.block), shape(a.tile()));
      break;
    case Mapping::tiles:
      text += format(". Tiles: block {}, warp {}, thread {}.", shape(a.tile()),
                     shape(Dim3(a.lanes, 1) * a.each), shape(a.each));
      break;
    case Mapping::typed:
      text += ", by a typed index.";
      break;
  }
  if (!subject.scene.auto_grid || subject.drawn != Subject::Drawn::as_asked ||
      product(a.tile()) == 0)
    return text;
  std::vector<std::string> divisions;  // With spaces at which a line does not break.
  divisions.reserve(3);
  for (int axis = 0; axis < rank(data.size); ++axis)
    divisions.push_back(format("({}\u00a0+\u00a0{})\u00a0/\u00a0{}\u00a0=\u00a0{}", data.size[axis],
                               a.tile()[axis] - 1, a.tile()[axis],
                               ceil_div(data.size[axis], a.tile()[axis])));
  return fmt::format("{} The grid rounds up: {}.", text, fmt::join(divisions, " and "));
}

}  // namespace dim3viz
