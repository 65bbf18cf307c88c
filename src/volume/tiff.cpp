#include "volume/tiff.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.h"
#include "volume/tiff_layout.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

/// Adds the slices of one frame to `volume.bytes`.
void read_pages(const fs::path& path, const std::string& subject, const PageStack& stack,
                std::uint64_t frame, Volume& volume, Progress& progress) {
  const auto sample = static_cast<unsigned>(frame % stack.page.samples);
  frame /= stack.page.samples;
  std::uint64_t first = 0, step = 1, slices = 1, faster = 1;
  for (const Axis& axis : stack.page_axes) {
    if (axis.spatial) {
      step = faster;
      slices = axis.length;
    } else {
      first += frame % axis.length * faster;
      frame /= axis.length;
    }
    faster *= axis.length;
  }
  const std::size_t slice_bytes = std::size_t{volume.size.x} * volume.size.y * size_of(volume.type);
  volume.bytes.reserve(slice_bytes * volume.size.z);
  // Pages can only be read in the order of the file.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> wanted;
  wanted.reserve(slices);
  for (std::uint64_t z = 0; z < slices; ++z)
    wanted.emplace_back(stack.page_of(first + z * step), z);
  std::ranges::sort(wanted);
  const std::size_t start = volume.bytes.size();
  TiffFile file(path, subject, progress);
  for (std::uint64_t page = 0, done = 0; const auto& [number, z] : wanted) {
    for (; page < number; ++page) file.next_page();
    if (file.page() != stack.page)
      throw std::runtime_error(subject + " is still being written. Wait, and open it again.");
    volume.bytes.resize(std::max(volume.bytes.size(), start + (z + 1) * slice_bytes));
    file.read(sample, std::span(volume.bytes).subspan(start + z * slice_bytes, slice_bytes));
    progress.report(start + ++done * slice_bytes, slice_bytes * volume.size.z);
  }
}

void read_page_stack(const fs::path& path, const std::string& subject, const PageStack& stack,
                     std::uint64_t frame, Volume& volume, Progress& progress) {
  if (!stack.run_offset) return read_pages(path, subject, stack, frame, volume, progress);
  Input input(path, progress, subject);
  input.skip(*stack.run_offset);
  read_array(input, stack.array(), frame, volume);
}

std::string subject_of(const fs::path& file) { return "its file " + file.filename().string(); }

PageStack only_series(const fs::path& file, Progress& progress) {
  std::vector<PageStack> series = series_of(file, subject_of(file), progress);
  if (series.size() == 1) return std::move(series.front());
  throw std::runtime_error(
      fmt::format("{} holds {} series. Open that file alone.", subject_of(file), series.size()));
}

}  // namespace

bool is_tiff(std::string_view start) {
  using namespace std::string_view_literals;
  const std::string_view magic = start.substr(0, 4);
  return magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv;
}

Volume read_tiff(const fs::path& path, Progress& progress, std::uint64_t frame) {
  const std::vector<PageStack> series = series_of(path, "it", progress);
  // The frames of each series follow those of the one before.
  std::vector<std::uint64_t> ends;
  Volume all;
  all.frames = 0;
  ends.reserve(series.size());
  for (const PageStack& stack : series) ends.push_back(all.frames += stack.plan().frames);
  require_frame(all, frame);
  const auto chosen =
      static_cast<std::size_t>(std::ranges::upper_bound(ends, frame) - ends.begin());
  const std::uint64_t first = chosen == 0 ? 0 : ends[chosen - 1];
  Volume volume = series[chosen].plan();
  read_page_stack(path, "it", series[chosen], frame - first, volume, progress);
  volume.frames = all.frames;
  if (series.size() > 1) {
    volume.add_note(
        fmt::format("It holds {} series. This is number {}, which has {} from frame {} on.",
                    series.size(), chosen + 1, counted(ends[chosen] - first, "frame"), first));
  }
  return volume;
}

Volume read_tiff_files(const std::vector<fs::path>& files, Progress& progress,
                       std::uint64_t frame) {
  const PageStack first = only_series(files.front(), progress);
  const Volume one = first.plan();
  const bool slices = one.size.z == 1 && !first.run_offset;
  PageStack all = first;
  all.is_partial = false;
  if (slices) {
    for (Axis& axis : all.page_axes) axis.spatial = false;
  }
  all.page_axes.push_back({files.size(), slices});
  Volume volume = all.plan();
  require_frame(volume, frame);
  for (const fs::path& file :
       slices ? std::span(files) : std::span(files).subspan(frame / one.frames, 1)) {
    const PageStack stack = only_series(file, progress);
    if (stack.page != first.page)
      refuse_odd_one(subject_of(file), describe(stack.page), describe(first.page));
    if (const Volume other = stack.plan(); other.size != one.size || other.frames != one.frames) {
      const auto extent = [](const Volume& v) {
        return counted(v.size.z, "slice") + " in " + counted(v.frames, "frame");
      };
      refuse_odd_one(subject_of(file), extent(other), extent(one));
    }
    if (slices && stack.run_offset)
      refuse_odd_one(subject_of(file), "images without pages", "none");
    read_page_stack(file, subject_of(file), stack, frame % one.frames, volume, progress);
  }
  return volume;
}

}  // namespace dim3viz
