#include "subject/kernel_result.h"

#include <fmt/format.h>

#include "launch/notation.h"

namespace dim3viz {
namespace {

/// Adds one array's colours to `level`, or only the one that its kernel was run on.
void add_colours(Photo::Level& level, const Layout& layout, std::span<const std::byte> bytes,
                 std::optional<unsigned> colour) {
  std::vector<float> numbers(level.pixels.size());
  const auto gain = static_cast<float>(255 * layout.slope);
  for (unsigned channel = 0; channel < (layout.has_colour() ? 3 : 1); ++channel) {
    read_numbers(layout, bytes, channel, numbers);
    std::uint32_t places = 0x010101;
    if (layout.has_colour() || colour) places = 1U << 8 * colour.value_or(channel);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const float value = numbers[i] * gain + 0.5F;
      level.pixels[i] |=
          places * static_cast<std::uint32_t>(value > 0 ? std::min(value, 255.0F) : 0);
    }
  }
}

/// Runs up to the end of the step, and notes who writes the array in it.
void run_to(KernelResult& result, Iteration::Cursor& cursor, unsigned step) {
  const Iterated& iterated = *result.iterated;
  const Iteration& iteration = iterated.iteration();
  const Iteration::Array& array = result.buffer();
  const KernelPass& writer = iteration.launches()[array.writer];
  bool whole = cursor.go_to({step, array.writer});
  // The ids of a child grid's threads are not those of the launch.
  if (whole && array.written && !writer.program->uses_runtime) {
    Writers writers(array.buffer.region, iterated.layout_of(result.array), result.size, false);
    whole = cursor.run_next(writers.recorders());
    if (whole) result.division = std::move(writers).divide(result.launch);
  }
  result.stopped = !whole || !cursor.go_to(iteration.after(step));
  result.step = cursor.place().launch == 0 ? cursor.place().step - 1 : cursor.place().step;
  for (auto& [when, finding] : cursor.findings(step))
    result.findings.push_back(in_step(when, std::move(finding)));
}

}  // namespace

std::shared_ptr<const KernelResult> make_result(const ResultQuestion& question,
                                                Progress& progress) {
  const Iterated& iterated = *question.iterated;
  const Iteration& iteration = iterated.iteration();
  const unsigned output = iterated.array_named(question.buffer);
  auto result = std::make_shared<KernelResult>(KernelResult{
      .iterated = question.iterated,
      .array = output,
      .size = iterated.size_of(output),
      .launch = iteration.launches()[iteration.arrays()[output].writer].options.launch});
  if (rank(result->size) < 2 && !iterated.holds_data(output)) {
    throw std::invalid_argument(
        fmt::format("{0} is one row, so it cannot be drawn as a volume. Choose a buffer with a "
                    "shape, such as --arg {0}=32x32x32.",
                    result->buffer().name));
  }
  const bool starts = question.step == 0 || !iteration.launches().front().ran();
  if (starts && iteration.launches().back().ran()) {
    const Launch first = iteration.launches().front().options.launch;
    if (iterated.size_of(iterated.source_of(output)) == result->size)
      result->division =
          check_shape({question.iterated, first, question.buffer}, progress)->division;
  }
  if (starts) {
    result->array = iterated.source_of(output);
    result->size = iterated.size_of(result->array);
  }

  const bool is_photo = iterated.binding() != nullptr && !iterated.binding()->data->volume;
  Photo::Level level;
  if (is_photo) {
    level.size = {result->size.x, result->size.y * result->size.z};
    level.pixels.resize(static_cast<std::size_t>(product(result->size)), 0xff000000);
  }
  for (std::size_t i = 0; i < iterated.iterations.size(); ++i) {
    Iteration::Cursor cursor(iterated.iterations[i], progress);
    if (starts || i > 0) {
      cursor.go_to(iteration.after(result->step));
    } else {
      run_to(*result, cursor, question.step);
    }
    if (!is_photo) {
      result->volume = result_volume(iterated, result->array, cursor.device(), result->step);
      continue;
    }
    add_colours(level, iterated.layout_of(result->array),
                cursor.device().memory.bytes(result->buffer().buffer.region),
                iterated.firsts[i]->question.colour);
  }
  if (is_photo) result->photo = std::make_shared<const Photo>(with_levels(std::move(level)));
  return result;
}

}  // namespace dim3viz
