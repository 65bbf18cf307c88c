#include "volume/tiff.h"

#include <fmt/format.h>

#include <cmath>
#include <pugixml.hpp>

#include "base/numbers.h"
#include "launch/notation.h"
#include "volume/array.h"
#include "volume/header_text.h"
#include "volume/tiff_file.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

/// What a file's pages add up to.
struct PageStack {
  TiffFile::Page page;
  std::vector<Axis> page_axes;  ///< Fastest first. One is spatial: z.
  glm::dvec3 spacing{1};
  glm::dmat3 directions{1};
  double slope = 1, intercept = 0;
  /// ImageJ gives a stack of over 4 GB one page, with the other images straight after its pixels.
  std::optional<std::uint64_t> run_offset;
  bool big_endian = false;

  Array array() const {
    Array array{{{page.samples, false}, {page.size.x}, {page.size.y}}, page.type, big_endian};
    array.axes.insert(array.axes.end(), page_axes.begin(), page_axes.end());
    return array;
  }

  Count pages() const {
    Count count = 1;
    for (const Axis& axis : page_axes) count = std::min(count * axis.length, Count{1} << 63U);
    return count;
  }

  Volume plan() const {
    Volume volume = plan_volume(array());
    volume.orient({directions[0] * spacing.x, directions[1] * spacing.y, directions[2] * spacing.z},
                  false);
    volume.rescale(slope, intercept);
    return volume;
  }
};

std::string describe(const TiffFile::Page& page) {
  return fmt::format("{} pixels of {} × {} bits ({})", join(page.size, 2, " × "), page.samples,
                     page.bits, name_of(page.type));
}

[[noreturn]] void refuse_odd_one(std::string_view subject, std::string_view has,
                                 std::string_view first) {
  throw std::runtime_error(fmt::format(
      "{} has {}, but the first has {}. Keep only the files of one stack.", subject, has, first));
}

void read_imagej(const std::string& description, glm::dvec2 resolution, PageStack& stack) {
  Fields fields("ImageJ");
  for (std::size_t start = 0, end = 0; start < description.size(); start = end + 1) {
    end = std::min(description.find('\n', start), description.size());
    const std::string_view line = std::string_view(description).substr(start, end - start);
    if (const auto equals = line.find('='); equals != std::string_view::npos)
      fields.add(line.substr(0, equals), line.substr(equals + 1));
  }
  const auto count = [&](std::string_view name, std::uint64_t absent) {
    return static_cast<std::uint64_t>(
        fields.integer_or(name, static_cast<std::int64_t>(absent), 1));
  };
  const auto real = [&](std::string_view name, double absent) {
    return fields.has(name) ? fields.reals(name, 1).front() : absent;
  };
  const std::uint64_t images = count("images", stack.page_axes.front().length);
  // Colour images count their samples as channels too.
  const std::uint64_t channels =
      images % count("channels", 1) == 0 && stack.page.samples == 1 ? count("channels", 1) : 1;
  const std::uint64_t frames = count("frames", 1);
  stack.page_axes = {{channels, false},
                     {count("slices", std::max<std::uint64_t>(images / channels / frames, 1))},
                     {frames, false}};
  if (stack.pages() != images) stack.page_axes = {{images}};
  if (fields.has("unit") || fields.has("spacing"))
    stack.spacing = {1.0 / resolution, std::abs(real("spacing", 1))};
  // A straight calibration line, which is also how signed 16-bit images are kept.
  if (real("cf", -1) == 0) {
    stack.intercept = real("c0", 0);
    stack.slope = real("c1", 1);
  }
}

