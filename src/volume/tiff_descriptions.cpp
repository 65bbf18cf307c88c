#include "volume/tiff_descriptions.h"

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include <set>

#include "base/text.h"
#include "volume/header_text.h"
#include "volume/units.h"

namespace dim3viz {
namespace {

void set_spacing(glm::dvec3 spacing, const std::array<std::string, 3>& units, PageStack& stack) {
  const CommonUnit common = common_unit(units);
  stack.spacing = spacing * common.factors;
  stack.note = common.note;
}

/// Whatever their namespace's prefix.
std::vector<pugi::xml_node> children_named(pugi::xml_node parent, std::string_view wanted) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent) {
    const std::string_view name = child.name();
    if (name.substr(name.find(':') + 1) == wanted) found.push_back(child);
  }
  return found;
}

void read_ome_spacing(pugi::xml_node pixels, PageStack& stack) {
  glm::dvec3 spacing(1);
  std::array<std::string, 3> units;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = std::string("PhysicalSize") + "XYZ"[axis];
    const pugi::xml_attribute size = pixels.attribute(name.c_str());
    spacing[axis] = size.as_double(spacing.x);
    if (!size.empty())
      units.at(static_cast<std::size_t>(axis)) =
          pixels.attribute((name + "Unit").c_str()).as_string("um");
  }
  set_spacing(spacing, units, stack);
}

/// The place of each image along the three axes, slowest first, and its page.
using OmeImages = std::map<std::array<std::uint64_t, 3>, std::uint64_t>;

/// `axes` are the letters Z, C and T, fastest first. `pages` is the file's number of them.
OmeImages ome_images(pugi::xml_node pixels, const std::string& axes,
                     const std::vector<Axis>& lengths, std::string_view own_uuid,
                     std::uint64_t next_page, std::uint64_t pages) {
  OmeImages images;
  const auto add = [&](pugi::xml_node data, std::uint64_t page, std::uint64_t count) {
    std::array<std::uint64_t, 3> place{};
    for (std::size_t i = 0; i < 3; ++i)
      place.at(2 - i) = data.attribute((std::string("First") + axes[i]).c_str()).as_ullong();
    for (; count > 0 && page < pages && place[0] < lengths[2].length; --count) {
      if (!images.try_emplace(place, page++).second) return;
      for (std::size_t i = 0; ++place.at(2 - i) >= lengths[i].length && i < 2; ++i)
        place.at(2 - i) = 0;
    }
  };
  const std::vector<pugi::xml_node> listed = children_named(pixels, "TiffData");
  if (listed.empty()) add({}, next_page, pages);
  for (const pugi::xml_node data : listed) {
    const auto file = children_named(data, "UUID");
    if (!file.empty() && !own_uuid.empty() && trimmed(file[0].text().get()) != own_uuid) continue;
    const pugi::xml_attribute page = data.attribute("IFD");
    add(data, page.as_ullong(),
        data.attribute("PlaneCount")
            .as_ullong(data.attribute("NumPlanes").as_ullong(page.empty() ? pages : 1)));
  }
  return images;
}

/// A series may be spread over several files. False unless this file's share is a whole box of it.
bool take_ome_images(const OmeImages& images, PageStack& stack) {
  const Count whole = stack.pages();
  for (std::size_t i = 0; i < 3; ++i) {
    std::set<std::uint64_t> places;
    for (const auto& [place, page] : images) places.insert(place.at(2 - i));
    stack.page_axes[i].length = places.size();
  }
  for (const auto& [place, page] : images) stack.order.push_back(page);
  stack.is_partial = stack.pages() < whole;
  return stack.pages() == images.size();
}

}  // namespace

