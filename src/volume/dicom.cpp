#include "volume/dicom.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "base/numbers.h"
#include "base/text.h"
#include "volume/dicom_file.h"
#include "volume/folder.h"
#include "volume/input.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

/// The part of the progress bar that reading the headers takes.
constexpr double scan_share = 0.3;

struct Slice : DicomImage {
  const fs::path* file = nullptr;
  double number = 0;  ///< Of its file.
  double depth = 0;   ///< Along the normal.
};

/// Images of one series that can be stacked: they have one size, type and orientation.
struct Stack {
  DicomHeader header;
  std::vector<Slice> slices;

  bool takes(const DicomHeader& other, const DicomImage& image) const {
    const auto &a = slices.front().orientation, &b = image.orientation;
    const bool parallel =
        a && b ? length((*a)[0] - (*b)[0]) + length((*a)[1] - (*b)[1]) < 0.01 : !a && !b;
    return parallel && other.size == header.size && other.type == header.type;
  }

  bool has(const fs::path* file) const {
    return std::ranges::count(slices, file, &Slice::file) > 0;
  }
};

std::string subject_of(const fs::path& file, const fs::path* named) {
  return &file == named ? "it" : "its file " + file.filename().string();
}

struct Catalogue {
  std::map<std::string, std::vector<Stack>> series;
  std::map<std::tuple<std::string, std::string, double, double>, const fs::path*> seen;
  const fs::path* chosen = nullptr;  ///< Stands for the file that was named.
  std::vector<std::string> failures;

  /// Returns the file that stands for this one: itself, or the one that it is a copy of.
  const fs::path* add(const fs::path& file, DicomHeader header) {
    const std::vector<DicomImage> images = std::move(header.images);
    header.images.clear();
    if (images.empty()) return &file;
    // Anonymisers may give all files one UID, so that alone does not show a copy.
    const double where =
        dot(images.front().position.value_or(glm::dvec3(0)), glm::dvec3(1, 1e3, 1e6));
    const auto [original, is_new] =
        seen.try_emplace({header.series, header.instance, header.number, where}, &file);
    if (!is_new && !header.instance.empty()) return original->second;
    std::vector<Stack>& stacks = series[header.series];
    for (const DicomImage& image : images) {
      // Only the latest few, so that a series in which every image turns stays quick.
      const auto recent = std::span(stacks).last(std::min<std::size_t>(stacks.size(), 64));
      const auto found = std::ranges::find_if(
          recent, [&](const Stack& stack) { return stack.takes(header, image); });
      Stack& stack = found != recent.end() ? *found : stacks.emplace_back(header);
      stack.slices.push_back({image, &file, header.number});
    }
    return &file;
  }

  /// Grey images before colour ones, then the most.
  Stack* largest(const fs::path* with) {
    Stack* best = nullptr;
    const auto rank = [](const Stack& stack) {
      return std::pair(stack.header.type.has_value(), stack.slices.size());
    };
    for (auto& [uid, stacks] : series) {
      for (Stack& stack : stacks) {
        if ((with == nullptr || stack.has(with)) && (best == nullptr || rank(stack) > rank(*best)))
          best = &stack;
      }
    }
    return best;
  }

  std::size_t stack_count() const {
    std::size_t count = 0;
    for (const auto& [uid, stacks] : series) count += stacks.size();
    return count;
  }
};

Catalogue scan(const std::vector<fs::path>& files, const fs::path* named, Progress& progress) {
  Catalogue catalogue;
  for (std::size_t i = 0; i < files.size(); ++i) {
    progress.report(scan_share * static_cast<double>(i) / static_cast<double>(files.size()));
    const std::string subject = subject_of(files[i], named);
    try {
      // This names an unreadable file or a Git LFS pointer for what it is.
      if (const Input input(files[i], progress, subject); input.length() == 0)
        throw std::runtime_error(subject + " is empty. Copy or download it again.");
      const fs::path* kept = catalogue.add(files[i], read_dicom_header(files[i], subject));
      if (&files[i] == named) catalogue.chosen = kept;
    } catch (const Cancelled&) {
      throw;
    } catch (const std::runtime_error& error) {
      if (&files[i] == named) throw;
      catalogue.failures.emplace_back(error.what());
    }
  }
  return catalogue;
}

glm::dmat3 axes_of(const DicomImage& image) {
  const glm::dmat2x3 plane = image.orientation.value_or(glm::dmat2x3(1));
  return {plane[0], plane[1], normalize(cross(plane[0], plane[1]))};
}

