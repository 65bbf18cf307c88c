#include <fmt/format.h>
#include <map>
#include "base/numbers.h"
#include "views/memory/memory_view.h"
#include "views/parts/captions.h"
#include "views/parts/legend.h"

namespace dim3viz {
namespace {

constexpr unsigned row_elements = 32;
constexpr Colour broadcast_colour = hex(0x009e73);

/// A 4-byte word that the warp reads.
struct Word {
  unsigned lane = 0;  ///< The first to ask for it.
  std::uint32_t lanes = 0;
  bool waits = false;
};

struct Service {
  std::map<std::uint64_t, Word> words;
  std::array<unsigned, bank_count> ways{};
  unsigned wavefronts = 0, least = 0;
};

Service serve(const std::vector<Request>& requests) {
  Service all;
  for (const Request& request : requests) {
    const BankService service = serve_from_banks(request);
    all.wavefronts += service.wavefronts;
    all.least += service.phases;
    std::ranges::transform(all.ways, service.ways, all.ways.begin(), std::ranges::max);
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      for (unsigned byte = 0; byte < request.bytes && request.has(lane); byte += bank_bytes) {
        Word& word =
            all.words.try_emplace((request.address.at(lane) + byte) / bank_bytes, Word{lane})
                .first->second;
        word.lanes |= 1U << lane;
        word.waits = word.waits || service.wait.at(lane) > 0;
      }
    }
  }
  return all;
}

/// The rows of 32 words that are read from, with a column for each bank.
struct BankTable {
  std::vector<std::uint64_t> rows;
  Box area;
  glm::vec2 pitch{0};

  Box cell(std::size_t row, std::uint64_t bank) const {
    const glm::vec2 corner = area.min + glm::vec2(bank, row) * pitch;
    return Box{corner, corner + pitch}.grown(-min(pitch / 16.0F, 1.5F));
  }

  Box cell_of(std::uint64_t word) const {
    return cell(
        static_cast<std::size_t>(std::ranges::lower_bound(rows, word / bank_count) - rows.begin()),
        word % bank_count);
  }
};

void add_words(Page& page, const BankTable& table, const Service& service,
               const MemorySettings& memory) {
  const Style& style = page.style();
  const bool labelled = table.pitch.y >= 11.5F && table.pitch.x >= 19;
  const Font font{table.pitch.y > 28 ? 16.0F : smallest_text, Face::bold};
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    for (std::uint64_t bank = 0; bank < bank_count; ++bank) {
      const std::uint64_t number = table.rows[row] * bank_count + bank;
      const bool padding =
          number * bank_bytes / memory.element().size % (row_elements + memory.padding) >=
          row_elements;
      Colour colour = padding ? style.rule : style.surface;
      const auto word = service.words.find(number);
      const bool shared = word != service.words.end() && std::popcount(word->second.lanes) > 1;
      if (word != service.words.end())
        colour = word->second.waits ? bad_colour : (shared ? broadcast_colour : good_colour);
      page.add(Rect{.box = table.cell(row, bank), .colour = colour, .radius = 2});
      if (word == service.words.end() || !labelled) continue;
      const std::string label =
          word->second.lanes == ~0U
              ? "all"
              : fmt::format("{}{}", word->second.lane, shared && table.pitch.x > 30 ? "+" : "");
      page.add(placed(label, table.cell(row, bank).centre(), anchor::centre, font, ink_on(colour)));
    }
    const Box first = table.cell(row, 0);
    page.add_if_clear(
        placed(std::to_string(table.rows[row] * bank_count),
               {table.area.min.x - 7, first.centre().y}, anchor::right, {14}, style.muted),
        page.remaining());
  }
}

