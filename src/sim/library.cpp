// The functions that PTX leaves to the driver.

#include <fmt/format.h>
#include <fmt/printf.h>

#include <cstring>

#include "sim/caller.h"
#include "sim/decoder.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

Word read_word(const Caller& caller, Word address, unsigned size) {
  Word value = 0;
  if (const std::byte* place = caller.place(address, size)) {
    std::memcpy(&value, place, size);
    caller.warp.undefined.use_local(caller.warp, caller.lane, address, "prints");
  } else {
    caller.fail("gives printf an address outside its memory.",
                "Give it an argument of the right type for each %, and strings that end.");
  }
  return value;
}

std::string string_at(const Caller& caller, Word address, std::size_t most = Printed::most) {
  if (address == 0) return "(null)";
  std::string text;
  for (Word c = 0; text.size() < most && (c = read_word(caller, address++, 1)) != 0;)
    text += static_cast<char>(c);
  return text;
}

/// Formats one call of `printf`, whose arguments lie in memory, each aligned to its size.
class Formatter {
 public:
  explicit Formatter(const Caller& caller) : caller_(caller), next_(caller.argument(1)) {}

  std::string format(std::string_view rest) {
    std::string text;
    for (std::size_t start = 0; (start = rest.find('%')) != std::string_view::npos;) {
      const std::size_t end = rest.find_first_not_of("#0- +.*123456789hlzjt", start + 1);
      if (end == std::string_view::npos || text.size() > Printed::most) break;
      text += rest.substr(0, start);
      text += convert(rest.substr(start, end + 1 - start));
      rest.remove_prefix(end + 1);
    }
    return text += rest;
  }

  unsigned arguments() const { return taken_; }

 private:
  Word take(unsigned size) {
    ++taken_;
    next_ = round_up<Word>(next_, size) + size;
    return read_word(caller_, next_ - size, size);
  }

  std::string convert(std::string_view written) {
    std::string spec;
    for (const char c : written)
      spec += c == '*' ? std::to_string(static_cast<int>(take(4)) % 1000) : std::string(1, c);
    const auto is = [&](std::string_view kinds) {
      return kinds.find(spec.back()) != std::string_view::npos;
    };
    // A width of thousands is no width that anyone meant, and would take that much memory.
    const bool sane = std::ranges::search_n(spec, 5, true, {}, [](char c) {
                        return c >= '0' && c <= '9';
                      }).empty();
    try {
      if (is("%") || !sane) return is("%") ? "%" : spec;
      if (is("fFeEgGaA")) return fmt::sprintf(spec, std::bit_cast<double>(take(8)));
      if (is("s")) return fmt::sprintf(spec, string_at(caller_, take(8)));
      if (is("p")) return fmt::format("{:#x}", take(8));
      if (!is("diouxXc")) return spec;
      if (spec.find_first_of("lzjt") != std::string::npos) return fmt::sprintf(spec, take(8));
      return fmt::sprintf(spec, static_cast<int>(take(4)));
    } catch (const fmt::format_error&) {
      return spec;
    }
  }

  const Caller& caller_;
  Word next_;
  unsigned taken_ = 0;
};

void print(Warp& warp, const Step& step, Mask lanes) {
  for (const unsigned lane : Lanes{lanes}) {
    const Caller caller(warp, step, lane);
    Formatter formatter(caller);
    warp.block.printed.append(formatter.format(string_at(caller, caller.argument(0))));
    caller.give(formatter.arguments());
  }
  // It takes as long as thousands of instructions, and an endless loop of it must end as soon.
  warp.block.instructions += 32U * static_cast<Word>(std::popcount(lanes));
}

void allocate(Warp& warp, const Step& step, Mask lanes) {
  for (const unsigned lane : Lanes{lanes}) {
    const Caller caller(warp, step, lane);
    caller.give(warp.block.memory.allocate(caller.argument(0)));
  }
}

void release(Warp& warp, const Step& step, Mask lanes) {
  for (const unsigned lane : Lanes{lanes}) {
    const Caller caller(warp, step, lane);
    if (caller.argument(0) != 0 && !caller.release(caller.argument(0)))
      caller.fail("frees memory that malloc did not give, or that is already free.",
                  "Free each allocation once.");
  }
}

void fail_assertion(Warp& warp, const Step& step, Mask lanes) {
  const Caller caller(warp, step, first_of(lanes));
  const std::string condition = string_at(caller, caller.argument(0), 200);
  Fault& fault = warp.block.faults.add(
      {Code::assertion, warp.line},
      [&] {
        return warp.block.fault(Severity::error, warp.site(first_of(lanes)),
                                fmt::format("fails the assertion \"{}\".", condition),
                                "On a GPU that ends the launch with an error.");
      },
      std::popcount(lanes));
  const std::string where =
      fmt::format("{}:{}: {}", string_at(caller, caller.argument(1), 1000),
                  caller.argument<unsigned>(2), string_at(caller, caller.argument(3), 1000));
  for (const unsigned lane : Lanes{lanes}) {
    const auto [block, thread] = warp.site(lane).thread;
    fault.complain(fmt::format("{}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
                               where, block.x, block.y, block.z, thread.x, thread.y, thread.z,
                               condition));
  }
}

}  // namespace

bool decode_library_call(Decoder& d, const std::string& function, const Signature& call) {
  const auto is = [&](std::string_view name, std::size_t arguments, Handler handler) {
    const auto fits = [](Span span) { return span.size == 4 || span.size == 8; };
    if (function != name || call.arguments.size() != arguments ||
        !std::ranges::all_of(call.arguments, fits) || !std::ranges::all_of(call.results, fits))
      return false;
    d.step.run = handler;
    return true;
  };
  if (is("malloc", 1, allocate) || is("free", 1, release))
    return d.context.program.allocates = true;
  if (is("__assertfail", 5, fail_assertion)) d.step.flow = Flow::abort;
  return d.step.flow == Flow::abort || is("vprintf", 2, print);
}

}  // namespace dim3viz::sim