/// The slices by position, and those at one position by time. Without positions, by number.
std::vector<std::span<Slice>> arrange(std::vector<Slice>& slices) {
  const auto order = [](const Slice& s) { return std::tuple(s.time, s.number, s.index); };
  const glm::dvec3 normal = axes_of(slices.front())[2];
  if (std::ranges::all_of(slices, [](const Slice& s) { return s.position.has_value(); })) {
    for (Slice& slice : slices) slice.depth = dot(*slice.position, normal);
  } else {
    std::ranges::stable_sort(slices, {}, [](const Slice& s) { return s.number; });
    for (double depth = 0; Slice& slice : slices) {
      slice.position.reset();
      slice.depth = depth++;
    }
  }
  std::ranges::stable_sort(slices, {}, &Slice::depth);
  // Positions are rounded when they are written.
  const double tolerance =
      slices.front().position ? std::min(0.01, 0.05 * std::abs(slices.front().spacing.z)) : 0;
  std::vector<std::span<Slice>> levels;
  for (auto first = slices.begin(); first != slices.end();) {
    const auto last = std::find_if(
        first, slices.end(), [&](const Slice& s) { return s.depth - first->depth > tolerance; });
    std::ranges::stable_sort(levels.emplace_back(first, last), {}, order);
    first = last;
  }
  return levels;
}

/// A tilted gantry shears the stack, so z follows the positions rather than the normal.
void place(const std::vector<Slice>& slices, Volume& volume) {
  const Slice& first = slices.front();
  glm::dmat3 steps = axes_of(first);
  for (int axis = 0; axis < 3; ++axis) steps[axis] *= std::abs(first.spacing[axis]);
  if (first.position && slices.size() > 1) {
    const auto gaps = static_cast<double>(slices.size() - 1);
    steps[2] = (*slices.back().position - *first.position) / gaps;
    double least = INFINITY, most = 0;
    for (std::size_t z = 1; z < slices.size(); ++z) {
      const double gap = std::abs(slices[z].depth - slices[z - 1].depth);
      least = std::min(least, gap);
      most = std::max(most, gap);
    }
    if (most > 1.1 * least) {
      volume.add_note(fmt::format(
          "Its slices are {:.3g} to {:.3g} mm apart, but are drawn evenly. Some may be missing.",
          least, most));
    }
  }
  if (first.orientation) {
    for (int axis = 0; axis < 3; ++axis) steps[axis] *= from_lps;
  }
  volume.orient(steps, first.orientation.has_value());
}

bool share_a_scale(const std::vector<Slice>& slices) {
  return std::ranges::all_of(slices, [&](const Slice& s) {
    return s.slope == slices.front().slope && s.intercept == slices.front().intercept;
  });
}

/// In the order of the files, so that each is opened once.
void read_slices(const std::vector<Slice>& slices, VoxelType stored, const fs::path* named,
                 Volume& volume, Progress& progress) {
  std::vector<const Slice*> order;
  order.reserve(slices.size());
  for (const Slice& slice : slices) order.push_back(&slice);
  std::ranges::sort(order, {}, [](const Slice* s) { return std::pair(s->file, s->index); });
  const bool converted = !share_a_scale(slices);
  const std::size_t slice_bytes = volume.voxel_count() / slices.size() * size_of(volume.type);
  Volume image = plan_volume({volume.size.x, volume.size.y, 1}, stored);
  volume.bytes.reserve(slice_bytes * slices.size());
  std::optional<DicomPixels> pixels;
  for (std::size_t done = 0; done < order.size(); ++done) {
    const Slice& slice = *order[done];
    if (done == 0 || slice.file != order[done - 1]->file)
      pixels.emplace(*slice.file, subject_of(*slice.file, named), progress);
    const std::size_t start = static_cast<std::size_t>(&slice - slices.data()) * slice_bytes;
    if (volume.bytes.size() < start + slice_bytes) volume.bytes.resize(start + slice_bytes);
    if (converted) {
      image.bytes.resize(image.voxel_count() * size_of(stored));
      pixels->read(slice.index, image.bytes);
      image.rescale(slice.slope, slice.intercept);
      std::byte* to = &volume.bytes[start];
      image.for_each(0, image.voxel_count(), [&](double value) {
        const auto real = static_cast<float>(value);
        to = static_cast<std::byte*>(std::memcpy(to, &real, sizeof real)) + sizeof real;
      });
    } else {
      pixels->read(slice.index, std::span(volume.bytes).subspan(start, slice_bytes));
    }
    progress.report(scan_share + (1 - scan_share) * static_cast<double>(done + 1) /
                                     static_cast<double>(order.size()));
  }
  if (!converted) volume.rescale(slices.front().slope, slices.front().intercept);
}

