#include "volume/tiff_layout.h"

#include <fmt/format.h>

#include "launch/notation.h"
#include "volume/tiff_descriptions.h"

namespace dim3viz {
namespace {

std::string checked_description(const TiffFile& file, const std::string& subject) {
  std::string description = file.description();
  if (description.size() <= longest_header) return description;
  throw std::runtime_error(
      subject + " has a description longer than the limit of 16 MB. Export it with less metadata.");
}

/// Reads on to the last page. `shaped` gets each series that tifffile has described.
std::vector<TiffFile::Page> all_pages(TiffFile& file, const std::string& subject,
                                      const PageStack& plain, std::vector<PageStack>& shaped) {
  std::vector<TiffFile::Page> pages;
  Count described = 0;
  do {
    if (described == pages.size()) {
      PageStack stack = plain;
      stack.page = file.page();
      stack.first_page = pages.size();
      if (read_shape(checked_description(file, subject), stack))
        described += shaped.emplace_back(stack).pages();
    }
    pages.push_back(file.page());
  } while (file.next_page());
  return pages;
}

Count pages_in(const std::vector<PageStack>& series) {
  Count count = 0;
  for (const PageStack& stack : series) count += stack.pages();
  return count;
}

void require_alike(const PageStack& stack, std::span<const TiffFile::Page> pages,
                   const std::string& subject) {
  for (std::uint64_t image = 0; image < stack.pages(); ++image) {
    const std::uint64_t number = stack.page_of(image);
    if (pages[number] != stack.page)
      refuse_odd_one(fmt::format("page {} of {}", number + 1, subject), describe(pages[number]),
                     describe(stack.page));
  }
}

}  // namespace

Array PageStack::array() const {
  Array array{{{page.samples, false}, {page.size.x}, {page.size.y}}, page.type, big_endian};
  array.axes.insert(array.axes.end(), page_axes.begin(), page_axes.end());
  return array;
}

Count PageStack::pages() const {
  Count count = 1;
  for (const Axis& axis : page_axes) count = std::min(count * axis.length, Count{1} << 63U);
  return count;
}

Volume PageStack::plan() const {
  Volume volume = plan_volume(array());
  volume.orient({directions[0] * spacing.x, directions[1] * spacing.y, directions[2] * spacing.z},
                false);
  volume.rescale(slope, intercept);
  volume.note = note;
  if (is_partial)
    volume.add_note(
        "It describes more images than it holds. If the rest are in other files, open their "
        "folder.");
  return volume;
}

std::string describe(const TiffFile::Page& page) {
  return fmt::format("{} pixels of {} × {} bits ({})", join(page.size, 2, " × "), page.samples,
                     page.bits, name_of(page.type));
}

[[noreturn]] void refuse_odd_one(std::string_view subject, std::string_view has,
                                 std::string_view first) {
  throw std::runtime_error(fmt::format(
      "{} has {}, but the first has {}. Keep only the files of one stack.", subject, has, first));
}

std::vector<PageStack> series_of(const std::filesystem::path& path, const std::string& subject,
                                 Progress& progress) {
  TiffFile file(path, subject, progress);
  const std::string description = checked_description(file, subject);
  const glm::dvec2 resolution = file.resolution();
  const auto plain_offset = file.plain_offset();
  // A plain file's resolution is for printing, and says nothing about depth.
  PageStack plain{.page = file.page(),
                  .spacing = {1, resolution.x / resolution.y, 1},
                  .directions = file.directions()};
  std::vector<PageStack> series;
  const std::vector<TiffFile::Page> pages = all_pages(file, subject, plain, series);
  plain.page_axes = {{pages.size()}};
  if (description.starts_with("ImageJ=")) {
    read_imagej(description, resolution, series.emplace_back(plain));
  } else if (series.empty()) {
    series = read_ome(description, plain, pages);
  }
  if (series.size() == 1 && series[0].pages() > 1 && pages.size() == 1 && plain_offset &&
      plain.page.bits == 8 * size_of(plain.page.type)) {
    series[0].run_offset = plain_offset;
    series[0].big_endian = file.big_endian();
    return series;
  }
  // Slices that were written one at a time are each a series. Tools that take pages out of a stack,
  // or add some, leave its description as it was.
  const bool one_by_one = series.size() == pages.size() && pages.size() > 1 &&
                          std::ranges::count(pages, pages[0]) == std::ssize(pages);
  if (one_by_one || pages_in(series) != pages.size()) {
    if (!series.empty())
      plain = {.page = plain.page,
               .page_axes = plain.page_axes,
               .spacing = series[0].spacing,
               .directions = plain.directions,
               .slope = series[0].slope,
               .intercept = series[0].intercept};
    series = {plain};
  }
  for (const PageStack& stack : series) require_alike(stack, pages, subject);
  return series;
}

}  // namespace dim3viz
