// Facts about what a kernel did. Of several launches, the counts are the last one's.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <numeric>
#include <ranges>

#include "base/numbers.h"
#include "base/pattern.h"
#include "launch/notation.h"
#include "subject/kernel_run.h"
#include "views/facts/facts.h"
#include "views/parts/captions.h"

namespace dim3viz {
namespace {

template <class Function>
Fact of_trace(std::string_view name, Function function) {
  return plain_fact(name, [=](const Subject& s) -> Answer {
    if (!s.run || s.run->records.empty()) return std::nullopt;
    return function(s.run->passes[s.run->records.size() - 1].trace);
  });
}

Fact of_cost(std::string_view name, Requests Traffic::* member) {
  return of_trace(name, [=](const Trace& trace) { return grouped((trace.total().*member).cost); });
}

/// An array of the last launch that has it, and one of its elements.
struct Named {
  const KernelRun* run = nullptr;
  ArrayRef ref;
  std::uint64_t index = 0;

  const TracedArray& array() const { return run->array(ref); }

  /// Shared memory is gone when its block ends.
  std::span<const std::byte> bytes(bool at_start = false) const {
    if (array().shared) return {};
    return at_start ? run->records[ref.pass].before.device.memory.bytes(array().region)
                    : run->final_bytes(ref);
  }

  /// The first `most`, as the launch left them.
  std::vector<double> values(std::uint64_t most) const {
    std::vector<double> all;
    for (std::uint64_t i = 0; i < std::min(most, array().count()); ++i) {
      if (const auto value = array().value_in(bytes(), 0, i)) all.push_back(*value);
    }
    return all;
  }

  std::uint64_t accesses(Toucher Use::* side) const {
    std::uint64_t moved = 0;
    run->records[ref.pass].usage[ref.array].elements.for_each(
        [&](std::uint64_t, const Use& use) { moved += (use.*side).bytes; });
    return moved / array().element.size;
  }
};

/// `out`, `out[3]` or `out[y][x]`.
std::optional<Named> find_named(const Subject& subject, const std::string& text) {
  static const Pattern form(R"(([\w.]{1,99})(?:\[(\d{1,9})\])??(?:\[(\d{1,9})\])?)");
  const auto match = form.match(text);
  if (!subject.run || !match) return std::nullopt;
  try {
    Named named{subject.run.get(), subject.run->find_array((*match)[1])};
    named.index =
        std::stoull("0" + (*match)[2]) * named.array().size.x + std::stoull("0" + (*match)[3]);
    return named.index < named.array().count() ? std::optional(named) : std::nullopt;
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

template <class Function>
Fact of_array(std::string_view name, Function function) {
  return {name, [=](const Subject& subject, std::string_view rest) -> Answer {
            const auto named = find_named(subject, std::string(rest));
            return named ? Answer(function(*named)) : std::nullopt;
          }};
}

std::string number(double value) {
  return fmt::format("{:.{}g}", value, value == std::floor(value) ? 15 : 6);
}

Answer value_of(const Named& named, bool at_start) {
  const auto value = named.array().value_in(named.bytes(at_start), 0, named.index);
  return value ? Answer(number(*value)) : std::nullopt;
}

Answer hex_of(const Named& named) {
  const std::size_t size = named.array().element.size;
  std::uint64_t bits = 0;
  if (size > sizeof bits || named.bytes().empty()) return std::nullopt;
  std::memcpy(&bits, &named.bytes()[named.index * size], size);
  return fmt::format("0x{:0{}x}", bits, 2 * size);
}

Answer list_of(const Named& named) {
  constexpr std::size_t most = 16;
  if (named.array().shared) return std::nullopt;
  return fmt::format("{}{}", fmt::join(named.values(most) | std::views::transform(number), ", "),
                     named.array().count() > most ? ", …" : "");
}

/// Of an array that is small enough to go through in a frame.
template <class Combine>
Answer combined(const Named& named, Combine combine) {
  constexpr std::uint64_t most = 1U << 20U;
  if (named.array().count() > most) return std::nullopt;
  const std::vector<double> all = named.values(most);
  if (all.empty()) return std::nullopt;
  return number(std::accumulate(all.begin() + 1, all.end(), all.front(), combine));
}

}  // namespace

std::vector<Fact> kernel_facts() {
  using T = const Trace&;
  using N = const Named&;
  return {
      of_cost("load-sectors", &Traffic::global_loads),
      of_cost("store-sectors", &Traffic::global_stores),
      of_cost("load-wavefronts", &Traffic::shared_loads),
      of_cost("store-wavefronts", &Traffic::shared_stores),
      of_cost("atomic-turns", &Traffic::atomics),
      of_trace("instructions", [](T t) { return grouped(t.total().instructions); }),
      of_trace("active-lanes", [](T t) { return percent(t.total().mean_lanes() / warp_size); }),
      of_trace("printed-lines",
               [](T t) { return grouped(std::ranges::count(t.printed.text, '\n')); }),
      of_trace("printed",
               [](T t) {
                 const std::string& text = t.printed.text;
                 return parse_sentence(text.substr(0, std::min<std::size_t>(text.find('\n'), 80)),
                                       80);
               }),
      of_trace("fault-thread",
               [](T t) {
                 return t.faults.empty() ? std::nullopt
                                         : Answer(tuple(t.faults.front().site.thread.thread));
               }),

      of_array("size", [](N n) { return grouped(n.array().count()); }),
      of_array("value", [](N n) { return value_of(n, false); }),
      of_array("first", [](N n) { return value_of(n, true); }),
      of_array("hex", hex_of),
      of_array("values", list_of),
      of_array("sum", [](N n) { return combined(n, std::plus()); }),
      of_array("most",
               [](N n) { return combined(n, [](double a, double b) { return std::max(a, b); }); }),
      of_array("reads", [](N n) { return grouped(n.accesses(&Use::first_reader)); }),
      of_array("writes", [](N n) { return grouped(n.accesses(&Use::last_writer)); }),
  };
}

}  // namespace dim3viz
