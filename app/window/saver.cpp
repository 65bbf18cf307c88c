#include "app/window/saver.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>
#include "app/window/clipboard.h"
#include "app/window/widgets.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

std::string file_name(const Launch& launch, Format format) {
  return fmt::format("dim3viz-grid-{}-block-{}.{}", join(launch.grid, rank(launch.grid), "x"),
                     join(launch.block, rank(launch.block), "x"), extension_of(format));
}

std::string write(const Subject& subject, Format format, const ExportSettings& settings,
                  const PathChoice& choice, OutputFile& file, Progress& progress) {
  std::unique_ptr<Painter> device;
  try {
    device = make_painter(choice);
  } catch (const DeviceFailure&) {
    device = std::make_unique<CpuPainter>();
  }
  BandPainter painter(*device);
  return write_export(subject, format, settings, painter, file, progress);
}

}  // namespace

void Saver::save(const Subject& subject, Format format, const PathChoice& choice) {
  const auto path =
      folder_ / file_name(format == Format::json ? subject.requested : subject.launch, format);
  jobs_.emplace_back(
      [=, settings = settings_](Progress& progress) {
        std::optional<OutputFile> file;
        try {
          file.emplace(absolute(path).lexically_normal());
        } catch (const std::runtime_error& error) {
          throw std::runtime_error(std::string(error.what()) + " Name one with --pictures.");
        }
        const std::string notice = write(subject, format, settings, choice, *file, progress);
        return "Saved " + file->commit_as_new().string() + (notice.empty() ? "" : ". " + notice);
      },
      wake_);
}

void Saver::save_picture(const Subject& subject, const PathChoice& choice, Status& status) {
  status.say("Saving the picture…");
  save(subject, format_, choice);
}

void Saver::save_scene(const Subject& subject) { save(subject, Format::json, {}); }

void Saver::copy_picture(const Subject& subject, const PathChoice& choice, Status& status) {
  status.say("Copying the picture…");
  jobs_.emplace_back(
      [=, settings = settings_](Progress& progress) {
        // Never committed, so nothing is left behind.
        OutputFile file(std::filesystem::temp_directory_path() / "dim3viz-clipboard.png");
        write(subject, Format::png, settings, choice, file, progress);
        copy_png_to_clipboard(file.finished_draft());
        return std::string("Copied the picture.");
      },
      wake_);
}

std::optional<double> Saver::progress() const {
  return jobs_.empty() ? std::nullopt : std::optional(jobs_.front().fraction());
}

void Saver::cancel() {
  for (auto& job : jobs_) job.cancel();
}

void Saver::collect(Status& status, bool wait) {
  for (; !jobs_.empty() && (wait || jobs_.front().ready()); jobs_.pop_front()) {
    try {
      status.say(jobs_.front().take());
    } catch (const Cancelled&) {
      status.say("Cancelled. Nothing was saved.");
    } catch (const std::exception& error) {
      status.complain(error.what());
    }
    fmt::print(stderr, "{}\n", status.text);
  }
}

void Saver::draw_controls(Status& status) {
  labelled("Format");
  if (auto chosen = static_cast<int>(format_);
      ImGui::Combo("##format", &chosen, "PNG\0SVG\0PDF\0GIF\0"))
    format_ = static_cast<Format>(chosen);
  const glm::ivec2 size = settings_.size_for(format_);
  labelled("Size");
  if (const auto typed = text_entry("##size", fmt::format("{} x {}", size.x, size.y)))
    status.attempt([&] { settings_.size = parse_picture_size(*typed); });
  if (format_ != Format::gif) {
    ImGui::Checkbox("Transparent background", &settings_.transparent);
    return;
  }
  settings_.transparent = false;
  labelled("Animate");
  ImGui::InputTextWithHint("##animate", "orbit, play, stride=1..8", &settings_.animation.what);
  tooltip("orbit; play; or an option and its range, such as block.x=32..1024*2 or explode=0..1");
}

}  // namespace dim3viz
