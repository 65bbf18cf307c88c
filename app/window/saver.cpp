#include "app/window/saver.h"

#include <fmt/format.h>

#include "base/clipboard.h"
#include "launch/notation.h"
#include "lesson/lesson_export.h"
#include "recording/file.h"
#include "subject/kernel_result.h"
#include "subject/live_readings.h"
#include "workspace/present_gpu.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

std::string picture_name(const Slide& slide, Format format) {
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
  // A picture of a kernel that is playing needs the voxels that only the GPU has had.
  if (const auto& live = slide.subject.live; live && live->is_ahead && format != Format::json) {
    Slide caught = slide;
    caught.subject.result = live->catch_up(progress);
    caught.subject.volume = caught.subject.result->volume;
    return write_slide(caught, format, settings, painter, file, progress);
  }
  return write_slide(slide, format, settings, painter, file, progress);
}

void start_file(std::optional<OutputFile>& file, const Destination& to) {
  try {
    file.emplace(absolute(to.path).lexically_normal(), to.if_taken);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("{} File > Export As and --pictures choose another folder.", error.what()));
  }
}

/// Makes the first of `path`, `path-2`, ... that is not there.
fs::path make_new_folder(const fs::path& path) {
  fs::path folder = path;
  std::error_code error;
  for (int number = 2; !create_directory(folder, error); ++number) {
    if (error && error != std::errc::file_exists) {
      throw std::runtime_error(fmt::format("Cannot make {}: {}. Choose another folder.",
                                           folder.string(), error.message()));
    }
    folder = fmt::format("{}-{}", path.string(), number);
  }
  return folder;
}

/// Numbered pictures go into a new folder, which is named after `job.output`. Returns the news.
std::string write_whole(LessonExport job, const PathChoice& choice, Progress& progress) {
  fs::path folder;
  const auto remove_if_empty = [&folder] {
    std::error_code ignored;
    fs::remove(folder, ignored);
  };
  const AtShutdown remover(remove_if_empty);
  if (job.numbered) {
    const auto delay = delay_shutdown();
    folder = make_new_folder(job.output.replace_extension());
    job.output = folder / fmt::format("%d.{}", extension_of(job.format));
  }
  try {
    const auto device = painter_for(choice);
    BandPainter painter(*device);
    const ExportedLesson result = export_lesson(job, present_hardware(), painter, progress);
    return "Saved " + (job.numbered ? folder : result.files.front()).string() +
           (result.notices.empty() ? "" : ". " + result.notices.front());
  } catch (...) {
    remove_if_empty();
    throw;
  }
}

}  // namespace

fs::path Saver::suggestion(const Slide& slide, Format format) const {
  return folder_ / picture_name(slide, format);
}

fs::path Saver::suggestion(const Recording& recording) const {
  const fs::path first = recording.files.empty() ? "program" : recording.files.front();
  return folder_ / fmt::format("dim3viz-{:.60}.recording", first.stem().string());
}

void Saver::save(const Slide& slide, Format format, const Destination& to) {
  status_->say(format == Format::json ? "Saving the scene…" : "Saving the picture…");
  jobs_.emplace_back(
      [=, settings = settings_for(format), choice = canvas_->choice()](Progress& progress) {
        std::optional<OutputFile> file;
        start_file(file, to);
        const std::string notice = write(slide, format, settings, choice, *file, progress);
        return "Saved " + file->commit().string() + (notice.empty() ? "" : ". " + notice);
      },
      wake_);
}

ExportSettings Saver::settings_for(Format format) const {
  ExportSettings suited = settings;
  if (format == Format::gif || format == Format::html) suited.transparent = false;
  if (format != Format::gif) suited.animation = {};
  return suited;
}

void Saver::save_recording(std::shared_ptr<const Recording> recording, const Destination& to) {
  jobs_.emplace_back(
      [recording = std::move(recording), to](Progress&) {
        std::optional<OutputFile> file;
        start_file(file, to);
        dim3viz::save_recording(*recording, *file);
        return "Saved " + file->commit().string();
      },
      wake_);
}

void Saver::copy_picture(const Slide& slide) {
  status_->say("Copying the picture…");
  jobs_.emplace_back(
      [=, settings = settings_for(Format::png), choice = canvas_->choice()](Progress& progress) {
        // Never committed, so nothing is left behind.
        OutputFile file(fs::temp_directory_path() / "dim3viz-clipboard.png",
                        OutputFile::IfTaken::number);
        write(slide, Format::png, settings, choice, file, progress);
        copy_png_to_clipboard(file.finished_draft());
        return std::string("Copied the picture.");
      },
      wake_);
}

void Saver::save_lesson(const Lesson& lesson, const FieldValues& options, Format format,
                        const Destination& to) {
  status_->say("Saving the lesson's pages…");
  LessonExport job{.lesson = lesson,
                   .options = options,
                   .format = format,
                   .settings = settings_for(format),
                   .output = absolute(to.path).lexically_normal(),
                   .numbered = has_one_page(format),
                   .if_taken = to.if_taken};
  job.settings.screen.reset();
  jobs_.emplace_back([job, choice = canvas_->choice()](
                         Progress& progress) { return write_whole(job, choice, progress); },
                     wake_);
}

std::optional<double> Saver::progress() const {
  return jobs_.empty() ? std::nullopt : std::optional(jobs_.front().fraction());
}

void Saver::cancel() {
  for (auto& job : jobs_) job.cancel();
}

void Saver::collect(bool wait) {
  Status& status = *status_;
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

}  // namespace dim3viz
