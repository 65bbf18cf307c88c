#include "web/figure_json.h"

#include <fmt/format.h>

#include "subject/code.h"
#include "subject/following.h"
#include "views/facts/facts.h"
#include "views/views.h"
#include "web/frame_store.h"
#include "web/frames.h"
#include "workspace/present_gpu.h"

namespace dim3viz::web {
namespace {

constexpr std::size_t most_mebibytes = 100;

/// Takes out the title and the caption, which the page sets itself so that they suit any screen.
/// Returns the part of the figure between them.
Box take_out_words(Figure& figure) {
  Box view{{0, 0}, figure.size};
  for (const WordsPlace& place : figure.words) {
    if (place.kind == WordsPlace::Kind::callout) continue;
    if (place.kind == WordsPlace::Kind::title) view.min.y = place.box.max.y;
    if (place.kind == WordsPlace::Kind::caption) view.max.y = place.box.min.y + 6;
    std::erase_if(figure.items, [&](const Figure::Item& item) {
      const auto* text = std::get_if<Text>(&item.primitive);
      return text != nullptr && place.box.contains(text->box().centre());
    });
  }
  return view;
}

/// Takes out the drawn track of a timeline, since the page has a real one, and closes the gap.
void take_out_tracks(Figure& figure, Box& view) {
  for (const Link& link : figure.links) {
    if (!link.scrubs) continue;
    std::erase_if(figure.items, [&](const Figure::Item& item) {
      return !std::holds_alternative<Text>(item.primitive) &&
             link.box.grown(2).contains(box_around(item));
    });
    const float middle = link.box.centre().y;
    if (std::ranges::none_of(figure.items, [&](const Figure::Item& item) {
          return box_around(item).max.y > middle;
        }))
      view.max.y = std::min(view.max.y, middle);
  }
  std::erase_if(figure.links, [](const Link& link) { return link.scrubs; });
}

/// Many cells that touch are far smaller, and quicker to show, as one image.
void embed_dense_cells(Figure& figure) {
  for (Figure::Item& item : figure.items) {
    auto* mosaic = std::get_if<Mosaic>(&item.primitive);
    if (mosaic == nullptr || mosaic->gap > 0 || mosaic->cells.size() < 1024) continue;
    // An image's colours are premultiplied, which makes no difference to these.
    mosaic->is_photo |= std::ranges::all_of(
        mosaic->cells, [](std::uint32_t cell) { return cell == 0 || cell >> 24U == 255; });
  }
}

class FigureWriter {
 public:
  FigureWriter(const Subject& subject, const FigureJob& job, BandPainter& painter,
               const ReportDone& report)
      : subject_(&subject),
        job_(&job),
        painter_(&painter),
        report_(&report),
        stock_(subject.stock),
        sliders_(sliders_of(subject.scene, job.is_answer)),
        settings_(slider_scenes(subject.scene, sliders_)) {}

  FigureJson write() && {
    const auto asked = job_->settings.animation.frames;
    if (asked && settings_.size() > 1 && *asked * settings_.size() > Animation::most_frames) {
      throw std::invalid_argument(
          fmt::format("{} frames at each of the sliders' {} settings are more than the {} that a "
                      "figure can have. "
                      "Lower --frames, or shorten a slider's range.",
                      *asked, settings_.size(), Animation::most_frames));
    }
    nlohmann::json takes = nlohmann::json::array(), sliders = nlohmann::json::array();
    for (const Scene& scene : settings_) takes.push_back(add_take(scene, takes.size()));
    std::size_t stride = takes.size();
    for (const Slider& slider : sliders_) {
      std::vector<std::string> labels(slider.values.size());
      std::ranges::transform(slider.values, labels.begin(), value_label);
      sliders.push_back(
          {{"name", slider.sweep.name()}, {"labels", labels}, {"start", slider.start}});
      stride /= labels.size();
      note_if_idle(slider, takes, stride);
    }
    result_.text = store_.json_with({{"sliders", sliders}, {"takes", takes}});
    return std::move(result_);
  }

 private:
  Subject examined(const Scene& scene) {
    (*report_)(done_);
    Subject subject = examine_with(scene, stock_, present_hardware(), within_frame_);
    stock_ = subject.stock;
    return subject;
  }

