// Which lane and register holds each element of a product's matrices.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/numbers.h"
#include "views/parts/legend.h"
#include "views/tensor/table.h"
#include "views/tensor/tensor_view.h"

namespace dim3viz {
namespace {

constexpr unsigned most_fragment_columns = 16;

struct FragmentTable {
  Mma mma;
  Mma::Operand of;
  unsigned thread;

  char letter() const { return static_cast<char>('a' + of); }
  unsigned run() const { return mma.per_register(of); }
  unsigned first_row() const { return of == Mma::b ? 0 : thread / warp_size * 16; }

  /// The elements of one cell, which is a register.
  glm::uvec2 span() const { return of == Mma::b ? glm::uvec2(1, run()) : glm::uvec2(run(), 1); }

  /// In cells. Of a warpgroup's product, only the first columns of one warp are shown.
  glm::uvec2 size() const {
    return glm::uvec2(of == Mma::a ? mma.k : std::min(mma.n, most_fragment_columns),
                      of == Mma::b ? mma.k : std::min(mma.m, 16U)) /
           span();
  }

  glm::uvec2 place(unsigned holder, unsigned reg) const {
    const Mma::Cell cell = mma.cell(of, holder, reg * run());
    return glm::uvec2(cell.column, cell.row - first_row()) / span();
  }
};

void add_fragment(Page& page, const FragmentTable& fragment, const Box& room) {
  const auto& [mma, of, thread] = fragment;
  const glm::uvec2 size = fragment.size();
  const Table table(page, room, size, {80, 36.0F * 16 / static_cast<float>(size.y)});
  table.name(fmt::format("{}, {} × {}", "ABC"[of], mma.rows(of), mma.columns(of)), 36);
  if (!mma.in_registers(of)) {
    table.fill(table.box(), page.style().surface, {"In shared memory", "Shared"});
    return;
  }
  std::map<std::pair<unsigned, unsigned>, unsigned> holders;
  const unsigned first = thread / warp_size * warp_size;
  for (unsigned holder = first; holder < first + warp_size; ++holder) {
    for (unsigned reg = 0; reg < mma.registers(of); ++reg) {
      const glm::uvec2 at = fragment.place(holder, reg);
      if (at.x >= size.x) continue;
      holders[{at.x, at.y}] = holder;
      // All cells get the same kind of label.
      const bool roomy = table.cell(at).size().x > (mma.by_warpgroup() ? 56.0F : 46.0F);
      table.fill(table.cell(at), cell_colour(reg, holder == thread),
                 {roomy ? fmt::format("{} {}{}", holder, fragment.letter(), reg)
                        : std::to_string(holder)});
    }
  }
  for (unsigned reg = 0; reg < mma.registers(of); ++reg) {
    const glm::uvec2 at = fragment.place(thread, reg);
    if (at.x < size.x) table.outline(table.cell(at));
  }
  for (unsigned x = 0; x < size.x; ++x) {
    const unsigned wide = fragment.span().x;
    table.label_column(x, wide > 1 && table.cell({}).size().x > 46 && mma.k < 100
                              ? fmt::format("{}–{}", x * wide, (x + 1) * wide - 1)
                              : std::to_string(x * wide));
  }
  for (unsigned y = 0; y < size.y; ++y)
    table.label_row(y, std::to_string(fragment.first_row() + y * fragment.span().y));
  table.link("lane", [holders](glm::uvec2 at) { return holders.at({at.x, at.y}); });
  if (of != Mma::c) return;
  page.locate_thread = [=](const Thread& t) {
    return t.thread.x / warp_size == first / warp_size
               ? std::optional(table.cell(fragment.place(t.thread.x, 0)).centre())
               : std::nullopt;
  };
}

std::string holdings_of(const Mma& mma, unsigned thread) {
  std::vector<std::string> parts;
  for (const Mma::Operand of : {Mma::a, Mma::b, Mma::c}) {
    if (!mma.in_registers(of)) continue;
    parts.push_back(fmt::format("{} of {} in {}", mma.elements(of), "ABC"[of],
                                counted(mma.registers(of), "register")));
  }
  return fmt::format("{} {} holds these elements: {}.", mma.by_warpgroup() ? "Thread" : "Lane",
                     thread, fmt::join(parts, ", "));
}

}  // namespace

void add_fragments(Page& page, const TensorCase& shown) {
  Mma mma = usual_products().at(shown.settings.instruction);
  std::string where;
  if (shown.pass != nullptr) {
    const auto& products = shown.pass->program->products;
    const auto found = std::ranges::find_if(
        products, [&](const sim::Product& each) { return shown.is_chosen(each.line); });
    if (found == products.end())
      return shown.add_excuse(page, "has no mma or wgmma (CUDA leaves WMMA's layout unspecified)");
    mma = *found;
    where = fmt::format("Line {}: ", shown.number_of(found->line));
  }
  const unsigned thread = shown.settings.lane % mma.threads();
  shown.add_heading(
      page,
      fmt::format("{}{}.{}{}", where, mma.by_warpgroup() ? "wgmma" : "mma", mma.name(),
                  page.narrow() ? "" : " adds A × B to C"),
      holdings_of(mma, thread),
      !mma.by_warpgroup()
          ? ""
          : fmt::format("Each of four warps has 16 rows, and these are warp {}'s.{}",
                        thread / warp_size,
                        mma.n > most_fragment_columns ? " Further columns go on alike." : ""));
  const std::array<FragmentTable, 3> fragments{
      {{mma, Mma::a, thread}, {mma, Mma::b, thread}, {mma, Mma::c, thread}}};
  Legend legend(page, 32);
  legend.add_title("Register");
  for (unsigned reg = 0; reg < std::min(std::max(mma.registers(Mma::a), mma.registers(Mma::c)), 8U);
       ++reg)
    legend.add_swatch(cell_colour(reg), std::to_string(reg));
  legend.add_note("A cell is one register. Its first number is the lane.");

  page.line_up();
  std::vector<float> shares;
  shares.reserve(fragments.size());
  for (const FragmentTable& each : fragments)
    shares.push_back(mma.in_registers(each.of) ? static_cast<float>(each.size().x) : 4);
  const Box area{page.remaining().min + glm::vec2(28, 54), page.remaining().max};
  const std::vector<Box> rooms = side_by_side(area, shares, 34);
  for (std::size_t i = 0; i < fragments.size(); ++i) add_fragment(page, fragments.at(i), rooms[i]);
}

}  // namespace dim3viz
