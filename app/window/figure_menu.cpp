#include "app/window/figure_menu.h"

#include <fmt/format.h>

#include "app/window/figure_input.h"
#include "app/window/gui.h"
#include "app/window/link_input.h"
#include "app/window/saving.h"
#include "app/window/widgets.h"
#include "launch/code.h"
#include "launch/notation.h"
#include "raster/pick.h"
#include "subject/kernel_run.h"
#include "views/kernel/kernel_captions.h"
#include "views/parts/framing.h"

namespace dim3viz {
namespace {

void figure_item(const char* label, KernelFigure figure, Scene& scene,
                 const std::function<void()>& select) {
  if (scene.view != view_named("kernel") || scene.kernel.figure == figure ||
      !ImGui::MenuItem(label))
    return;
  select();
  scene.kernel.figure = figure;
}

/// Names an element of a kernel's array, and offers the threads that read and write it.
void array_items(Scene& scene, const KernelRun& run, const std::string& buffer, Size3 element) {
  const ArrayRef ref = run.find_array(buffer);
  const Size3 size = run.array(ref).size;
  if (!all(lessThan(element, size))) return;
  heading(element_name(buffer, size, row_major(element, size)).c_str());
  const Use use = run.records[ref.pass].usage[ref.array].elements.at(row_major(element, size));
  for (const auto& [label, toucher] :
       {std::pair{"Select the thread that writes it last", use.last_writer},
        {"Select the thread that reads it first", use.first_reader}}) {
    if (!toucher || !ImGui::MenuItem(label)) continue;
    scene.selected =
        thread_at(toucher.block(), toucher.thread, run.passes[ref.pass].options.launch.block);
    scene.element.reset();
  }
}

}  // namespace

void FigureMenu::look_at(const Desk& desk, glm::vec2 point) {
  const Figure& figure = desk.picture.figure();
  if (const WordsPlace* words = words_at(figure, point)) {
    words_ = *words;
  } else if (const auto target = target_at(figure, point)) {
    const auto value_of = [&](const char* name) {
      const auto found = target->changes.find(name);
      return found == target->changes.end() || found->second == "none" ? "" : found->second;
    };
    buffer_ = value_of("buffer");
    if (!value_of("element").empty()) element_ = parse_element(value_of("element"));
    if (!element_ && !value_of("select").empty()) thread_ = parse_thread(value_of("select"));
  } else if (const auto found =
                 figure.links.empty() ||
                         traits_of(desk.session.subject().scene).mouse != Traits::Mouse::arrays
                     ? pick(figure, point)
                     : std::nullopt) {
    element_ = found->element;
    if (!element_) thread_ = found->thread;
  }
}

void FigureMenu::thread_items(Desk& desk) const {
  Scene& scene = desk.session.scene();
  const Launch& launch = desk.session.subject().launch;
  const auto select = [&] {
    release(scene.camera, desk.picture.figure().viewport);
    scene.selected = thread_;
    scene.element.reset();
  };
  const std::string name =
      fmt::format("Thread {} of block {}", tuple(thread_->thread), tuple(thread_->block));
  heading(name.c_str());
  if (ImGui::MenuItem("Select the thread")) select();
  for (const auto& [label, focus] :
       {std::pair{"Zoom to its block", Focus::block}, {"Zoom to it", Focus::thread}}) {
    if (traits_of(scene).mouse == Traits::Mouse::slices || !ImGui::MenuItem(label)) continue;
    select();
    go_to(scene, *thread_, focus);
  }
  figure_item("Show its warp's lanes", KernelFigure::lanes, scene, select);
  if (ImGui::MenuItem("Add a callout…")) desk.words.add_callout({*thread_}, place_);
  if (ImGui::MenuItem("Copy its indices") && contains(launch, *thread_))
    ImGui::SetClipboardText(thread_identity(launch, *thread_).c_str());
}

void FigureMenu::element_items(Desk& desk) const {
  Scene& scene = desk.session.scene();
  const auto select = [&] {
    scene.element = element_;
    if (!buffer_.empty()) scene.kernel.buffer = buffer_;
  };
  const auto& run = desk.session.subject().run;
  const bool in_array = run && !buffer_.empty();
  if (in_array) {
    // The array may be one of the second figure's, which this run does not have.
    Status().attempt([&] { array_items(scene, *run, buffer_, *element_); });
  } else {
    const int axes = std::max(2, rank(*element_ + std::uint64_t{1}));
    heading(fmt::format("Element ({})", join(*element_, axes, ", ")).c_str());
  }
  if (ImGui::MenuItem("Select the element")) select();
  if (in_array) {
    figure_item("Show what it depends on", KernelFigure::depends, scene, select);
    figure_item("Show its data flow", KernelFigure::flow, scene, select);
  }
  if (ImGui::MenuItem("Add a callout…"))
    desk.words.add_callout({.target = *element_, .array = buffer_}, place_);
}

void FigureMenu::words_items(Desk& desk) const {
  Scene& scene = desk.session.scene();
  auto& callouts = scene.words.callouts;
  if (words_ && words_->kind == WordsPlace::Kind::callout && words_->callout < callouts.size()) {
    if (ImGui::MenuItem("Edit the callout")) desk.words.edit(scene, words_->kind, words_->callout);
    if (ImGui::MenuItem("Remove the callout"))
      callouts.erase(callouts.begin() + static_cast<std::ptrdiff_t>(words_->callout));
    ImGui::Separator();
  }
  if (ImGui::MenuItem(scene.words.title.empty() ? "Add a title…" : "Edit the title"))
    desk.words.edit(scene, WordsPlace::Kind::title);
  if (ImGui::MenuItem(scene.words.caption.empty() ? "Add a caption…" : "Edit the caption"))
    desk.words.edit(scene, WordsPlace::Kind::caption);
}

void FigureMenu::draw(Desk& desk, const Placement& placement) {
  if (item_clicked(ImGuiMouseButton_Right)) {
    *this = {};
    place_ = to_glm(ImGui::GetMousePos());
    desk.session.status.attempt([&] { look_at(desk, placement.to_figure(place_)); });
    ImGui::OpenPopup("context");
  }
  if (!ImGui::BeginPopup("context")) return;
  if (thread_) thread_items(desk);
  if (element_) element_items(desk);
  if (thread_ || element_) ImGui::Separator();
  words_items(desk);
  ImGui::Separator();
  if (ImGui::MenuItem("Fit everything", "F")) fit_everything(desk.session.scene());
  if (ImGui::MenuItem("Copy the picture", "C")) desk.saver.copy_picture(desk.session.slide());
  if (ImGui::MenuItem("Export As…", "Ctrl+E")) ask_to_export(desk);
  ImGui::EndPopup();
}

}  // namespace dim3viz