void add_bank_rows(Page& page, const BankTable& table, const Service& service) {
  const Style& style = page.style();
  const float above = table.area.min.y - 12,
              below = table.cell(table.rows.size() - 1, 0).max.y + 14;
  const Box room = page.remaining().grown(6);
  for (const auto& [name, y] : {std::pair{"Bank", above}, {"Ways", below}})
    page.add_if_clear(
        placed(name, {table.area.min.x - 12, y}, anchor::right, {15, Face::bold}, style.ink), room);
  for (unsigned bank = 0; bank < bank_count; ++bank) {
    const float x = table.cell(0, bank).centre().x;
    const unsigned ways = service.ways.at(bank);
    if (table.pitch.x >= 23 || bank % 4 == 0)
      page.add_if_clear(placed(std::to_string(bank), {x, above}, anchor::centre, {15}, style.muted),
                        room);
    if (ways == 0) continue;
    const Text count = placed(std::to_string(ways), {x, below}, anchor::centre, {15, Face::bold},
                              ways > 1 ? style.error : style.ink);
    if (count.box().size().x < table.pitch.x) {
      page.add(count);
    } else {
      page.add_if_clear(count, room);
    }
  }
}

}  // namespace

void add_banks(Page& page, const Scene& scene) {
  const MemorySettings& memory = memory_of(scene);
  const ElementType& type = memory.element();
  auto indices = lane_indices(memory);
  for (auto& i : indices) {
    if (i) *i += *i / row_elements * memory.padding;
  }
  std::vector<Request> requests = element_requests(type, indices);
  for (Request& request : requests) request.may_pair = memory.pairs;
  const Service service = serve(requests);
  const unsigned ways = std::ranges::max(service.ways);

  std::string verdict = ways > 1 ? fmt::format("{}-way bank conflict", ways) : "No conflict";
  if (std::ranges::count(indices, indices[0]) == warp_size) verdict = "Broadcast";
  const std::string access =
      memory.lanes && !memory.origin.empty()
          ? memory.origin + ", in shared memory."
          : fmt::format("__shared__ {} s[][{}]; a warp reads s[i / 32][i % 32] with i = {}.",
                        type.name,
                        memory.padding == 0 ? "32" : fmt::format("32 + {}", memory.padding),
                        index_code(memory));
  add_heading(
      page,
      fmt::format("{}: {}{}", verdict, counted(service.wavefronts, "wavefront"),
                  ways > 1 ? fmt::format(", not {}", service.least) : ""),
      access + (type.load > bank_bytes && service.least > 1
                    ? fmt::format(" It goes {} lanes at a time.", lanes_at_a_time(requests[0]))
                    : ""));
  BankTable table{.rows = touched(requests, bank_count * bank_bytes)};
  if (table.rows.size() <= 16)
    add_code_card(page, scene, "",
                  {"bank = byte address / 4 % 32; each bank gives one word per wavefront"});
  Legend legend(page, 32);
  legend.add_swatch(good_colour, "served first");
  legend.add_swatch(bad_colour, "must wait");
  legend.add_swatch(broadcast_colour, "broadcast");
  if (memory.padding > 0) legend.add_swatch(page.style().rule, "padding");
  legend.add_note("Rows: 32 words. Numbers: lanes.");

  page.line_up();
  table.area = {page.remaining().min + glm::vec2(62, 22), page.remaining().max - glm::vec2(0, 24)};
  const auto rows =
      static_cast<float>(page.most("rows of banks", static_cast<double>(table.rows.size())));
  table.pitch = {table.area.size().x / bank_count,
                 std::clamp(table.area.size().y / rows, 1.0F, 64.0F)};
  table.area.min.y += std::max(0.0F, table.area.size().y - rows * table.pitch.y) / 3;
  add_bank_rows(page, table, service);
  add_words(page, table, service, memory);
  page.locate_thread = [=](const Thread& t) {
    const auto index = t.thread.x < warp_size ? indices.at(t.thread.x) : std::nullopt;
    return index ? std::optional(table.cell_of(*index * type.size / bank_bytes).centre())
                 : std::nullopt;
  };
}

}  // namespace dim3viz
