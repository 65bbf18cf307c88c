#include "app/window/saver.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>
#include "app/window/widgets.h"
#include "base/clipboard.h"
#include "launch/notation.h"
#include "lesson/lesson_export.h"
#include "recording/file.h"
#include "workspace/present_gpu.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

std::string file_name(const Slide& slide, Format format) {
  const Subject& subject = slide.subject;
  const Launch& launch = format == Format::json ? subject.requested : subject.launch;
  std::string name = fmt::format("grid-{}-block-{}", join(launch.grid, rank(launch.grid), "x"),
                                 join(launch.block, rank(launch.block), "x"));
  const Scene& scene = subject.scene;
  const View& view = *scene.view;
  const std::string stem =
      view.file_stem != nullptr ? view.file_stem(scene) : std::string(view.name);
  if (!stem.empty()) name = traits_of(scene).launch ? stem + "-" + name : stem;
  if (slide.asking) name = "question";  // The launch may be the answer.
  return fmt::format("dim3viz-{}.{}", name, extension_of(format));
}

std::unique_ptr<Painter> painter_for(const PathChoice& choice) {
  try {
    return make_painter(choice);
  } catch (const DeviceFailure&) {
    return std::make_unique<CpuPainter>();
  }
}

std::string write(const Slide& slide, Format format, const ExportSettings& settings,
                  const PathChoice& choice, OutputFile& file, Progress& progress) {
  const auto device = painter_for(choice);
  BandPainter painter(*device);
  return write_slide(slide, format, settings, painter, file, progress);
}

void start_file(std::optional<OutputFile>& file, const fs::path& path) {
  try {
    file.emplace(absolute(path).lexically_normal(), OutputFile::IfTaken::number);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::string(error.what()) + " Name one with --pictures.");
  }
}

/// Makes the first of `path`, `path-2`, ... that is not there.
fs::path make_new_folder(const fs::path& path) {
  fs::path folder = path;
  std::error_code error;
  for (int number = 2; !create_directory(folder, error); ++number) {
    if (error && error != std::errc::file_exists) {
      throw std::runtime_error(
          fmt::format("Cannot make {}: {}. Name another place with --pictures.", folder.string(),
                      error.message()));
    }
    folder = fmt::format("{}-{}", path.string(), number);
  }
  return folder;
}

/// `job.output` has no extension yet. Returns the news.
std::string write_whole(LessonExport job, const PathChoice& choice, Progress& progress) {
  const bool as_pdf = job.format == Format::pdf;
  fs::path folder;
  const auto remove_if_empty = [&folder] {
    std::error_code ignored;
    fs::remove(folder, ignored);
  };
  const AtShutdown remover(remove_if_empty);
  if (!as_pdf) {
    const auto delay = delay_shutdown();
    folder = make_new_folder(job.output);
  }
  job.output =
      as_pdf ? job.output += ".pdf" : folder / fmt::format("%d.{}", extension_of(job.format));
  try {
    const auto device = painter_for(choice);
    BandPainter painter(*device);
    const ExportedLesson result = export_lesson(job, present_hardware(), painter, progress);
    return "Saved " + (as_pdf ? result.files.front() : folder).string() +
           (result.notices.empty() ? "" : ". " + result.notices.front());
  } catch (...) {
    remove_if_empty();
    throw;
  }
}

}  // namespace

void Saver::save(const Slide& slide, Format format, const PathChoice& choice) {
  const auto path = folder_ / file_name(slide, format);
  jobs_.emplace_back(
      [=, settings = settings_](Progress& progress) {
        std::optional<OutputFile> file;
        start_file(file, path);
        const std::string notice = write(slide, format, settings, choice, *file, progress);
        return "Saved " + file->commit().string() + (notice.empty() ? "" : ". " + notice);
      },
      wake_);
}

void Saver::save_picture(const Slide& slide, const PathChoice& choice, Status& status) {
  status.say("Saving the picture…");
  save(slide, format_, choice);
}

void Saver::save_scene(const Subject& subject) { save({subject}, Format::json, {}); }

void Saver::save_recording(std::shared_ptr<const Recording> recording) {
  const fs::path first = recording->files.empty() ? "program" : recording->files.front();
  jobs_.emplace_back(
      [recording = std::move(recording),
       path = folder_ / fmt::format("dim3viz-{:.60}.recording", first.stem().string())](Progress&) {
        std::optional<OutputFile> file;
        start_file(file, path);
        dim3viz::save_recording(*recording, *file);
        return "Saved " + file->commit().string();
      },
      wake_);
}

void Saver::copy_picture(const Slide& slide, const PathChoice& choice, Status& status) {
  status.say("Copying the picture…");
  jobs_.emplace_back(
      [=, settings = settings_](Progress& progress) {
        // Never committed, so nothing is left behind.
        OutputFile file(fs::temp_directory_path() / "dim3viz-clipboard.png",
                        OutputFile::IfTaken::number);
        write(slide, Format::png, settings, choice, file, progress);
        copy_png_to_clipboard(file.finished_draft());
        return std::string("Copied the picture.");
      },
      wake_);
}

void Saver::save_lesson(const Lesson& lesson, const FieldValues& options, bool as_pdf,
                        const PathChoice& choice, Status& status) {
  status.say("Saving the lesson's pages…");
  const Format picture = format_ == Format::svg ? Format::svg : Format::png;
  const LessonExport job{
      .lesson = lesson,
      .options = options,
      .format = as_pdf ? Format::pdf : picture,
      .settings = settings_,
      .output = absolute(folder_ / ("dim3viz-" + lesson.name)).lexically_normal(),
      .numbered = !as_pdf,
      .if_taken = OutputFile::IfTaken::number};
  jobs_.emplace_back([=](Progress& progress) { return write_whole(job, choice, progress); }, wake_);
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
