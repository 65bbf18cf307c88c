#include "app/window/saver.h"

#include <fmt/format.h>

#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "export/png_file.h"
#include "export/saved_scene.h"
#include "launch/notation.h"
#include "views/views.h"

namespace dim3viz {
namespace {

std::string file_name(const Launch& launch, std::string_view extension) {
  return fmt::format("dim3viz-grid-{}-block-{}.{}", join(launch.grid, rank(launch.grid), "x"),
                     join(launch.block, rank(launch.block), "x"), extension);
}

std::unique_ptr<Painter> painter_or_cpu(const PathChoice& choice) {
  try {
    return make_painter(choice);
  } catch (const DeviceFailure&) {
    return std::make_unique<CpuPainter>();
  }
}

}  // namespace

void Saver::save_picture(const Subject& subject, const PathChoice& choice, Status& status) {
  status.say("Saving the picture…");
  jobs_.emplace_back(
      [subject, choice, path = folder_ / file_name(subject.launch, "png"), size = size_,
       transparent = transparent_](Progress& progress) {
        OutputFile file(absolute(path).lexically_normal());
        const Frame frame = prepare_frame(draw(subject, size), size, best_sampling, transparent);
        write_png(frame, subject.scene, *painter_or_cpu(choice), file, progress);
        return file.commit_as_new();
      },
      wake_);
}

void Saver::save_scene(const Subject& subject) {
  jobs_.emplace_back(
      [scene = subject.scene, path = folder_ / file_name(subject.requested, "json")](Progress&) {
        OutputFile file(absolute(path).lexically_normal());
        write_scene(scene, file);
        return file.commit_as_new();
      },
      wake_);
}

void Saver::collect(Status& status, bool wait) {
  for (; !jobs_.empty() && (wait || jobs_.front().ready()); jobs_.pop_front()) {
    try {
      status.say("Saved " + jobs_.front().take().string());
    } catch (const std::exception& error) {
      status.complain(std::string(error.what()) + " Name one with --pictures.");
    }
    fmt::print(stderr, "{}\n", status.text);
  }
}

void Saver::draw_controls(Status& status) {
  labelled("Size");
  if (const auto typed = text_entry("##size", fmt::format("{} x {}", size_.x, size_.y))) {
    status.attempt([&] { size_ = parse_picture_size(*typed); });
  }
  ImGui::Checkbox("Transparent background", &transparent_);
}

}  // namespace dim3viz
