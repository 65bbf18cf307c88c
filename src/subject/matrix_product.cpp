#include "subject/matrix_product.h"

#include <ranges>

#include "subject/kernel_run.h"

namespace dim3viz {
namespace {

using Indices = std::vector<std::uint64_t>;

/// How a matrix lies in an array.
struct Storage {
  unsigned array = 0;
  std::uint64_t width = 0;  ///< Of a row in memory.
  bool transposed = false;

  bool operator==(const Storage&) const = default;
};

/// Of A, B and C.
using Reading = std::array<Storage, 3>;

/// A product uses each value of two inputs several times, from global or from shared memory.
bool may_be_product(const KernelPass& pass, const PassRecord& record) {
  unsigned inputs = 0, reused = 0, outputs = 0;
  bool shares = false;
  for (std::size_t i = 0; i < record.summaries.size(); ++i) {
    const ArraySummary& summary = record.summaries[i];
    if (record.arrays[i].shared) {
      shares |= summary.read > 0;
    } else if (summary.written > 0) {
      ++outputs;
    } else if (summary.read >= 4) {
      ++inputs;
      reused += summary.most_accesses > 1 ? 1 : 0;
    }
  }
  return outputs > 0 && inputs >= 2 && (shares || reused > 0) && !pass.trace.cooperative &&
         !pass.trace.timeline.cut_short && pass.trace.blocks_run > 0;
}

Provenance follow_block(const KernelPass& pass, Progress& progress) {
  Plan plan = static_cast<const Plan&>(pass);
  const Dim3 block = plan.options.selected->block;
  plan.options.sample = {block};
  plan.options.finds_races = false;
  plan.options.recorders = {[&](const DeviceState& state) {
    return std::make_shared<ProvenanceRecorder>(TracedArrays(*pass.kernel, state), block);
  }};
  const Trace trace = carry_out(plan, progress);
  const auto recorders = trace.recorded<ProvenanceRecorder>();
  return recorders.empty() ? Provenance{} : std::move(recorders.front()->result);
}

/// From each index to the next, or 0 if that varies.
std::uint64_t stride_of(const Indices& indices) {
  const std::uint64_t stride = indices[1] - indices[0];
  const auto odd = std::ranges::adjacent_find(
      indices, [&](std::uint64_t a, std::uint64_t b) { return b - a != stride; });
  return odd == indices.end() ? stride : 0;
}

/// A row or a column of an array in memory.
struct MemoryLine {
  std::uint64_t width = 0, number = 0, count = 0;  ///< There are `count` such lines.
  bool is_row = false;
};

bool has_rows_of(const TracedArray& array, std::uint64_t width) {
  return array.size.z == 1 && array.count() > width && array.count() % width == 0;
}

/// The lines that these elements could be, from their start.
std::vector<MemoryLine> lines_of(const Indices& indices, const TracedArray& array) {
  const std::uint64_t stride = stride_of(indices), first = indices[0];
  std::vector<MemoryLine> lines;
  if (stride > 1 && first < stride && has_rows_of(array, stride))
    lines.push_back({stride, first, stride, false});
  for (const std::uint64_t width : {std::uint64_t{indices.size()}, array.size.x}) {
    if (stride == 1 && first % width == 0 && width >= indices.size() && has_rows_of(array, width))
      lines.push_back({width, first / width, array.count() / width, true});
  }
  return lines;
}

/// The ways in which this element is that of a product.
std::vector<Reading> readings_of(const Provenance::Place& output, const Ancestry& ancestry) {
  const TracedArrays& arrays = *ancestry.launches().front().arrays;
  std::map<unsigned, Indices> by_id;
  for (const Ancestry::Version& version : ancestry.ancestors(
           ancestry.last_version(ancestry.array_id(0, output.array), output.index))) {
    if (version.write == Provenance::none) by_id[version.array].push_back(version.index);
  }
  // A bias or a scale adds one element to the sources.
  std::vector<std::pair<unsigned, Indices>> factors;
  for (unsigned i = 0; i < arrays.all().size(); ++i) {
    const Indices& indices = by_id[ancestry.array_id(0, i)];
    if (!arrays[i].shared && i != output.array && indices.size() > 1)
      factors.emplace_back(i, indices);
  }
  if (factors.size() != 2 || factors[0].second.size() != factors[1].second.size()) return {};

  std::vector<Reading> readings;
  const TracedArray& result = arrays[output.array];
  for (const std::size_t left : {0U, 1U}) {
    const auto &a = factors[left], &b = factors[1 - left];
    for (const MemoryLine& row : lines_of(a.second, arrays[a.first])) {
      for (const MemoryLine& column : lines_of(b.second, arrays[b.first])) {
        for (const std::uint64_t width : {column.count, result.size.x}) {
          const Reading reading{{{a.first, row.width, !row.is_row},
                                 {b.first, column.width, column.is_row},
                                 {output.array, width}}};
          if (output.index / width == row.number && output.index % width == column.number &&
              has_rows_of(result, width) && std::ranges::count(readings, reading) == 0)
            readings.push_back(reading);
        }
      }
    }
  }
  return readings;
}

/// Some of the block's results vote. Not all need agree, since a race spoils some of them. But two
/// neighbours must, because in a convolution the first element of each row would.
std::optional<Reading> elect_reading(const Ancestry& ancestry) {
  constexpr std::size_t most_voters = 12;
  const Ancestry::Launched& launch = ancestry.launches().front();
  std::vector<Provenance::Place> outputs;
  for (const Provenance::Place& place : launch.provenance->last_writes | std::views::keys) {
    if (!(*launch.arrays)[place.array].shared) outputs.push_back(place);
  }
  const std::size_t voters = std::min(outputs.size(), most_voters);
  std::vector<Reading> votes, seconded, before;
  std::uint64_t last_index = 0;
  for (std::size_t i = 0; i < voters; ++i) {
    // They come in pairs, from the first two to the last two.
    const std::size_t which =
        voters < most_voters ? i : i / 2 * (outputs.size() - 2) / (most_voters / 2 - 1) + i % 2;
    const std::vector<Reading> readings = readings_of(outputs[which], ancestry);
    for (const Reading& reading : readings) {
      votes.push_back(reading);
      if (outputs[which].index == last_index + 1 && std::ranges::count(before, reading) > 0)
        seconded.push_back(reading);
    }
    before = readings;
    last_index = outputs[which].index;
  }
  const auto support = [&](const Reading& reading) {
    return std::pair{std::ranges::count(votes, reading),
                     -std::ranges::count(reading, true, &Storage::transposed)};
  };
  if (!seconded.empty()) return std::ranges::max(seconded, {}, support);
  // A block may have no neighbouring results, if it has only one or takes a column.
  const auto best = std::ranges::max_element(votes, {}, support);
  if (best == votes.end() || support(*best).second != 0 ||
      std::cmp_less(support(*best).first, voters))
    return std::nullopt;
  return *best;
}

MatrixProduct::Patch patch_of(Indices indices, const MatrixProduct::Matrix& matrix) {
  const std::uint64_t width = matrix.size.x, height = matrix.size.y;
  if (matrix.transposed) {
    for (std::uint64_t& index : indices) index = index % height * width + index / height;
  }
  std::ranges::sort(indices);
  indices.erase(std::ranges::unique(indices).begin(), indices.end());
  MatrixProduct::Patch patch;
  std::map<std::array<std::uint64_t, 3>, std::size_t> open;  // By column, length and next row.
  for (std::size_t i = 0, length = 1; i < indices.size(); i += std::exchange(length, 1)) {
    const std::uint64_t x = indices[i] % width, y = indices[i] / width;
    while (i + length < indices.size() && x + length < width &&
           indices[i + length] == indices[i] + length)
      ++length;
    const auto above = open.extract({x, length, y});
    if (!above) patch.push_back({{x, y, 0}, {length, 0, 1}});
    const std::size_t which = above ? above.mapped() : patch.size() - 1;
    ++patch[which].count.y;
    open[{x, length, y + 1}] = which;
  }
  return patch;
}

/// Notes what the block touched of a matrix, and returns that for each moment.
std::vector<MatrixProduct::Tile> touches_by_moment(MatrixProduct::Matrix& matrix,
                                                   const KernelPass& pass,
                                                   const PassRecord& record) {
  std::vector<MatrixProduct::Tile> tiles;
  Indices all;
  const unsigned region = record.arrays[matrix.array].region;
  Sparse<std::size_t> met_in;  // One more than the last moment that touched it.
  for (std::size_t moment = 0; moment < record.moments.size(); ++moment) {
    Indices now;
    for (const unsigned event : record.moments[moment].accesses) {
      const auto& access = std::get<sim::Access>(pass.trace.timeline.events[event]);
      if (access.lanes == 0 || access.regions[sim::first_of(access.lanes)] != region) continue;
      record.arrays.for_each_in(access, [&](unsigned array, unsigned, std::uint64_t index, auto) {
        if (array == matrix.array && std::exchange(met_in[index], moment + 1) != moment + 1)
          now.push_back(index);
      });
    }
    if (now.empty()) continue;
    all.insert(all.end(), now.begin(), now.end());
    tiles.push_back({moment, patch_of(std::move(now), matrix)});
  }
  matrix.touched = patch_of(std::move(all), matrix);
  return tiles;
}

/// The first moment after so many barriers at which the line makes an access.
std::size_t moment_of(const Provenance::Act& act, const std::vector<Moment>& moments,
                      const std::vector<std::size_t>& phase_starts) {
  std::size_t moment = phase_starts[std::min<std::size_t>(act.barriers, phase_starts.size() - 1)];
  while (moment + 1 < moments.size() && !moments[moment].barrier &&
         (moments[moment].line != act.line || moments[moment].accesses.empty()))
    ++moment;
  return moment;
}

std::vector<MatrixProduct::Tile> copied_tiles(const MatrixProduct::Matrix& matrix,
                                              const Provenance& provenance,
                                              const PassRecord& record) {
  struct Copied {
    const Provenance::Write* first = nullptr;
    Indices from, to;
  };
  std::map<std::pair<unsigned, unsigned>, Copied> by_phase;  // And by shared array.
  for (const Provenance::Write& write : provenance.writes) {
    if (write.place.array == Provenance::registers || !record.arrays[write.place.array].shared)
      continue;
    const Provenance::Node node = provenance.nodes[write.sources];
    if (write.sources == 0 || node.right != 0) continue;
    const Provenance::Place source = provenance.reads[node.left].place;
    if (source.array != matrix.array) continue;
    Copied& copied = by_phase[{write.barriers, write.place.array}];
    if (copied.first == nullptr) copied.first = &write;
    copied.from.push_back(source.index);
    copied.to.push_back(write.place.index);
  }
  std::vector<std::size_t> phase_starts{0};
  for (std::size_t i = 0; i < record.moments.size(); ++i) {
    if (record.moments[i].barrier) phase_starts.push_back(i + 1);
  }
  std::vector<MatrixProduct::Tile> tiles;
  for (const auto& [key, copied] : by_phase) {
    const auto [first, last] = std::ranges::minmax(copied.to);
    MatrixProduct::Patch patch = patch_of(copied.from, matrix);
    const Size3 count = patch.front().count;
    const bool is_plain = patch.size() == 1 && count.y > 1 && last + 1 >= first + count.x;
    tiles.push_back(
        {moment_of(*copied.first, record.moments, phase_starts), std::move(patch),
         MatrixProduct::Copy{key.second, first, last,
                             is_plain ? (last + 1 - first - count.x) / (count.y - 1) : 0}});
  }
  std::ranges::stable_sort(tiles, {}, &MatrixProduct::Tile::moment);
  return tiles;
}

}  // namespace

std::optional<MatrixProduct> find_product(const KernelPass& pass, const PassRecord& record,
                                          Progress& progress) {
  if (!may_be_product(pass, record)) return std::nullopt;
  const Provenance provenance = follow_block(pass, progress);
  const auto reading = elect_reading(Ancestry(
      {{&pass.names, pass.options.launch.grid, &record.arrays, &record.before, &provenance}}));
  if (!reading) return std::nullopt;
  MatrixProduct product;
  for (std::size_t i = 0; i < product.matrices.size(); ++i) {
    const auto [array, width, transposed] = (*reading)[i];
    const std::uint64_t height = record.arrays[array].count() / width;
    MatrixProduct::Matrix& matrix = product.matrices[i];
    matrix = {array, transposed ? Size3(height, width, 1) : Size3(width, height, 1), transposed};
    std::vector<MatrixProduct::Tile> read = touches_by_moment(matrix, pass, record);
    if (i == product.tiles.size()) break;
    product.tiles[i] = copied_tiles(matrix, provenance, record);
    if (product.tiles[i].empty()) product.tiles[i] = std::move(read);
  }
  return product;
}

}  // namespace dim3viz
