#include "ptx/parser.h"

#include <doctest/doctest.h>

#include <cstdlib>

#include "tests/support/random.h"
#include "tests/trace/tracing.h"

namespace dim3viz::test {
namespace {

Compiled read(const std::string& text) {
  Compiled source{.module = ptx::parse(text, "by hand.ptx")};
  source.kernels = list_kernels(source.module, source.module);
  return source;
}

constexpr const char* by_hand = R"(.version 8.0
.target sm_75
.address_size 64
.visible .entry k(.param .u64 .ptr .global .align 4 out) {
  .reg .b32 %r<3>; .reg .b64 a, b; .reg .pred p;
  /* two
     lines */ ld.param.u64 a, [out];
  mov.u32 %r0, %tid.x; mul.wide.u32 b, %r0, 4; add.u64 a, a, b;
  cases: .branchtargets zero, one, done;
  mov.u32 %r1, 010; min.u32 %r2, %r0, 2;
  brx.idx %r2, cases;
zero: { .reg.b32 %r1; mov.b32 %r1, 99; bra done; done: }
one: add.s32 %r1, %r1, -0x3;
done: setp.ne.u32 p, %r0, 3;
  @!p exit;
  st.global.u32 [a], %r1;
}
)";

TEST_CASE("PTX written by hand runs, with its own line numbers, however it was saved") {
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : std::string_view(by_hand))
    windows += c == '\n' ? std::string("\r\n") : std::string(1, c);
  for (const std::string& text : {std::string(by_hand), windows}) {
    const Traced traced = trace(read(text), "k", launched(Dim3(1), {5, 1, 1}, "param_0=4"));
    CHECK(traced.values<int>("param_0") == std::vector{5, 5, 8, 0});
    CHECK(traced.program->place(traced.trace.faults.at(0).site.line) == "by hand.ptx:16");
  }
}

TEST_CASE("a kernel that is defined twice is refused") {
  CHECK_THROWS_WITH_AS(read(by_hand + std::string(".entry k(.param .u32 a, .param .u32 b) {}")),
                       doctest::Contains("name of an earlier one"), ptx::SyntaxError);
}

TEST_CASE("a modifier that is not understood is refused, not ignored") {
  std::string text = by_hand;
  text.replace(text.find("add.s32"), 3, "add.novel");
  CHECK_THROWS_WITH_AS(trace(read(text), "k", {}),
                       doctest::Contains("ptx:13: The kernel uses the instruction add.novel.s32"),
                       sim::Unsupported);
}

/// Changes a few words, which mostly leaves something that parses and so reaches the interpreter.
std::string mutated_ptx(std::string text, Random& random) {
  const auto word = [&] {
    const std::size_t at = random.between(0, static_cast<unsigned>(text.size()) - 1);
    const char* breaks = " \t\n,;[]{}().";
    const std::size_t start = text.find_last_of(breaks, at) + 1;
    return std::pair{start, std::min(text.find_first_of(breaks, start), text.size()) - start};
  };
  const char* odd[] = {"0",          "-1", "255", "2147483648", "18446744073709551615",
                       "0f7FC00000", "{",  "}",   "()",         "\"",
                       "_",          "v4", "b8",  "pred",       "f16x2"};
  for (unsigned left = random.between(1, 4); left > 0; --left) {
    const auto [start, length] = word();
    std::string other = odd[random.between(0, std::size(odd) - 1)];
    for (int tries = 0; tries < 30 && length > 0 && left != 3; ++tries) {
      const auto [from, count] = word();
      const bool alike = text[from] == text[start] || (text[from] >= 'a' && text[start] >= 'a');
      if (alike) other = text.substr(from, count);
    }
    text.replace(start, length, other);
  }
  if (random.between(0, 20) == 0) text.resize(word().first);
  return text;
}

/// Whether it ran.
bool try_to_run(const std::shared_ptr<const sim::Module>& module, const ptx::Kernel& kernel) {
  try {
    Launch launch{.block = {33, 1, 1}, .shared = 512};
    Progress progress;
    return trace_kernel(module, kernel, {{.launch = launch, .budget = 3000}}, progress)
        .trace.complete;
  } catch (const sim::Unsupported&) {
    return false;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

TEST_CASE("damaged PTX is refused or run, and never crashes") {
  const char* wanted = std::getenv("DIM3VIZ_FUZZ_ROUNDS");
  const int rounds = wanted != nullptr ? std::stoi(wanted) : 400;
  const std::string seeds[] = {by_hand, compiled("memory.cu", Mode::written).text,
                               compiled("memory.cu", Mode::optimised).text,
                               compiled("cooperation.cu", Mode::optimised).text,
                               compiled("arithmetic.cu", Mode::optimised).text};
  Random random(1);
  int refused = 0, ran = 0;
  for (int round = 0; round < rounds; ++round) {
    try {
      const Compiled source = read(mutated_ptx(seeds[round % std::size(seeds)], random));
      const auto module = module_of(source);
      for (const ptx::Kernel& kernel : source.kernels) ran += try_to_run(module, kernel) ? 1 : 0;
    } catch (const ptx::SyntaxError&) {
      ++refused;
    }
  }
  CHECK(refused > rounds / 10);
  CHECK(ran > rounds);
}

}  // namespace
}  // namespace dim3viz::test
