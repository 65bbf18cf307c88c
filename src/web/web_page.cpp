#include "web/web_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include <nlohmann/json.hpp>

#include "export/svg_file.h"
#include "scene/sweep.h"
#include "views/parts/style.h"

#include "web/page_texts.h"

namespace dim3viz {
namespace {

/// Compressed, in base64.
std::string packed(std::span<const unsigned char> bytes) {
  uLongf size = compressBound(bytes.size());
  std::vector<unsigned char> compressed(size);
  if (compress(compressed.data(), &size, bytes.data(), bytes.size()) != Z_OK)
    throw std::bad_alloc();
  return base64(std::span(compressed).first(size));
}

std::string page_json(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

nlohmann::json colours_of(Theme theme) {
  const Style& style = style_of(theme);
  return {{"background", hex_colour(style.background)},
          {"surface", hex_colour(style.surface)},
          {"rule", hex_colour(style.rule)},
          {"muted", hex_colour(style.muted)},
          {"ink", hex_colour(style.ink)},
          {"accent", hex_colour(style.accent)},
          {"on-accent", hex_colour(ink_on(style.accent))},
          {"warning", hex_colour(style.warning)},
          {"warning-surface", hex_colour(style.warning_surface)}};
}

double slider_frames(const Scene& scene) {
  double frames = 1;
  for (const std::string& slider : scene.sliders) frames *= parse_sweep(slider)->slider_positions();
  return frames;
}

}  // namespace

WebPage::WebPage(std::string title, std::span<const Scene> scenes, ExportSettings settings)
    : title_(std::move(title)),
      settings_(std::move(settings)),
      frames_each_(
          std::min(Animation::most_frames, most_frames / static_cast<unsigned>(scenes.size()))) {
  if (settings_.transparent)
    throw std::invalid_argument("A web page has its theme's background. Turn transparency off.");
  double frames = 0;
  for (const Scene& scene : scenes)
    frames += slider_frames(scene) * settings_.animation.frames.value_or(1);
  if (scenes.size() == 1 || frames <= most_frames) return;
  throw std::invalid_argument(fmt::format(
      "This lesson would take {:.0f} frames, and a page has up to {}. Shorten the sliders' ranges, "
      "lower --frames, or split the lesson.",
      frames, most_frames));
}

std::string WebPage::add(const Subject& subject, const std::optional<WebQuestion>& question,
                         BandPainter& painter, const web::ReportDone& report) {
  const web::FigureJson figure =
      web::figure_json(subject, {settings_, frames_each_, question.has_value()}, painter, report);
  nlohmann::json step{{"colours", colours_of(subject.scene.theme)},
                      {"dark", subject.scene.theme == Theme::dark},
                      {"figure", packed({reinterpret_cast<const unsigned char*>(figure.text.data()),
                                         figure.text.size()})}};
  if (question) {
    step["question"] = {
        {"text", question->text}, {"code", question->code}, {"answers", question->answers}};
  }
  steps_.push_back(page_json(step));
  return fmt::to_string(fmt::join(figure.notices, " "));
}

void WebPage::write(Enclosed kind, const std::string& json, OutputFile& file) const {
  const nlohmann::json fonts{{"regular", packed(font_file(Face::regular))},
                             {"bold", packed(font_file(Face::bold))},
                             {"mono", packed(font_file(Face::mono))}};
  const std::string data = fmt::format(R"({{"title":{},"fonts":{},"steps":[{}]}})",
                                       page_json(title_), page_json(fonts), fmt::join(steps_, ","));
  file.write(fmt::format(
      R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
{}
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
{}
<!-- The fonts are IBM Plex Sans (© IBM Corp.) and Source Code Pro (© Adobe), under the SIL Open Font License 1.1. -->
<style>
{}</style>
</head>
<body>
{}{}
<script>
"use strict";
{}</script>
</body>
</html>
)",
      enclosed_element(kind, json), title_element(title_), web::page_style, web::page_body,
      json_element("data", data), web::page_script));
}

}  // namespace dim3viz
