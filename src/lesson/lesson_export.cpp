#include "lesson/lesson_export.h"

#include <fmt/format.h>

#include <list>

#include "base/inputs.h"
#include "base/pattern.h"
#include "export/pdf_file.h"
#include "lesson/lesson_json.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

/// Empty if the name has no place for a number. A bare `%d` takes as many digits as sort well. The
/// start of a word, as in `50%done`, is no such place.
std::optional<fs::path> numbered(fs::path path, std::size_t number, std::size_t last) {
  static const Pattern place(R"(%(?:0(\d?)d|(\d?)d(?=[ -@\[-`{-~]|$)))");
  const std::string name = path.filename().string();
  const auto match = place.first_in(name);
  if (!match) return std::nullopt;
  const std::string width = (*match)[1] + (*match)[2];
  const int digits = !width.empty() ? std::stoi(width) : (last > 99 ? 3 : 2);
  return path.replace_filename(fmt::format("{}{:0{}}{}", name.substr(0, match->start), number,
                                           digits, name.substr(match->end)));
}

void in_step(std::size_t step, const std::function<void()>& work) {
  try {
    work();
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("Step {}: {}", step + 1, error.what()));
  }
}

class Exporter {
 public:
  Exporter(const LessonExport& job, const Hardware& hardware, BandPainter& painter,
           Progress& progress)
      : job_(&job), hardware_(&hardware), painter_(&painter), progress_(&progress) {}

  ExportedLesson run() && {
    if (job_->format == Format::gif || job_->format == Format::json)
      throw std::invalid_argument(
          "A whole lesson can be written as a PDF, as a web page, or as PNG or SVG pictures. "
          "Choose one of those.");
    if (job_->format == Format::html) {
      write_web_page();
    } else {
      job_->numbered ? write_pictures() : write_document();
    }
    // A later page may have read what an earlier one would replace.
    for (auto& [path, file] : files_) {
      file.finished_draft();
      refuse_input_as_output(path);
    }
    const auto delay = delay_shutdown();
    for (auto& [path, file] : files_) {
      const fs::path taken = file.commit();
      result_.files.push_back(job_->if_taken == OutputFile::IfTaken::replace ? path : taken);
    }
    return std::move(result_);
  }

 private:
  /// A step's two pages share one subject, and the next step starts from what it loaded.
  const Slide& slide_on(std::size_t page) {
    progress_->report(page, pages_.size());
    const std::size_t step = pages_[page].step;
    if (page == 0 || pages_[page - 1].step != step) {
      in_step(step, [&] {
        slide_.subject = examine_with(scene_of(job_->lesson.steps[step], job_->options),
                                      slide_.subject.stock, *hardware_, *progress_);
      });
    }
    slide_.asking = asking_on(job_->lesson, pages_[page]);
    note(page, unfilled_notice(slide_));
    return slide_;
  }

  void note(std::size_t page, const std::string& notice) {
    if (!notice.empty()) result_.notices.push_back(fmt::format("Page {}: {}", page + 1, notice));
  }

  OutputFile& start_file(const fs::path& path) {
    return files_
        .emplace_back(std::piecewise_construct, std::tuple(path), std::tuple(path, job_->if_taken))
        .second;
  }

  void write_document() {
    const glm::ivec2 size = job_->settings.size_for(Format::pdf);
    const auto drawing_of = [&](std::size_t page) {
      const Slide& slide = slide_on(page);
      const Figure drawn = draw(slide, size);
      const auto [figure, pixels] =
          sized_for_export(drawn, size, crop_of(drawn, slide.subject.scene));
      Progress within_page;
      Drawing drawing =
          make_drawing(figure, pixels, job_->settings.transparent, *painter_, within_page);
      note(page, notice_about(figure, drawing.too_detailed));
      return drawing;
    };
    write_pdf(pages_.size(), drawing_of, start_file(job_->output));
  }

  void write_web_page() {
    if (job_->numbered)
      throw std::invalid_argument("One web page holds the whole lesson. Leave out the %d.");
    Lesson carried = job_->lesson;
    std::vector<Scene> scenes;
    for (Step& step : carried.steps) {
      in_step(scenes.size(), [&] { step.scene = scene_of(step, job_->options); });
      step.notes.clear();
      scenes.push_back(step.scene);
    }
    WebPage web_page(carried.title, scenes, job_->settings);
    OutputFile& file = start_file(job_->output);
    std::optional<WebQuestion> question;
    for (std::size_t page = 0; page < pages_.size(); ++page) {
      const Slide& slide = slide_on(page);
      if (slide.asking) {
        question = web_question(slide);
        continue;
      }
      const auto report = [&](double done) {
        progress_->report((static_cast<double>(page) + done) / static_cast<double>(pages_.size()));
      };
      in_step(pages_[page].step, [&] {
        note(page, web_page.add(slide.subject, std::exchange(question, {}), *painter_, report));
      });
    }
    web_page.write(Enclosed::lesson, lesson_to_json(carried, file.folder()), file);
    std::ranges::copy(carried_notices(carried), std::back_inserter(result_.notices));
  }

  void write_pictures() {
    for (std::size_t page = 0; page < pages_.size(); ++page) {
      OutputFile& file = start_file(*numbered(job_->output, page + 1, pages_.size()));
      const Slide& slide = slide_on(page);
      Progress within_page;
      note(page, write_slide(slide, job_->format, job_->settings, *painter_, file, within_page));
      file.finished_draft();
    }
  }

  const LessonExport* job_;
  const Hardware* hardware_;
  BandPainter* painter_;
  Progress* progress_;
  std::vector<LessonPage> pages_ = pages_of(job_->lesson);
  Slide slide_;
  std::list<std::pair<fs::path, OutputFile>> files_;
  ExportedLesson result_;
};

}  // namespace

bool is_numbered(const fs::path& path) { return numbered(path, 1, 1).has_value(); }

ExportedLesson export_lesson(const LessonExport& job, const Hardware& hardware,
                             BandPainter& painter, Progress& progress) {
  return Exporter(job, hardware, painter, progress).run();
}

}  // namespace dim3viz
