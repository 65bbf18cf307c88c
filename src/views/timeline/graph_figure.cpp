#include "views/timeline/graph_figure.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "views/parts/paragraph.h"
#include "views/program/narration.h"
#include "views/timeline/graph_layers.h"
#include "views/timeline/marks.h"

namespace dim3viz::timeline {
namespace {

constexpr glm::vec2 least_pitch{128, 26}, most_pitch{310, 170}, most_node{220, 100};

/// Layers run from left to right. If they are many, they go on in a band below from right to left,
/// and so on.
class GraphPlan {
 public:
  GraphPlan(GraphLayers layers, const Box& area) : graph(std::move(layers)) {
    const std::size_t count = graph.layers.size();
    const auto across = static_cast<std::size_t>(std::max(1.0F, area.size().x / least_pitch.x));
    const std::size_t bands = ceil_div(count, across);
    columns_ = ceil_div(count, bands);
    const glm::vec2 cells(columns_, bands * graph.widest());
    pitch_ = min((area.size() - glm::vec2(bands > 1 ? 30 : 0, 0)) / cells, most_pitch);
    corner_ = area.centre() - pitch_ * cells / 2.0F;
    band_height_ = pitch_.y * static_cast<float>(graph.widest());
  }

  bool is_legible() const { return pitch_.y >= least_pitch.y; }

  /// 1 if the layer's edges leave it to the right, and -1 if to the left.
  float heading(std::size_t layer) const { return layer / columns_ % 2 == 0 ? 1 : -1; }

  Box box(std::size_t layer, std::size_t stop) const {
    const std::size_t band = layer / columns_, along = layer % columns_;
    const auto column = static_cast<float>(heading(layer) > 0 ? along : columns_ - 1 - along);
    const float row =
        static_cast<float>(stop) - static_cast<float>(graph.layers[layer].size() - 1) / 2;
    const glm::vec2 centre =
        corner_ + glm::vec2(pitch_.x * (column + 0.5F),
                            band_height_ * (static_cast<float>(band) + 0.5F) + pitch_.y * row);
    return Box{centre, centre}.grown(min(pitch_ * glm::vec2(0.72F, 0.8F), most_node) / 2.0F);
  }

  GraphLayers graph;

