#pragma once

// One HTML file that needs nothing else. docs/web-pages.md describes what a reader can do with it.

#include "export/html_file.h"
#include "web/figure_json.h"

namespace dim3viz {

/// With its placeholders filled.
struct WebQuestion {
  std::string text, code;
  std::vector<std::string> answers;  ///< Any of them is right, and the first is shown.
};

class WebPage {
 public:
  static constexpr unsigned most_frames = 6000;

  /// `scenes` are all that will be added. Throws std::invalid_argument if they need too many
  /// frames.
  WebPage(std::string title, std::span<const Scene> scenes, ExportSettings settings);

  /// Draws a figure's frames. Returns what the user should know, or "".
  std::string add(const Subject& subject, const std::optional<WebQuestion>& question,
                  BandPainter& painter, const web::ReportDone& report);

  /// `json` is the scene or the lesson that the page carries.
  void write(Enclosed kind, const std::string& json, OutputFile& file) const;

 private:
  std::string title_;
  ExportSettings settings_;
  unsigned frames_each_;
  std::vector<std::string> steps_;  ///< As JSON.
};

}  // namespace dim3viz
