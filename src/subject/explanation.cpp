#include "subject/explanation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "launch/notation.h"
#include "trace/provenance.h"

namespace dim3viz {
namespace {

constexpr std::size_t most_sources = 128;

/// One number, or a pixel's colours.
std::string point_text(const Layout& layout, std::span<const std::byte> bytes, std::uint64_t point,
                       bool is_pixel) {
  std::vector<std::string> numbers;
  for (unsigned channel = 0; channel < (is_pixel && layout.has_colour() ? 3 : 1); ++channel) {
    float number = 0;
    read_numbers(layout, bytes.subspan(point * layout.stride), channel, {&number, 1});
    numbers.push_back(layout.type.is_float() ? fmt::format("{:.5g}", number)
                                             : fmt::format("{:.0f}", number));
  }
  return numbers.size() == 1 ? numbers[0] : fmt::format("({})", fmt::join(numbers, ", "));
}

/// Notes the places in global memory that each thread reads.
class ReadLog : public sim::Observer {
 public:
  struct Read {
    unsigned thread = 0, region = 0;
    std::uint64_t byte = 0, size = 0;
  };

  void accessed(const sim::Access& access) override {
    constexpr std::size_t most_reads = 1U << 22U;
    if (access.kind == sim::Access::store || access.space == sim::Space::shared ||
        reads.size() > most_reads)
      return;
    for (const unsigned lane : sim::Lanes{access.lanes}) {
      reads.push_back({access.warp * warp_size + lane, access.regions[lane], access.offsets[lane],
                       access.size});
    }
  }

  std::vector<Read> reads;
};

class Explainer {
 public:
  /// `device` is as the step found it, or as it left it if a GPU ran it.
  Explainer(const KernelResult& result, sim::Device& device, Explanation& explanation)
      : result_(&result),
        iterated_(result.iterated.get()),
        device_(&device),
        told_(&explanation),
        pass_(&iterated_->iteration().launches()[result.buffer().writer]) {}

  /// `launch` runs the block with the options that it is given.
  template <class Launcher>
  void follow(const Thread& thread, const Launcher& launch) {
    std::optional<TracedArrays> arrays;
    const Trace trace = launch(TraceOptions{
        .launch = result_->launch,
        .arch = pass_->options.arch,
        .sms = pass_->options.sms,
        .sample = {thread.block},
        .budget = pass_->options.budget,
        .finds_races = false,
        .recorders = {[&](const DeviceState& state) {
                        arrays.emplace(*pass_->kernel, state);
                        return std::make_shared<ProvenanceRecorder>(*arrays, thread.block);
                      },
                      [](const DeviceState&) { return std::make_shared<ReadLog>(); }}});
    arrays_ = &*arrays;
    provenance_ = &trace.recorded<ProvenanceRecorder>().front()->result;
    const std::vector<ReadLog::Read>& reads = trace.recorded<ReadLog>().front()->reads;
    const std::vector<const Provenance::Write*> writes = survey_writes(thread);
    survey_reads(reads);
    if (writes.empty()) return;
    name_writer(*writes.back());
    for (const Provenance::Write* write : writes) add_sources(write->sources);
    told_->only_read = sources_.empty();
    for (const ReadLog::Read& read : reads) {
      if (told_->only_read && read.thread == id_in_block(result_->launch, *told_->writer))
        add_source(read.region, read.byte);
    }
    list_sources();
  }

 private:
  std::optional<unsigned> array_in(unsigned region) const {
    const auto& arrays = iterated_->iteration().arrays();
    const auto found =
        std::ranges::find(arrays, region, [](const auto& a) { return a.buffer.region; });
    if (found == arrays.end() || found->buffer.input.element.components.empty())
      return std::nullopt;
    return static_cast<unsigned>(found - arrays.begin());
  }

  std::uint64_t point_in(unsigned array, std::uint64_t byte) {
    auto layout = layouts_.find(array);
    if (layout == layouts_.end())
      layout = layouts_.emplace(array, iterated_->layout_of(array)).first;
    return layout->second.point_at(byte, static_cast<std::uint64_t>(product(result_->size)));
  }

  /// Returns those that last wrote each of the point's elements.
  std::vector<const Provenance::Write*> survey_writes(const Thread& thread) {
    std::set<std::uint64_t> points;
    std::map<std::uint64_t, const Provenance::Write*> last;
    Size3 low(~std::uint64_t{0});
    for (const Provenance::Write& write : provenance_->writes) {
      if (write.place.array >= arrays_->all().size()) continue;
      const TracedArray& array = (*arrays_)[write.place.array];
      if (array.region != result_->buffer().buffer.region) continue;
      const std::uint64_t index = point_in(result_->array, write.place.index * array.element.size);
      const Size3 point = unravel(index, result_->size);
      points.insert(index);
      low = min(low, point);
      told_->high = max(told_->high, point + Size3(1));
      if (!told_->point && write.thread == thread) told_->point = point;
      if (told_->point == point) last[write.place.index] = &write;
    }
    told_->low = min(low, told_->high);
    told_->points_written = points.size();
    std::vector<const Provenance::Write*> writes;
    writes.reserve(last.size());
    for (const auto& [index, write] : last) writes.push_back(write);
    return writes;
  }