 private:
  std::size_t columns_ = 1;
  glm::vec2 pitch_{0}, corner_{0};
  float band_height_ = 0;
};

void add_edge(Page& page, const GraphPlan& plan, std::size_t layer, std::size_t source,
              std::size_t stop, bool known) {
  constexpr int pieces = 12;
  const Box from = plan.box(layer - 1, source), to = plan.box(layer, stop);
  const glm::vec2 out(plan.heading(layer - 1), 0), in(plan.heading(layer), 0);
  const glm::vec2 start = from.centre() + out * from.size().x / 2.0F;
  const glm::vec2 end = to.centre() - in * (to.size().x / 2 + 2), neck = end - in * 8.0F;
  const float bulge = out == in ? std::abs(neck.x - start.x) / 2 : 26;
  std::vector<glm::vec2> points;
  const int count = out == in && start.y == end.y ? 1 : pieces;
  for (int i = 0; i <= count; ++i) {
    const float t = static_cast<float>(i) / static_cast<float>(count), s = 1 - t;
    points.push_back(s * s * s * start + 3 * s * s * t * (start + out * bulge) +
                     3 * s * t * t * (neck - in * bulge) + t * t * t * neck);
  }
  if (plan.graph.layers[layer][stop].node != none) {
    points.push_back(end);
    return add_arrow(page, points, page.style().ink, !known, {{0, 0}, page.figure().size});
  }
  points.push_back(to.centre() + in * to.size().x / 2.0F);
  page.add(Path{std::move(points), page.style().ink, 2});
}

void add_node(Page& page, const Box& box, const Account& account, std::uint32_t span) {
  const Chronicle& chronicle = *account.chronicle;
  const Colour colour = colour_of(chronicle, span, page.style());
  page.add(Rect{.box = box, .colour = colour, .radius = 9});
  if (chronicle.path.has[span])
    page.add(Rect{.box = box.grown(-1), .colour = page.style().ink, .radius = 8, .stroke = 2});
  if (span == account.selected) add_selection(page, box, box.grown(8));
  const std::string name = story::printable(chronicle.label(span));
  const float most = box.size().x - 10;
  const bool two_lines = box.size().y > 40;
  const Font font =
      fitted(name, {std::clamp(std::round(box.size().y / 3.4F), 16.0F, 26.0F), Face::bold}, most);
  const glm::vec2 shift(0, two_lines ? 0.17F * box.size().y + 1 : 0);
  page.add(placed(shortened(name, font, most), box.centre() - shift, anchor::centre, font,
                  ink_on(colour)));
  if (two_lines) {
    page.add(placed(timed::duration_text(account.span(span).duration()), box.centre() + shift,
                    anchor::centre, {box.size().y > 80 ? 19.0F : 15.0F}, ink_on(colour)));
  }
}

std::string graph_words(const Chronicle& chronicle, const charted::GraphRun& graph,
                        std::uint32_t first, std::uint32_t count) {
  std::string words =
      fmt::format("graph launch {} of {}: {}, {}",
                  grouped(static_cast<Count>(&graph - chronicle.graphs.data()) + 1),
                  grouped(chronicle.graphs.size()), counted(graph.nodes.size(), "node"),
                  counted(graph.edges.size(), graph.edges_known ? "edge" : "likely edge"));
  if (count < graph.nodes.size())
    words += fmt::format(". Nodes {} to {} are shown", grouped(first + 1), grouped(first + count));
  return graph.edges_known ? words : words + ". Edges are inferred from the times";
}

}  // namespace

const charted::GraphRun* graph_in_sight(const Sight& sight, const Account& account) {
  const Chronicle& chronicle = *account.chronicle;
  if (chronicle.graphs.empty()) return nullptr;
  if (const auto* own = account.selected == none ? nullptr : chronicle.graph_of(account.selected))
    return own;
  const auto found =
      std::ranges::partition_point(chronicle.graphs, [&](const charted::GraphRun& graph) {
        return chronicle.span(graph.nodes.back()).end + account.offset < sight.range.from;
      });
  return found == chronicle.graphs.end() ? &chronicle.graphs.back() : &*found;
}

void add_graph(Page& page, const Box& area, const std::shared_ptr<const Sight>& sight,
               const Account& account, const charted::GraphRun& graph, bool clickable) {
  constexpr std::size_t most_nodes = 128;
  const Box room{area.min + glm::vec2(0, 32), area.max};
  const auto all = static_cast<std::uint32_t>(graph.nodes.size());
  const auto selected = static_cast<std::uint32_t>(
      std::ranges::lower_bound(graph.nodes, account.selected) - graph.nodes.begin());
  auto count = static_cast<std::uint32_t>(std::min(graph.nodes.size(), most_nodes));
  const auto first = [&] {
    return selected == all ? 0 : std::min(selected / count * count, all - count);
  };
  GraphPlan plan(layers_of(graph, first(), count), room);
  while (count > 1 && !plan.is_legible()) {
    count = count * 7 / 8;
    plan = {layers_of(graph, first(), count), room};
  }
  add_origin(page, area, account.activity(),
             graph_words(*account.chronicle, graph, first(), count));
  const auto& layers = plan.graph.layers;
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    for (std::size_t stop = 0; stop < layers[layer].size(); ++stop) {
      const auto& [node, sources] = layers[layer][stop];
      for (const std::size_t source : sources)
        add_edge(page, plan, layer, source, stop, graph.edges_known);
      if (node == none) continue;
      const Box box = plan.box(layer, stop);
      add_node(page, box, account, graph.nodes[node]);
      page.add_link(
          {box, [sight, account = &account, span = graph.nodes[node], clickable](glm::vec2) {
             return target_for(*sight, *account, span, clickable);
           }});
    }
  }
}

}  // namespace dim3viz::timeline
