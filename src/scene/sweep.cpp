#include "scene/sweep.h"

#include <fmt/format.h>

#include <algorithm>

#include <set>

#include "base/numbers.h"
#include "base/pattern.h"
#include "base/text.h"
#include "scene/field_parts.h"

namespace dim3viz {
namespace {

bool has_axes(const Field& field) {
  const auto* typed = std::get_if<Typed>(&field.kind);
  return typed != nullptr && typed->notation == "D";
}

bool has_named_parts(const Field& field) { return field.name == "arg" || field.name == "define"; }

int axis_of(const Sweep& sweep) { return sweep.part.empty() ? 0 : sweep.part[0] - 'x'; }

Size3 swept_size(const Scene& scene, const Field& field) {
  if (field.name == "grid") return scene.launch.grid;
  if (field.name == "block") return scene.launch.block;
  return field.name == "data" ? scene.data.value_or(sample_data) : Size3(scene.tiling.per_thread);
}

void check_part(const Sweep& sweep) {
  const Field& field = *sweep.field;
  if (has_named_parts(field)) {
    if (!sweep.part.empty()) return;
    throw std::invalid_argument(
        fmt::format("{0} needs a name. For example, write {0}.N=1..8.", field.name));
  }
  if (sweep.part.empty()) return;
  if (!has_axes(field))
    throw std::invalid_argument(
        fmt::format("{} has no axes. Leave out the .{}.", field.name, sweep.part));
  if (sweep.part != "x" && sweep.part != "y" && sweep.part != "z")
    throw std::invalid_argument(fmt::format("{} is not an axis. Use x, y or z.", sweep.part));
}

}  // namespace

std::string Sweep::name() const {
  return fmt::format("{}{}{}", field->name, part.empty() ? "" : ".", part);
}

double Sweep::count() const {
  return std::floor(doubling ? std::log2(to / from) : std::abs(to - from)) + 1;
}

double Sweep::slider_positions() const { return smooth && !doubling ? 21 : count(); }

std::vector<double> Sweep::values(unsigned most) const {
  if (doubling) {
    std::vector<double> values{from};
    while (2 * values.back() <= to) values.push_back(2 * values.back());
    return values;
  }
  const auto wanted = smooth ? most : static_cast<unsigned>(std::min<double>(most, count()));
  std::vector<double> values(wanted, to);
  for (unsigned i = 0; i + 1 < wanted; ++i) values[i] = from + (to - from) * i / (wanted - 1);
  if (smooth) return values;
  for (double& value : values) value = std::round(value);
  return values;
}

void Sweep::set(Scene& scene, double value) const {
  std::string text = smooth ? fmt::to_string(value) : fmt::format("{:.0f}", value);
  if (has_axes(*field)) {
    Size3 size = swept_size(scene, *field);
    size[axis_of(*this)] = static_cast<std::uint64_t>(value);
    text = join(size, 3, ",");
  }
  assign(scene, *field, has_named_parts(*field) ? part + "=" + text : text);
}

std::optional<double> Sweep::value_in(const Scene& scene) const {
  if (has_axes(*field)) return static_cast<double>(swept_size(scene, *field)[axis_of(*this)]);
  const std::string text = value_text(*field, scene);
  if (!has_named_parts(*field)) return to_number<double>(text);
  for (const std::string_view line : lines_of(text)) {
    if (setting_name(line) == part)
      return to_number<double>(trimmed(line.substr(line.find('=') + 1)));
  }
  return std::nullopt;
}

std::optional<Sweep> parse_sweep(std::string_view text) {
  static const Pattern form(
      R"((?:--)?([A-Za-z-]+)(?:\.(\w+))?\s*=\s*(-?\d*\.?\d+)\s*\.\.\s*(-?\d*\.?\d+)\s*(\*\s*2)?)");
  const auto match = text.size() > 100 ? std::nullopt : form.match(std::string(trimmed(text)));
  if (!match || std::ranges::count(fields(), folded((*match)[1]), &Field::name) == 0)
    return std::nullopt;
  const Field& field = field_named(folded((*match)[1]));
  Sweep sweep{.field = &field,
              .part = has_named_parts(field) ? (*match)[2] : folded((*match)[2]),
              .doubling = !(*match)[5].empty(),
              .smooth = std::holds_alternative<Range>(field.kind) || field.name == "zoom" ||
                        field.name == "threshold"};
  check_part(sweep);
  const double least = sweep.smooth || has_named_parts(field) ? -1e18 : 0;
  sweep.from = parse_real((*match)[3], least, 1e18);
  sweep.to = parse_real((*match)[4], least, 1e18);
  if (sweep.doubling && (sweep.from < 1 || sweep.to < sweep.from))
    throw std::invalid_argument(
        "a sweep that doubles must start at 1 or more and go up. For example, write 32..1024*2.");
  return sweep;
}

std::vector<std::string> parse_sliders(std::string_view text) {
  constexpr std::size_t most = 4;
  std::vector<std::string> sliders;
  std::set<std::string> names;
  double frames = 1;
  for (const std::string_view piece : lines_of(text)) {
    const std::string_view line = trimmed(piece);
    if (line.empty() || folded(line) == "none") continue;
    auto sweep = parse_sweep(line);
    if (!sweep) {
      throw std::invalid_argument(fmt::format(
          "{} is not a slider. Write an option and its range: stride=1..8, block.x=32..1024*2.",
          excerpt(line)));
    }
    if (sweep->part.empty() && has_axes(*sweep->field)) sweep->part = "x";
    if (!names.insert(sweep->name()).second)
      throw std::invalid_argument(fmt::format("{} has two sliders. Keep one.", sweep->name()));
    if (sliders.size() == most)
      throw std::invalid_argument(fmt::format("a figure has up to {} sliders. Remove one.", most));
    sliders.emplace_back(line);
    frames *= sweep->slider_positions();
  }
  if (frames > most_slider_frames) {
    throw std::invalid_argument(
        fmt::format("a frame is drawn for each combination of the sliders' values. That makes "
                    "{:.0f}, and a figure has up to {}. Shorten a range, or let it double with *2.",
                    frames, most_slider_frames));
  }
  return sliders;
}

}  // namespace dim3viz
