// Shared arrays with the number of each element's bank, and the request that fares worst.

#include "views/kernel/array_marks.h"
#include "views/kernel/array_settings.h"

namespace dim3viz {
namespace {

constexpr Colour alone_colour = hex(0x0072b2), queued_colour = hex(0xc4161c);

/// Of the followed block. A load is preferred to a store that is as bad.
const sim::Access* worst_access(const Subject& subject, ArrayRef ref) {
  const TracedArray& array = subject.run->array(ref);
  if (!array.shared || !array_settings(subject.scene).banks) return nullptr;
  const WorstRequest* worst = nullptr;
  const auto badness = [](const WorstRequest& request) {
    return std::pair{static_cast<double>(request.cost) / std::max(request.least, 1U),
                     request.access->kind == sim::Access::load};
  };
  for (const auto& [key, request] : subject.run->records[ref.pass].worst) {
    const sim::Access& access = *request.access;
    if (access.lanes != 0 && access.regions[sim::first_of(access.lanes)] == array.region &&
        (worst == nullptr || badness(request) > badness(*worst)))
      worst = &request;
  }
  return worst != nullptr ? worst->access : nullptr;
}

}  // namespace

void tint_banks(ArrayBoard& board, const Subject& subject, const Style& style) {
  for (std::size_t i = 0; i < board.states.size(); ++i) {
    const ArrayRef ref = board.states[i]->ref;
    const sim::Access* access = worst_access(subject, ref);
    if (access == nullptr) continue;
    const TracedArray& array = subject.run->array(ref);
    const Request request =
        request_of(*access, subject.run->passes[ref.pass].trace.state.device.memory);
    const BankService service = serve_from_banks(request);
    const unsigned first = sim::first_of(access->lanes);
    const auto bank_of = [start = request.address[first] - access->offsets[first],
                          each = array.element.size](std::uint64_t index) {
      return (start + index * each) / bank_bytes % bank_count;
    };
    std::map<std::uint64_t, Colour> asked;
    for (const unsigned lane : sim::Lanes{access->lanes}) {
      if (access->regions[lane] != array.region) continue;
      array.for_each_in(
          access->offsets[lane], access->size, [&](std::uint64_t index, std::uint64_t) {
            asked[index] = service.ways.at(bank_of(index)) > 1 ? queued_colour : alone_colour;
          });
    }
    Panel& panel = board.panels[i];
    panel.colour = [asked, &style](std::uint64_t index) {
      return asked.contains(index) ? asked.at(index) : style.surface;
    };
    panel.label = [bank_of](std::uint64_t index) { return static_cast<double>(bank_of(index)); };
    panel.number_width = number_room(bank_count - 1, false, panel.shown);
  }
}

bool add_bank_keys(const ArrayBoard& board, const Subject& subject, Legend& legend) {
  if (std::ranges::none_of(board.states, [&](const ArrayState* state) {
        return worst_access(subject, state->ref) != nullptr;
      }))
    return false;
  legend.add_title("Banks in the worst request:");
  legend.add_swatch(alone_colour, "one word");
  legend.add_swatch(queued_colour, "several words");
  return true;
}

}  // namespace dim3viz
