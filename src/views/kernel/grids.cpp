// The launches as a tree: the host's along the top, and under each those that its threads made.

#include <fmt/format.h>
#include "base/numbers.h"
#include "views/kernel/kernel_captions.h"
#include "views/parts/legend.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

struct Node {
  std::string kernel;
  Launch launch;
  std::string origin;
  std::optional<std::size_t> parent;
  unsigned depth = 0;
  float leaves = 0, start = 0, used = 0;  ///< Its share of the width, in leaves.
};

/// Parents come before their children.
std::vector<Node> tree_of(const KernelRun& run) {
  std::vector<Node> nodes;
  for (const KernelPass& pass : run.passes) {
    const std::size_t root = nodes.size();
    nodes.push_back({pass.kernel->name, pass.options.launch, "by the host"});
    for (const ChildGrid& child : pass.trace.children) {
      const Node& parent = nodes[root + child.parent];
      Node node{child.kernel, child.launch, "by " + describe(child.site.thread, parent.launch),
                root + child.parent, parent.depth + 1};
      nodes.push_back(std::move(node));
    }
  }
  for (std::size_t i = nodes.size(); i-- > 0;) {
    nodes[i].leaves = std::max(nodes[i].leaves, 1.0F);
    if (nodes[i].parent) nodes[*nodes[i].parent].leaves += nodes[i].leaves;
  }
  float used = 0;
  for (Node& node : nodes) {
    float& taken = node.parent ? nodes[*node.parent].used : used;
    node.start = (node.parent ? nodes[*node.parent].start : 0) + taken;
    taken += node.leaves;
  }
  return nodes;
}

bool holds_chevrons(const Node& node, const Box& box) {
  return width(print_call("", node.launch), {smallest_text}) <= box.size().x - 8;
}

/// As many of its lines as fit: the sizes first, then the name, then who launched it.
void add_node(Page& page, const Node& node, const Box& box, Colour colour) {
  page.add(Rect{.box = box, .colour = colour, .radius = std::min(8.0F, box.size().x / 2)});
  const float most = box.size().x - 8;
  const std::string sizes =
      holds_chevrons(node, box)
          ? print_call("", node.launch)
          : fmt::format("{} × {}", node.launch.blocks(), node.launch.threads_per_block());
  if (width(sizes, {smallest_text}) > most || box.size().y < 18) return;
  std::vector<std::pair<std::string, Face>> lines{{sizes, Face::regular}};
  if (box.size().y >= 42 && width(node.kernel, {smallest_text, Face::bold}) <= most)
    lines.insert(lines.begin(), {node.kernel, Face::bold});
  if (box.size().y >= 64 && width(node.origin, {smallest_text}) <= most)
    lines.emplace_back(node.origin, Face::regular);
  const float pitch = std::min(24.0F, (box.size().y - 4) / static_cast<float>(lines.size()));
  float y = box.centre().y - pitch * static_cast<float>(lines.size() - 1) / 2;
  for (const auto& [text, face] : lines) {
    page.add(placed(text, {box.centre().x, y}, anchor::centre,
                    fitted(text, {std::max(smallest_text, std::floor(0.76F * pitch)), face}, most),
                    ink_on(colour)));
    y += pitch;
  }
}

}  // namespace

void add_grids(Page& page, const Subject& subject) {
  const std::vector<Node> nodes = tree_of(*subject.run);
  const unsigned levels = std::ranges::max(nodes, {}, &Node::depth).depth + 1;
  const std::size_t hosts = subject.run->passes.size();
  add_kernel_heading(
      page, subject, std::nullopt,
      fmt::format("{} from the host and {} from kernels, in {}", counted(hosts, "grid"),
                  grouped(nodes.size() - hosts), counted(levels, "level")));
  Legend legend(page, 36);
  std::vector<std::string> kernels;
  const auto colour_of = [&](const Node& node) {
    const auto at =
        static_cast<std::size_t>(std::ranges::find(kernels, node.kernel) - kernels.begin());
    const Colour colour = categories().stops.at(at % category_count);
    if (at == kernels.size()) legend.add_swatch(colour, kernels.emplace_back(node.kernel));
    return colour;
  };

  const Box area = page.remaining().grown(glm::vec2(0, -6));
  float leaves = 0;
  for (const Node& node : nodes) leaves += node.parent ? 0 : node.leaves;
  const glm::vec2 pitch(area.size().x / leaves,
                        std::clamp(area.size().y / static_cast<float>(levels), 1.0F, 170.0F));
  const auto box_of = [&](const Node& node) {
    const glm::vec2 centre = area.min + pitch * glm::vec2(node.start + node.leaves / 2,
                                                          static_cast<float>(node.depth) + 0.5F);
    return Box{centre, centre}.grown(
        {std::clamp(0.46F * pitch.x * node.leaves, 0.5F, 140.0F), std::min(40.0F, 0.3F * pitch.y)});
  };
  // Grids that would lie on one another are drawn once.
  std::vector<const Node*> shown;
  std::set<std::pair<unsigned, int>> taken;
  for (const Node& node : nodes) {
    if (taken.emplace(node.depth, static_cast<int>(box_of(node).centre().x / 2)).second)
      shown.push_back(&node);
  }
  for (const Node* node : shown) {
    if (!node->parent) continue;
    const Box from = box_of(nodes[*node->parent]), to = box_of(*node);
    page.add(Path{{{from.centre().x, from.max.y}, {to.centre().x, to.min.y}},
                  page.style().rule,
                  std::clamp(pitch.x / 12, 0.6F, 2.0F)});
  }
  for (const Node* node : shown) {
    add_node(page, *node, box_of(*node), colour_of(*node));
    page.add_link({box_of(*node), [hint = print_call(node->kernel, node->launch) + "\n" +
                                          node->origin](glm::vec2) { return Link::Target{hint}; }});
  }
  if (!std::ranges::all_of(shown,
                           [&](const Node* node) { return holds_chevrons(*node, box_of(*node)); }))
    legend.add_note("Narrow boxes: blocks × threads.");
}

}  // namespace dim3viz
