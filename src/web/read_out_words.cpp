#include "web/read_out_words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/pattern.h"
#include "base/text.h"
#include "launch/code.h"
#include "launch/notation.h"
#include "views/mapping/mapping_code.h"
#include "views/mapping/territory.h"
#include "views/volume/look.h"

namespace dim3viz::web {
namespace {

std::string joined_lines(const std::vector<std::string>& lines) {
  return fmt::to_string(fmt::join(lines, "\n"));
}

std::string about_thread(const Launch& launch, const Thread& thread) {
  return joined_lines({thread_identity(launch, thread),
                       joined_lines(index_formulas(launch, thread)), id_formula(launch, thread)});
}

std::string about_voxel(const Subject& subject, const Pick& found) {
  std::string text = "voxel " + tuple(*found.voxel) + " = " + subject.volume->reading(*found.voxel);
  if (found.thread) return text + "\n" + thread_identity(subject.launch, *found.thread);
  return ownership_of(subject).known() ? text + "\nNo thread reaches it." : text;
}

std::string about_element(const Subject& subject, const Territory& territory, Size3 element) {
  const Occupant occupant = territory.at(element);
  const int axes = std::max(rank(territory.size()), rank(element + std::uint64_t{1}));
  const bool inside = all(lessThan(element, territory.size()));
  const std::string name =
      fmt::format("{} {}", inside ? "element" : "past the data, at", tuple(element, axes));
  if (!occupant.thread) return inside ? name + "\nNo thread reaches it." : "";
  return joined_lines({name, thread_identity(subject.launch, *occupant.thread),
                       joined_lines(mapping_formulas(subject, occupant.thread, element))});
}

}  // namespace

ReadOut read_out_of(const Link::Target& target) {
  static const Pattern about_clicks(
      R"((^|[.\n] *)(Click|Double-click|Right-click|Drag) [^.\n]*\.?)");
  ReadOut read_out{.text = target.hint};
  if (!target.changes.contains("view")) {
    for (const char* name : {"step", "event"}) {
      if (const auto found = target.changes.find(name); found != target.changes.end())
        read_out.step = to_number<unsigned>(found->second);
    }
  }
  if (!read_out.step && read_out.text.find("lick ") != std::string::npos)
    read_out.text = trimmed(about_clicks.replace_in(read_out.text.substr(0, 1000), "$1"));
  return read_out;
}

std::function<ReadOut(const Pick&)> pick_reader(const Subject& subject) {
  return
      [&subject, territory = std::shared_ptr<Territory>()](const Pick& found) mutable -> ReadOut {
        if (found.voxel && subject.volume) return {about_voxel(subject, found)};
        if (found.element) {
          if (!subject.data) return {};
          if (!territory)
            territory = std::make_shared<Territory>(subject, style_of(subject.scene.theme));
          return {about_element(subject, *territory, *found.element)};
        }
        if (found.thread) return {about_thread(subject.launch, *found.thread)};
        return {"An unused lane: the warp has 32, but the block has no more threads."};
      };
}

}  // namespace dim3viz::web
