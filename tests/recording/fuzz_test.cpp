// Whatever a file holds, it is refused with a message or can be replayed safely. Set
// DIM3VIZ_FUZZ_SCALE to run that many times as long, as under the sanitizers.

#include <doctest/doctest.h>

#include "guess/pass.h"
#include "recording/layout.h"
#include "subject/program.h"
#include "subject/replay.h"
#include "tests/recording/samples.h"
#include "tests/support/files.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

int fuzz_rounds(int usual) {
  const char* scale = std::getenv("DIM3VIZ_FUZZ_SCALE");
  return usual * (scale == nullptr ? 1 : to_number<int>(scale).value_or(1));
}

void mangle(std::string& bytes, Random& random) {
  if (bytes.empty()) return;
  const std::size_t at = random.between(0, static_cast<unsigned>(bytes.size()) - 1);
  const unsigned how = random.between(0, 5);
  if (how == 0) {
    bytes.erase(at, random.between(1, 8));
  } else if (how == 1) {
    bytes.insert(at, random.between(1, 8), '\xFF');
  } else {
    bytes[at] =
        static_cast<char>(how == 2 ? bytes[at] + 1 : static_cast<int>(random.between(0, 255)));
  }
}

/// Visits a value as a `Reader` would, and changes one of its numbers, texts or lists.
class FieldMangler {
 public:
  static constexpr bool has_clusters = true;

  explicit FieldMangler(Random& random) : random_(random) {}

  template <class T>
  void change_one(T& value) {
    visited_ = 0;
    chosen_ = ~0U;
    visit(value);
    chosen_ = random_.between(0, std::exchange(visited_, 0) - 1);
    visit(value);
  }

  template <class... Values>
  void operator()(Values&&... values) {
    (visit(values), ...);
  }

 private:
  bool is_chosen() { return visited_++ == chosen_; }

  template <class T>
  void visit(T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      if (!is_chosen()) return;
      const auto old = static_cast<std::uint64_t>(std::is_integral_v<T> ? value : T{});
      const std::uint64_t power = std::uint64_t{1} << random_.between(0, 63);
      const std::array<std::uint64_t, 7> choices{0,     old + 1,   old - 1, old * 2,
                                                 power, power - 1, ~0ULL};
      value = static_cast<T>(choices.at(random_.between(0, 6)));
    } else {
      recorded::describe(*this, value);
    }
  }
  template <class Enum>
  void visit(recorded::UpTo<Enum>& choice) {
    if (is_chosen())
      choice.value = static_cast<Enum>(random_.between(0, static_cast<unsigned>(choice.last)));
  }
  void visit(Code& /*code*/) {}
  void visit(std::string& text) {
    if (is_chosen()) mangle(text, random_);
  }
  void visit(std::vector<bool>& flags) {
    if (is_chosen()) flags.push_back(true);
  }
  void visit(std::vector<std::byte>& raw) {
    if (is_chosen()) raw.resize(random_.between(0, 200));
    for (std::size_t i = 0; i < std::min<std::size_t>(raw.size(), 32); ++i) {
      if (is_chosen()) raw[i] ^= static_cast<std::byte>(1U << random_.between(0, 7));
    }
  }
  template <class T>
  void visit(std::optional<T>& value) {
    if (is_chosen()) value = value ? std::nullopt : std::optional(T{});
    if (value) visit(*value);
  }
  template <class T, std::size_t count>
  void visit(std::array<T, count>& items) {
    for (T& item : items) visit(item);
  }
  template <class T>
  void visit(std::vector<T>& items) {
    if (is_chosen())
      items.resize(items.empty() || random_.chance() ? items.size() + 1 : items.size() - 1);
    for (T& item : items) visit(item);
  }
  template <class Key, class T>
  void visit(std::map<Key, T>& items) {
    for (auto& [key, item] : items) visit(item);
  }

  Random& random_;
  unsigned visited_ = 0, chosen_ = 0;
};

struct FuzzTally {
  int refused = 0, replayed = 0;
};

void open_and_replay(const std::string& bytes, unsigned launch, FuzzTally& tally) try {
  Progress progress;
  const auto recording = std::make_shared<const Recording>(decode_recording(bytes));
  const auto code = load_replay({recording, launch}, progress);
  LaunchRequest request{{.launch = code->replay->launched().launch, .budget = 10'000}};
  request.launch.grid = min(request.launch.grid, Dim3(8));
  start_from(*code->replay, request);
  tally.replayed += trace_kernel(code->module, code->kernel(""), request, progress).ran() ? 1 : 0;
} catch (const std::invalid_argument& refusal) {
  CHECK(std::string_view(refusal.what()).ends_with('.'));
  ++tally.refused;
} catch (const sim::Unsupported&) {
  ++tally.refused;
}

TEST_CASE("recording: a file with any bytes changed is refused") {
  Random random(14);
  const std::string whole = read_file(first_version_file());
  for (int round = 0; round < fuzz_rounds(500); ++round) {
    std::string bytes = whole, start = bytes.substr(0, random.chance() ? 40 : bytes.size());
    const std::size_t length = start.size();
    mangle(start, random);
    bytes.replace(0, length, start);
    if (bytes != whole) CHECK_THROWS_AS(decode_recording(bytes), std::invalid_argument);
  }
}

TEST_CASE("recording: changes behind the checksum are refused or replayed") {
  Random random(15);
  const Recording original = load_recording(first_version_file());
  // Reading the debugging information takes most of a replay's time.
  Recording plain = original;
  for (recorded::Module& module : plain.modules) module.described.clear();
  FieldMangler mangler(random);
  FuzzTally tally;
  const int rounds = fuzz_rounds(200);
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(round);
    Recording recording = round % 8 == 0 ? original : plain;
    const unsigned launch = random.between(1, overrun);
    recorded::Event& event = recording.events[launch_events(recording)[launch - 1]];
    const auto& before = event.launched->before;
    const unsigned what = random.between(0, 5);
    if (what == 0) {
      mangler.change_one(recording);
    } else if (what == 1) {
      mangler.change_one(random.chance() ? recording.pages.packed : recording.modules[0].ptx);
    } else if (what == 2) {
      Recording shell = recording;
      shell.modules.clear();
      shell.sources.clear();
      recorded::Writer writer;
      writer(shell);
      mangle(writer.bytes, random);
      try {
        shell = {.pages = {.packed = recording.pages.packed}};
        recorded::Reader{writer.bytes}(shell);
      } catch (const recorded::Damaged&) {
        continue;
      }
      shell.modules = recording.modules;
      recording = std::move(shell);
    } else if (what == 3 && before) {
      const unsigned last = static_cast<unsigned>(before->regions.size()) - 1;
      mangler.change_one(recording.pages.regions[before->regions[random.between(0, last)]]);
    } else {
      mangler.change_one(*event.launched);
    }
    open_and_replay(encode_recording(recording), launch, tally);
  }
  CHECK(tally.refused > rounds / 10);
  CHECK(tally.replayed > rounds / 10);
}

}  // namespace
}  // namespace dim3viz::test