  void survey_reads(const std::vector<ReadLog::Read>& reads) {
    std::set<std::uint64_t> points;
    for (const ReadLog::Read& read : reads) {
      const auto array = array_in(read.region);
      if (!array || iterated_->size_of(*array) != result_->size) continue;
      points.insert(point_in(*array, read.byte));
      points.insert(point_in(*array, read.byte + read.size - 1));
    }
    told_->points_read = points.size();
    if (told_->points_written == 0) return;
    const glm::dvec3 size(result_->size), low(told_->low), last(told_->high - Size3(1));
    for (const std::uint64_t index : points) {
      const glm::dvec3 point(unravel(index, result_->size));
      const glm::dvec3 beyond = max(max(low - point, point - last), 0.0);
      // A neighbour may lie across the edge, where the data wraps round.
      const glm::dvec3 around = size - max(point - low, last - point);
      told_->halo = max(told_->halo, Dim3(min(beyond, around)));
    }
  }

  void name_writer(const Provenance::Write& write) {
    const sim::Program& program = *pass_->program;
    told_->writer = write.thread;
    told_->file = program.file_of(write.line);
    told_->line = program.lines[write.line].number;
    told_->code = trimmed(iterated_->first().question.code->line_text(program.lines[write.line]));
  }

  /// Through any number of writes to shared memory, or to the buffers.
  void add_sources(Provenance::Tag first) {
    std::vector<bool> seen(provenance_->writes.size());
    for (std::vector rest{first}; !rest.empty();) {
      const Provenance::Tag tag = rest.back();
      rest.pop_back();
      for (const Provenance::Read& read : provenance_->reads_in(tag)) {
        if (read.write != Provenance::none) {
          if (!seen[read.write]) rest.push_back(provenance_->writes[read.write].sources);
          seen[read.write] = true;
        } else if (read.place.array < arrays_->all().size()) {
          const TracedArray& array = (*arrays_)[read.place.array];
          add_source(array.region, read.place.index * array.element.size);
        }
      }
    }
  }

  void add_source(unsigned region, std::uint64_t byte) {
    if (const auto array = array_in(region)) sources_.insert({*array, point_in(*array, byte)});
  }

  void list_sources() {
    told_->source_count = sources_.size();
    for (const auto& [array, index] : sources_ | std::views::take(most_sources)) {
      const Iteration::Array& from = iterated_->iteration().arrays()[array];
      Explanation::Source& source = told_->sources.emplace_back(from.name, std::nullopt, index);
      const bool has_points = iterated_->size_of(array) == result_->size;
      if (has_points) source.point = unravel(index, result_->size);
      if (result_->snapshot && from.written) continue;
      source.value =
          point_text(iterated_->layout_of(array), device_->memory.bytes(from.buffer.region), index,
                     has_points && result_->photo);
    }
  }

  const KernelResult* result_;
  const Iterated* iterated_;
  sim::Device* device_;
  Explanation* told_;
  const KernelPass* pass_;
  const TracedArrays* arrays_ = nullptr;
  const Provenance* provenance_ = nullptr;
  std::map<unsigned, Layout> layouts_;
  std::set<std::pair<unsigned, std::uint64_t>> sources_;  ///< Arrays, and points of them.
};

}  // namespace

std::shared_ptr<const Explanation> explain(const ExplanationQuestion& question,
                                           Progress& progress) {
  const KernelResult& result = *question.result;
  const Iteration& iteration = result.iterated->iteration();
  if (question.element && !all(lessThan(*question.element, result.size))) {
    throw std::invalid_argument(
        fmt::format("--element: {} has {} points, x first. Give one inside it.",
                    result.buffer().name, shape(result.size)));
  }
  auto told = std::make_shared<Explanation>(Explanation{question.element});
  const auto thread =
      question.element ? result.division.writer(result.launch, *question.element) : question.thread;
  const unsigned launch = result.buffer().writer;
  const bool runs = thread && contains(result.launch, *thread) && result.step > 0 &&
                    !result.stopped && result.buffer().written;
  const auto read_value = [&](const sim::Device& device) {
    if (!told->point) return;
    told->value = point_text(result.iterated->layout_of(result.array),
                             device.memory.bytes(result.buffer().buffer.region),
                             row_major(*told->point, result.size), result.photo != nullptr);
  };
  if (result.snapshot) {
    const std::scoped_lock lock(result.snapshot->mutex);
    sim::Device& device = result.snapshot->device;
    if (runs) {
      Explainer(result, device, *told).follow(*thread, [&](const TraceOptions& options) {
        return iteration.try_launch(launch, device, options, progress);
      });
    }
    read_value(device);
    return told;
  }
  Iteration::Cursor cursor(iteration, progress);
  if (runs) {
    cursor.go_to({result.step, launch});
    Explainer(result, cursor.device(), *told).follow(*thread, [&](const TraceOptions& options) {
      return cursor.try_launch(launch, options);
    });
  }
  if (told->point) {
    const auto index = row_major(*told->point, result.size);
    if (result.volume) {
      const bool is_nan = !result.volume->missing.empty() && result.volume->missing[index];
      told->value = is_nan ? "NaN" : fmt::format("{:.6g}", result.volume->voxels->at(index));
    } else {
      cursor.go_to(iteration.after(result.step));
      read_value(cursor.device());
    }
  }
  return told;
}

}  // namespace dim3viz