/// Leaves the stack as it is if the description is not OME's, or counts pages in other files.
void read_ome(const std::string& description, PageStack& stack) {
  pugi::xml_document document;
  document.load_string(description.c_str());
  const auto pixels = document.child("OME").child("Image").child("Pixels");
  if (pixels.empty()) return;
  PageStack arranged = stack;
  arranged.page_axes.clear();
  for (const char letter : std::string_view(pixels.attribute("DimensionOrder").as_string())) {
    const std::uint64_t length =
        pixels.attribute((std::string("Size") + letter).c_str()).as_ullong(1);
    if (letter == 'C') arranged.page_axes.push_back({length / stack.page.samples, false});
    if (letter == 'Z' || letter == 'T') arranged.page_axes.push_back({length, letter == 'Z'});
  }
  if (arranged.pages() == stack.pages()) stack = arranged;
  const double x = pixels.attribute("PhysicalSizeX").as_double(1);
  stack.spacing = {x, pixels.attribute("PhysicalSizeY").as_double(x),
                   pixels.attribute("PhysicalSizeZ").as_double(x)};
}

PageStack survey(const fs::path& path, const std::string& subject, Progress& progress) {
  TiffFile file(path, subject, progress);
  const std::string description = file.description();
  if (description.size() > longest_header) {
    throw std::runtime_error(
        subject +
        " has a description longer than the limit of 16 MB. Export it with less metadata.");
  }
  const glm::dvec2 resolution = file.resolution();
  const auto plain_offset = file.plain_offset();
  // A plain file's resolution is for printing, and says nothing about depth.
  PageStack stack{.page = file.page(),
                  .spacing = {1, resolution.x / resolution.y, 1},
                  .directions = file.directions()};
  std::uint64_t pages = 1;
  for (; file.next_page(); ++pages) {
    if (const auto page = file.page(); page != stack.page)
      refuse_odd_one(fmt::format("page {} of {}", pages + 1, subject), describe(page),
                     describe(stack.page));
  }
  stack.page_axes = {{pages}};
  if (description.starts_with("ImageJ=")) {
    read_imagej(description, resolution, stack);
  } else {
    read_ome(description, stack);
  }
  if (stack.pages() > pages && pages == 1 && plain_offset &&
      stack.page.bits == 8 * size_of(stack.page.type)) {
    stack.run_offset = plain_offset;
    stack.big_endian = file.big_endian();
  } else if (stack.pages() != pages) {
    // Tools that take pages out of a stack leave its description as it was.
    stack.page_axes = {{pages}};
  }
  return stack;
}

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
  TiffFile file(path, subject, progress);
  for (std::uint64_t z = 0, page = 0; z < slices; ++z) {
    for (; page < first + z * step; ++page) file.next_page();
    if (file.page() != stack.page)
      throw std::runtime_error(subject + " is still being written. Wait, and open it again.");
    file.read(sample, volume.grow(slice_bytes));
    progress.report(volume.bytes.size(), slice_bytes * volume.size.z);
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

}  // namespace

bool is_tiff(std::string_view start) {
  using namespace std::string_view_literals;
  const std::string_view magic = start.substr(0, 4);
  return magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv;
}

Volume read_tiff(const fs::path& path, Progress& progress, std::uint64_t frame) {
  const PageStack stack = survey(path, "it", progress);
  Volume volume = stack.plan();
  require_frame(volume, frame);
  read_page_stack(path, "it", stack, frame, volume, progress);
  return volume;
}

Volume read_tiff_files(const std::vector<fs::path>& files, Progress& progress,
                       std::uint64_t frame) {
  const PageStack first = survey(files.front(), subject_of(files.front()), progress);
  const Volume one = first.plan();
  const bool slices = one.size.z == 1 && !first.run_offset;
  PageStack all = first;
  if (slices) {
    for (Axis& axis : all.page_axes) axis.spatial = false;
  }
  all.page_axes.push_back({files.size(), slices});
  Volume volume = all.plan();
  require_frame(volume, frame);
  for (const fs::path& file :
       slices ? std::span(files) : std::span(files).subspan(frame / one.frames, 1)) {
    const PageStack stack = survey(file, subject_of(file), progress);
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