Volume read_stack(Stack& stack, const fs::path* named, Progress& progress, std::uint64_t frame) {
  if (!stack.header.type) {
    throw std::runtime_error(
        "its DICOM images are in colour, or have packed pixels. Open a grey series, or convert "
        "it.");
  }
  const auto levels = arrange(stack.slices);
  const auto [fewest, most] = std::ranges::minmax(levels, {}, &std::span<Slice>::size);
  Volume counts;
  counts.frames = fewest.size();
  require_frame(counts, frame);
  std::vector<Slice> slices;
  slices.reserve(levels.size());
  for (const auto level : levels) slices.push_back(level[frame]);
  // A file whose spacing is negative runs against the normal, and keeps its own order.
  if (const Slice &first = slices.front(), &last = slices.back();
      first.spacing.z < 0 && first.file == last.file && first.index > last.index)
    std::ranges::reverse(slices);

  // PET scales each slice on its own, which only reals can hold.
  Volume volume = plan_volume({stack.header.size.x, stack.header.size.y, slices.size()},
                              share_a_scale(slices) ? *stack.header.type : VoxelType::float32);
  volume.frames = counts.frames;
  place(slices, volume);
  if (fewest.size() != most.size()) {
    volume.add_note(fmt::format(
        "Its positions have {} to {} images each, so some are left out, and a frame may mix times.",
        fewest.size(), most.size()));
  }
  read_slices(slices, *stack.header.type, named, volume, progress);
  return volume;
}

Volume read_series(const std::vector<fs::path>& files, const fs::path* named, Progress& progress,
                   std::uint64_t frame) {
  Catalogue catalogue = scan(files, named, progress);
  Stack* const stack = catalogue.largest(catalogue.chosen);
  if (stack == nullptr) {
    throw std::runtime_error(named == nullptr && !catalogue.failures.empty()
                                 ? catalogue.failures.front()
                                 : "it is DICOM with no image: a report, a plan, or a truncated "
                                   "file. Open a scan's images.");
  }
  Volume volume = read_stack(*stack, named, progress, frame);
  if (named == nullptr && catalogue.stack_count() > 1) {
    const std::string& name = stack->header.description;
    volume.add_note(
        fmt::format("The folder holds {} series, and this is the largest{}. To see another series, "
                    "open one of its files.",
                    catalogue.stack_count(), name.empty() ? "" : ", " + excerpt(name)));
  }
  if (!catalogue.failures.empty()) {
    volume.add_note(fmt::format("Left out {} of the folder: {}",
                                counted(catalogue.failures.size(), "file"),
                                catalogue.failures.front()));
  }
  return volume;
}

}  // namespace

bool is_dicom(std::string_view start) {
  if (start.size() >= 132 && start.substr(128, 4) == "DICM") return true;
  const auto word = [&](std::size_t at) {
    std::uint16_t value = 0;
    if (at + sizeof value <= start.size()) std::memcpy(&value, &start[at], sizeof value);
    return value;
  };
  // Two rising tags of the first group. The length follows the type's letters, if there are any.
  const bool typed = start.size() > 4 && start[4] >= 'A' && start[4] <= 'Z';
  const std::size_t next = 8U + word(typed ? 6 : 4);
  return (word(0) == 2 || word(0) == 8) && word(next) == word(0) && word(2) < word(next + 2) &&
         word(next + 2) < 0x100 && (typed || word(6) == 0);
}

std::vector<fs::path> dicom_among(std::vector<fs::path> files, Progress& progress) {
  std::erase_if(files, [&](const fs::path& file) {
    progress.check();
    std::string start(132, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    return !is_dicom(start) && folded(file.extension().string()) != ".dcm";
  });
  return files;
}

Volume read_dicom(const fs::path& path, Progress& progress, std::uint64_t frame) {
  auto files =
      dicom_among(files_in(absolute(path).parent_path(), Subfolders::no, progress), progress);
  const auto own = std::ranges::find(files, path.filename(), &fs::path::filename);
  const auto rank = static_cast<std::size_t>(own - files.begin());
  if (own == files.end()) files.push_back(path);
  return read_series(files, &files[rank], progress, frame);
}

Volume read_dicom_files(const std::vector<fs::path>& files, Progress& progress,
                        std::uint64_t frame) {
  return read_series(files, nullptr, progress, frame);
}

}  // namespace dim3viz