  /// As in the window, a macro such as TILE moves the launch that the file computes from it.
  Scene following_code(Scene scene) {
    if (!subject_->code || scene.kernel.source == subject_->scene.kernel.source) return scene;
    const auto code = load_code(code_question(scene), within_frame_);
    stock_.emplace_back(code_question(scene), code);
    follow_code(scene, *subject_, *code);
    return scene;
  }

  nlohmann::json add_take(const Scene& scene, std::size_t number) {
    const auto share = static_cast<unsigned>(job_->most_frames / settings_.size());
    const Subject first = examined(following_code(scene));
    const Take take = take_of(first, job_->settings.animation, share);
    if (take.scenes.size() == 1 && track_of(first).last > 0)
      result_.notices.insert("The sliders take so many frames that the timeline is left out.");
    const std::size_t all_frames = take.scenes.size() * settings_.size();
    crop_.reset();
    if (scene.bare) {
      Crop crop;
      for (const Scene& each : take.scenes) crop.include(drawn(examined(each)));
      crop_ = crop;
    }
    std::vector<std::size_t> frames;
    for (const Scene& each : take.scenes) {
      done_ = static_cast<double>(number * take.scenes.size() + frames.size()) /
              static_cast<double>(all_frames);
      const std::size_t peers = frames.size() == take.start ? settings_.size() : all_frames;
      frames.push_back(add_frame(examined(each), all_frames, peers));
    }
    return {{"frames", frames},    {"labels", take.labels}, {"steps", take.steps},
            {"marks", take.marks}, {"start", take.start},   {"seconds", take.seconds_each}};
  }

  Figure drawn(Subject subject) const {
    if (subject.scene.bare) subject.scene.words.title = subject.scene.words.caption = "";
    const auto screen = job_->settings.screen_for(Format::html);
    return draw(subject, screen.pixels, screen.text);
  }

  /// The frame shares what the page can afford with its `peers`, of which it is one. A frame at
  /// which the timeline rests has few, so it gets a read-out for nearly every cell.
  std::size_t add_frame(const Subject& subject, std::size_t all_frames, std::size_t peers) {
    const std::size_t read_outs = std::clamp<std::size_t>(300'000 / peers, 1500, 20'000);
    auto [figure, pixels] =
        sized_for_export(drawn(subject), job_->settings.size_for(Format::html), crop_);
    Box view = take_out_words(figure);
    take_out_tracks(figure, view);
    embed_dense_cells(figure);
    // Without a GPU, a volume takes seconds at the full size.
    if (peers > 1 && needs_of(subject.scene).volume) pixels = max(pixels / 3, 1);
    const Drawing drawing =
        make_drawing(figure, pixels, true, *painter_, within_frame_,
                     std::clamp<std::size_t>(1'500'000 / all_frames, 12'000, 40'000));
    if (std::string notice = notice_about(figure); !notice.empty() && all_frames == 1)
      result_.notices.insert(std::move(notice));
    const std::size_t frame =
        store_.add(drawing, view, filled_words(subject), hover_grids(figure, subject, read_outs));

    if (store_.bytes() <= most_mebibytes << 20U) return frame;
    throw std::invalid_argument(fmt::format(
        "This figure's frames would take over {} MiB, which is too much for a browser. Lower "
        "--frames or --size, or shorten a slider's range.",
        most_mebibytes));
  }

  /// Settings that are `stride` apart differ by one position of this slider.
  void note_if_idle(const Slider& slider, const nlohmann::json& takes, std::size_t stride) {
    for (std::size_t i = 0; i < takes.size(); ++i) {
      if (i / stride % slider.values.size() > 0 && takes[i] != takes[i - stride]) return;
    }
    result_.notices.insert(
        fmt::format("The slider for {} makes no difference to this figure.", slider.sweep.name()));
  }

  const Subject* subject_;
  const FigureJob* job_;
  BandPainter* painter_;
  const ReportDone* report_;
  double done_ = 0;
  Progress within_frame_;
  Stock stock_;
  std::vector<Slider> sliders_;
  std::vector<Scene> settings_;
  std::optional<Crop> crop_;
  FrameStore store_;
  FigureJson result_;
};

}  // namespace

FigureJson figure_json(const Subject& subject, const FigureJob& job, BandPainter& painter,
                       const ReportDone& report) {
  return FigureWriter(subject, job, painter, report).write();
}

}  // namespace dim3viz::web
