#include "scene/fields.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <ranges>

#include "base/text.h"
#include "launch/notation.h"
#include "scene/assert_message.h"
#include "scene/beside.h"
#include "scene/field_parts.h"
#include "scene/sweep.h"

namespace dim3viz {
namespace {

std::size_t parse_choice(std::string_view text, const Choice& choice) {
  std::string names;
  for (std::size_t i = 0; i < choice.options.size(); ++i) {
    if (folded(choice.options[i].name) == folded(text)) return i;
    names += (i == 0 ? "" : ", ") + choice.options[i].name;
  }
  throw std::invalid_argument(fmt::format("\"{}\" is not a choice. Use one of {}.", text, names));
}

Choice view_choice() {
  Choice choice{
      .get =
          [](const Scene& s) {
            return static_cast<std::size_t>(std::ranges::find(views(), s.view) - views().begin());
          },
      .set = [](Scene& s, std::size_t i) { switch_view(s, views()[i]); }};
  for (const View* view : views())
    choice.options.push_back({std::string(view->name), std::string(view->label)});
  return choice;
}

void parse_grid(Scene& s, std::string_view text) {
  s.kernel.own_launch = s.program.open.grid = false;
  s.auto_grid = folded(text) == "auto";
  if (!s.auto_grid) s.launch.grid = parse_dim3(text);
}

void parse_selection(Scene& s, std::string_view text) {
  s.selected = folded(text) == "none" ? std::nullopt : std::optional(parse_thread(text));
  if (!asserted_threads(text).empty()) go_to(s, *s.selected, Focus::thread);
}

std::string print_selection(const Scene& s) {
  return s.selected ? print_thread(*s.selected) : "none";
}

void parse_picture(Scene& s, std::string_view text) {
  s.picture.clear();
  if (!text.empty() && text != "none") show_picture(s, text);
}

unsigned parse_whole(std::string_view text, const Whole& whole) {
  const unsigned value = parse_unsigned(text);
  if (value >= whole.min && value <= whole.max) return value;
  throw std::invalid_argument(
      fmt::format("{} is out of range. Use {} to {}.", value, whole.min, whole.max));
}

std::vector<Field> describe() {
  using Text = std::string_view;
  return {
      {"picture", "Picture", Section::custom, "A PNG or JPEG to use as the mapping view's data",
       Typed{"FILE", parse_picture, [](const Scene& s) { return s.picture.string(); }}},
      {"view", "View", Section::custom, "What to draw", view_choice()},
      {"grid", "Grid", Section::custom,
       "Blocks in the grid: 256, 16,16, 8x8x4, or auto to cover the data",
       Typed{"D", parse_grid,
             [](const Scene& s) { return s.auto_grid ? "auto" : join(s.launch.grid, 3, ","); }}},
      {"block", "Block", Section::custom, "Threads in a block",
       Typed{"D",
             [](Scene& s, Text t) {
               s.launch.block = parse_block(t);
               s.kernel.own_launch = s.program.open.block = false;
             },
             [](const Scene& s) { return join(s.launch.block, 3, ","); }}},
      {"arch", "GPU", Section::custom,
       "The architecture whose limits apply, from sm_10 to sm_121 (default: the GPU present, else "
       "sm_90)",
       Typed{"NAME",
             [](Scene& s, Text t) {
               s.arch = parse_arch(t);
               s.gpu.reset();
               s.program.open.gpu = false;
             },
             [](const Scene& s) { return s.arch.name(); }}},
      {"gpu", "GPU", Section::custom,
       "A name such as A100; present; or limits: 'sms=4, threads=1536, blocks=8, regs=65536, "
       "shared=49152'",
       Typed{"GPU",
             [](Scene& s, Text t) {
               s.gpu = folded(t) == "auto" ? std::nullopt : std::optional(parse_gpu(t, s.arch));
               s.arch = s.gpu ? s.gpu->arch : arch_for(s.arch.capability);
               s.program.open.gpu = false;
             },
             [](const Scene& s) { return s.gpu ? print_gpu(*s.gpu) : "auto"; }}},
      {"data", "Data size", Section::data, "Size of the data, x first, or none",
       Typed{"D",
             [](Scene& s, Text t) {
               s.data = folded(t) == "none" ? std::nullopt : std::optional(parse_size(t));
               s.kernel.own_launch &= !s.data;
             },
             [](const Scene& s) { return s.data ? join(*s.data, rank(*s.data), ",") : "none"; }},
       [](const Scene& s) {
         const Needs needs = needs_of(s);
         return (!needs.volume || needs.run) && !needs.photo &&
                !(needs.run && s.kernel.feed != Feed::none);
       }},
      {"shared", "Shared bytes", Section::limits, "Dynamic shared memory per block",
       Typed{"BYTES",
             [](Scene& s, Text t) {
               s.launch.shared = parse_unsigned(t);
               s.program.open.shared = false;
             },
             [](const Scene& s) { return std::to_string(s.launch.shared); }}},
      {"regs", "Registers", Section::limits, "Registers per thread (0: not stated)",
       whole_number("N", MEMBER(launch.regs))},
      {"opt-in", "Opted in above 48 KiB", Section::limits,
       "The kernel has raised its limit of dynamic shared memory", Toggle{MEMBER(launch.opt_in)}},
      {"cluster", "Cluster", Section::limits,
       "The blocks in a cluster, for a kernel that does not declare them",
       Typed{"D", [](Scene& s, Text t) { s.launch.cluster = parse_dim3(t); },
             [](const Scene& s) { return join(s.launch.cluster, 3, ","); }}},

      {"select", "Selected", Section::custom,
       "Select a block, a block and a thread such as 2,1:5,3, or what is named by a device "
       "assert's message or a log of Compute Sanitizer or Nsight Compute",
       Typed{"BLOCK[:THREAD]", parse_selection, print_selection}},
      {"zoom", "Zoom", Section::custom, "Magnification; 1 fits the whole grid",
       Typed{"FACTOR",
             [](Scene& s, Text t) {
               s.camera.zoom = parse_real(t, 1e-9, 1e18);
               s.camera.focus = Focus::free;
             },
             [](const Scene& s) { return fmt::format("{}", s.camera.zoom); }}},
      {"centre", "Centre", Section::custom,
       "With --zoom, the point in the middle, as fractions of each axis",
       Typed{"X,Y,Z", [](Scene& s, Text t) { s.camera.centre = parse_fractions(t, -1e18, 1e18); },
             [](const Scene& s) { return print_fractions(s.camera.centre); }}},
      {"focus", "Focus", Section::custom,
       "Frame the whole grid, or go to the selected block or thread",
       choice(MEMBER(camera.focus),
              {{"grid", "Grid"}, {"block", "Block"}, {"thread", "Thread"}, {"free", "Free"}})},
      {"yaw", "Yaw", Section::custom, "In 3D, degrees around the vertical",
       Range{MEMBER(camera.yaw), -360, 360}},
      {"pitch", "Pitch", Section::custom, "In 3D, degrees above the horizon",
       Range{MEMBER(camera.pitch), -90, 90}},
      {"cut", "Cut away", Section::custom, "In 3D, the fraction of each axis to cut away",
       Typed{"X,Y,Z", [](Scene& s, Text t) { s.camera.cut = parse_fractions(t); },
             [](const Scene& s) { return print_fractions(s.camera.cut); }}},

      {"time", "Time", Section::custom, "How far the view's animation has run",
       Range{MEMBER(time)}},

      {"theme", "Theme", Section::figure, "Colours of the page",
       choice(MEMBER(theme), {{"light", "Light"}, {"dark", "Dark"}})},
      {"formulas", "Show formulas", Section::figure, "Write the index arithmetic under the picture",
       Toggle{MEMBER(formulas)}},
      {"bare", "Picture alone", Section::figure,
       "The picture alone, cropped, without headings or the timeline", Toggle{MEMBER(bare)}},
      {"title", "Title", Section::figure, "A title over the figure",
       sentence(MEMBER(words.title), Annotations::most_title)},
      {"caption", "Caption", Section::figure, "A caption under the figure",
       sentence(MEMBER(words.caption), Annotations::most_caption)},
      {"callout", "Callouts", Section::custom,
       "'thread 2,1:5,3 = TEXT' or 'element 7,3 = TEXT'; give it again for more",
       Typed{"LINES", [](Scene& s, Text t) { s.words.callouts = parse_callouts(t); },
             [](const Scene& s) { return print_callouts(s.words.callouts); }, true}},
      {"beside", "Beside it", Section::custom,
       "A second figure, which differs by these options: '--block 32,8'",
       Typed{"OPTIONS", [](Scene& s, Text t) { s.beside = parse_changes(t); },
             [](const Scene& s) { return print_changes(s.beside); }}},
      {"slider", "Sliders on a web page", Section::custom,
       "A slider on a web page, such as stride=1..8 or block.x=32..1024*2; give it again for more",
       Typed{"OPTION=A..B", [](Scene& s, Text t) { s.sliders = parse_sliders(t); },
             [](const Scene& s) { return fmt::to_string(fmt::join(s.sliders, "\n")); }, true}},
  };
}

}  // namespace

std::span<const Field> fields() {
  static const std::vector<Field> all = [] {
    std::vector<Field> list;
    for (const auto& part : {source_fields(), code_fields(), program_fields(), describe(),
                             call_fields(), data_fields()})
      list.insert(list.end(), part.begin(), part.end());
    for (const View* view : views()) {
      if (view->fields == nullptr) continue;
      for (Field& field : view->fields()) list.emplace_back(std::move(field)).view = view;
    }
    return list;
  }();
  return all;
}

const Field& field_named(std::string_view name) {
  const auto all = fields();
  const auto found = std::ranges::find(all, name, &Field::name);
  if (found == all.end()) throw std::logic_error(fmt::format("no field is named {}", name));
  return *found;
}

void assign(Scene& scene, const Field& field, std::string_view text) {
  Scene changed = scene;
  if (const auto* toggle = std::get_if<Toggle>(&field.kind)) {
    toggle->value(changed) = parse_choice(text, {.options = {{"false", ""}, {"true", ""}}}) == 1;
  } else if (const auto* range = std::get_if<Range>(&field.kind)) {
    range->value(changed) = parse_real(text, range->min, range->max);
  } else if (const auto* whole = std::get_if<Whole>(&field.kind)) {
    whole->value(changed) = parse_whole(text, *whole);
  } else if (const auto* options = std::get_if<Choice>(&field.kind)) {
    options->set(changed, parse_choice(text, *options));
  } else {
    std::get<Typed>(field.kind).parse(changed, text);
  }
  scene = std::move(changed);
}

std::string value_text(const Field& field, Scene scene) {
  if (const auto* toggle = std::get_if<Toggle>(&field.kind))
    return fmt::to_string(toggle->value(scene));
  if (const auto* range = std::get_if<Range>(&field.kind))
    return fmt::to_string(range->value(scene));
  if (const auto* whole = std::get_if<Whole>(&field.kind))
    return fmt::to_string(whole->value(scene));
  if (const auto* options = std::get_if<Choice>(&field.kind))
    return options->options[options->get(scene)].name;
  return std::get<Typed>(field.kind).print(scene);
}

void assign_all(Scene& scene, const FieldValues& values, std::string_view prefix) {
  for (const Field& field : fields()) {
    if (const auto value = values.find(field.name); value != values.end()) {
      for_option(std::string(prefix) + value->first, [&] { assign(scene, field, value->second); });
    }
  }
}

}  // namespace dim3viz