void read_imagej(const std::string& description, glm::dvec2 resolution, PageStack& stack) {
  Fields fields("ImageJ");
  for (const std::string_view line : lines_of(description)) {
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
  const auto unit = [&](std::string_view name) {
    return fields.has(name) ? fields.text(name) : "";
  };
  if (fields.has("unit") || fields.has("spacing")) {
    set_spacing({1.0 / resolution, std::abs(real("spacing", 1))},
                {unit("unit"), unit("yunit"), unit("zunit")}, stack);
  }
  // A straight calibration line, which is also how signed 16-bit images are kept.
  if (real("cf", -1) == 0) {
    stack.intercept = real("c0", 0);
    stack.slope = real("c1", 1);
  }
}

bool read_shape(const std::string& description, PageStack& stack) {
  std::vector<std::uint64_t> shape;
  std::string axes;
  if (description.starts_with("shape=")) {
    for (const std::string& word : words(description.substr(6), "(),L"))
      shape.push_back(to_number<std::uint64_t>(word).value_or(0));
  } else if (description.starts_with('{')) {
    try {
      const auto object =
          nlohmann::json::parse(description, [](int depth, auto, auto&) { return depth <= 2; });
      object.at("shape").get_to(shape);
      axes = object.value("axes", "");
    } catch (const nlohmann::json::exception&) {
      return false;
    }
  }
  if (std::ranges::count(shape, 0) > 0 || shape.size() > 64) return false;
  if (axes.size() != shape.size()) axes.assign(shape.size(), 'Q');
  const Count in_page = product(stack.page.size) * stack.page.samples;
  Count last = 1;
  for (; last < in_page && !shape.empty(); shape.pop_back())
    last *= std::min<Count>(shape.back(), in_page + 1);
  if (last != in_page) return false;

  // Q and I are axes of no stated kind. As in NumPy's files, the last is taken for z.
  axes.resize(shape.size());
  std::size_t depth = axes.rfind('Z');
  for (std::size_t i = 0; i < axes.size() && axes.find('Z') == std::string::npos; ++i) {
    if (shape[i] > 1 && std::string_view("QIXY").find(axes[i]) != std::string_view::npos) depth = i;
  }
  stack.page_axes.clear();
  if (depth == std::string::npos) stack.page_axes.push_back({1});
  for (std::size_t i = shape.size(); i-- > 0;) stack.page_axes.push_back({shape[i], i == depth});
  return true;
}

std::vector<PageStack> read_ome(const std::string& description, const PageStack& plain,
                                std::span<const TiffFile::Page> pages) {
  pugi::xml_document document;
  document.load_string(description.c_str());
  std::vector<PageStack> series;
  std::uint64_t used = 0;
  for (const pugi::xml_node root : children_named(document, "OME")) {
    for (const pugi::xml_node image : children_named(root, "Image")) {
      const auto pixels = children_named(image, "Pixels");
      if (pixels.empty()) continue;
      std::string axes = pixels[0].attribute("DimensionOrder").as_string();
      std::erase_if(axes, [](char letter) { return letter == 'X' || letter == 'Y'; });
      if (!std::ranges::is_permutation(axes, std::string_view("ZCT"))) return {};
      const auto channels = children_named(pixels[0], "Channel");
      const std::uint64_t samples =
          std::max(1ULL, (channels.empty() ? pugi::xml_node() : channels[0])
                             .attribute("SamplesPerPixel")
                             .as_ullong(plain.page.samples));
      PageStack stack = plain;
      stack.page_axes.clear();
      for (const char letter : axes) {
        const std::uint64_t length =
            pixels[0].attribute((std::string("Size") + letter).c_str()).as_ullong(1);
        stack.page_axes.push_back(
            {std::max<std::uint64_t>(letter == 'C' ? length / samples : length, 1), letter == 'Z'});
      }
      const OmeImages images = ome_images(pixels[0], axes, stack.page_axes,
                                          root.attribute("UUID").as_string(), used, pages.size());
      if (images.empty()) continue;
      read_ome_spacing(pixels[0], stack);
      used += images.size();
      if (used > pages.size() || !take_ome_images(images, stack)) return {};
      stack.page = pages[stack.order.front()];
      series.push_back(std::move(stack));
    }
  }
  return series;
}

}  // namespace dim3viz
