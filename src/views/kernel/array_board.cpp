#include "views/kernel/array_board.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "views/kernel/array_settings.h"

namespace dim3viz {
namespace {

/// An array of another run stands for this one's if it has the same name and length.
std::optional<std::size_t> find_match(const ArrayBoard& board, const KernelRun& run,
                                      const KernelRun& other, ArrayRef ref) {
  for (std::size_t i = 0; i < board.states.size(); ++i) {
    const ArrayRef own = board.states[i]->ref;
    if (run.name(own) == other.name(ref) && run.array(own).count() == other.array(ref).count() &&
        run.array(own).shared == other.array(ref).shared)
      return i;
  }
  return std::nullopt;
}

void reshape(Panel& panel, Size3 size, const Camera& camera) {
  if (std::exchange(panel.size, size) == size) return;
  panel.shown = extent_in_view(size, camera);
  panel.type += fmt::format(" as {} × {}", size.y, size.x);
}

void move_up(ArrayBoard& board, std::size_t from, std::size_t to) {
  const auto rotate = [&](auto& list) { std::rotate(&list[to], &list[from], &list[from] + 1); };
  rotate(board.states);
  rotate(board.panels);
}

Extent hull_of(const MatrixProduct::Patch& patch) {
  Size3 low = patch.front().first, high = low;
  for (const auto& [first, count] : patch) {
    low = min(low, first);
    high = max(high, first + count);
  }
  return {low, high - low};
}

/// Puts the matrices of the product that `other` found first, if the board has them all.
bool take_matrices(ArrayBoard& board, const Subject& subject, const KernelRun& other,
                   unsigned pass) {
  if (pass >= other.records.size() || !other.records[pass].product) return false;
  const auto& matrices = other.records[pass].product->matrices;
  const auto place_of = [&](const MatrixProduct::Matrix& matrix) {
    return find_match(board, *subject.run, other, {pass, matrix.array});
  };
  if (!std::ranges::all_of(matrices, [&](const auto& each) { return place_of(each).has_value(); }))
    return false;
  const Camera& camera = subject.scene.camera;
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    move_up(board, *place_of(matrices[i]), i);
    Panel& panel = board.panels[i];
    panel.transposed = matrices[i].transposed;
    if (panel.transposed) {
      panel.size = matrices[i].size;
      panel.shown = extent_in_view(panel.size, camera);
      panel.type = "transposed";
    }
    reshape(panel, matrices[i].size, camera);
    if (camera.focus == Focus::block || camera.focus == Focus::thread) {
      if (!matrices[i].touched.empty()) panel.shown = hull_of(matrices[i].touched);
    } else if (!other.passes[pass].trace.complete) {
      // The outlines show where a sample's block was.
      panel.shown = extent_in_view(panel.size, camera);
    }
    panel.title_below = i != 1;
  }
  board.is_product = true;
  return true;
}

/// The shared arrays that tiles are copied to follow the matrices.
void take_tiles(ArrayBoard& board, const KernelRun& run, unsigned pass) {
  for (const auto& tiles : board.product->tiles) {
    for (const MatrixProduct::Tile& tile : tiles) {
      const std::size_t next = board.product->matrices.size() + board.tiles;
      const auto place =
          tile.copy ? find_match(board, run, run, {pass, tile.copy->array}) : std::nullopt;
      if (!place || *place < next) continue;
      move_up(board, *place, next);
      ++board.tiles;
      Panel& panel = board.panels[next];
      const std::uint64_t width = tile.copy->width;
      if (rank(panel.size) == 1 && width > 0 && panel.size.x % width == 0)
        reshape(panel, {width, panel.size.x / width, 1}, {});
      panel.type = "shared";
      panel.has_axes = false;
    }
  }
}

/// A buffer that is flat here takes the rows that it has in the figure beside.
void take_shapes(ArrayBoard& board, const Subject& subject, const KernelRun& other) {
  for (unsigned pass = 0; pass < other.records.size(); ++pass) {
    for (unsigned i = 0; i < other.records[pass].summaries.size(); ++i) {
      const Size3 size = other.array({pass, i}).size;
      const auto own = find_match(board, *subject.run, other, {pass, i});
      if (own && rank(size) == 2 && rank(board.panels[*own].size) == 1)
        reshape(board.panels[*own], size, subject.scene.camera);
    }
  }
}

void choose_states(ArrayBoard& board, const Subject& subject, const Snapshot& snapshot) {
  const KernelRun& run = *subject.run;
  const bool with_shared = subject.scene.kernel.figure == KernelFigure::buffers;
  for (const ArrayState& state : snapshot.arrays) {
    if (with_shared || !run.array(state.ref).shared) board.states.push_back(&state);
  }
  const std::vector<std::string>& names = array_settings(subject.scene).shown;
  std::vector<const ArrayState*> chosen;
  for (const std::string& name : names) {
    std::ranges::copy_if(board.states, std::back_inserter(chosen),
                         [&](const ArrayState* state) { return run.name(state->ref) == name; });
  }
  if (!chosen.empty()) {
    board.states = chosen;
  } else if (!names.empty()) {
    board.warning = fmt::format("No array is named {}.", fmt::join(names, " or "));
  }
}

}  // namespace

const Subject* kernel_partner(const Page& page, const Subject& subject) {
  const Subject* other = page.partner;
  const bool is_alike = other != nullptr && other->scene.view == subject.scene.view &&
                        other->scene.kernel.figure == subject.scene.kernel.figure &&
                        !other->run->records.empty();
  return is_alike ? other : nullptr;
}

ArrayBoard board_of(const Page& page, const Subject& subject,
                    const std::shared_ptr<const Snapshot>& snapshot, unsigned pass) {
  const KernelRun& run = *subject.run;
  ArrayBoard board;

  choose_states(board, subject, *snapshot);
  for (const ArrayState* state : board.states)
    board.panels.push_back(plain_panel(snapshot, *state, subject.scene.camera));
  for (Panel& panel : board.panels) panel.is_ruled = array_settings(subject.scene).boundaries;
  const Subject* partner = kernel_partner(page, subject);
  if (take_matrices(board, subject, run, pass)) {
    board.product = &*run.records[pass].product;
    take_tiles(board, run, pass);
    return board;
  }
  if (partner != nullptr && !take_matrices(board, subject, *partner->run, pass))
    take_shapes(board, subject, *partner->run);
  return board;
}

void offer_elements(Page& page, const Subject& subject, const ArrayState& state,
                    const PanelPlace& place) {
  const KernelRun& run = *subject.run;
  const auto locate = [place, size = run.array(state.ref).size](Size3 element) {
    return all(lessThan(element, size)) ? place.centre_of(row_major(element, size)) : std::nullopt;
  };
  page.locate_in_array = [locate, name = run.name(state.ref), others = page.locate_in_array](
                             const std::string& array, Size3 element) {
    if (array == name) return locate(element);
    return others ? others(array, element) : std::nullopt;
  };
  const std::string& wanted = subject.scene.kernel.buffer;
  if ((!run.array(state.ref).shared || !wanted.empty()) &&
      run.name(state.ref) == run.name(run.find_array(wanted)))
    page.locate_element = locate;
}

}  // namespace dim3viz
