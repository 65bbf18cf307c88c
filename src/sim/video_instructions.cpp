// The video instructions, which work on the bytes or halves of words.

#include "sim/lanewise.h"

namespace dim3viz::sim {
namespace {

using Value = std::int64_t;

/// All that the modifiers and selectors say. It is kept in `Step::number`.
struct Video {
  enum Operation : std::uint8_t {
    add,
    subtract,
    distance,
    least,
    most,
    average,
    compare,
    left,
    right
  };
  enum Last : std::uint8_t { merge, sum, lesser, greater };

  /// A hexadecimal digit for each part of the result: the part of both sources that it takes.
  std::array<std::uint16_t, 2> selectors;
  /// A scalar instruction's sources each have a size of their own, in bytes.
  std::uint8_t a_size : 4, b_size : 4;
  std::uint8_t result_size : 3, parts : 3, signed_result : 1, wraps : 1;
  std::uint8_t written : 4, relations : 4;  ///< A bit for each part of the result that it sets.
  Operation operation : 4;
  Last last : 4;
};

Value part_of(std::uint64_t bits, unsigned index, unsigned size, Type type) {
  return static_cast<Value>(
      extended(bits >> 8 * size * index, size, type.kind == Type::signed_int));
}

Value operate(Video video, Value a, Value b) {
  const Value by = video.wraps ? b & 31 : std::min<Value>(b, 32);
  // clang-format off
  switch (video.operation) {
    case Video::add: return a + b;
    case Video::subtract: return a - b;
    case Video::distance: return std::abs(a - b);
    case Video::least: return std::min(a, b);
    case Video::most: return std::max(a, b);
    case Video::average: return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    case Video::compare: return video.relations >> (a < b ? 0 : a == b ? 1 : 2) & 1;
    case Video::left: return a << by << 30 >> 30;  // The result has 34 bits.
    default: return a >> by;
  }
  // clang-format on
}

void run_video(Warp& warp, const Step& step, Mask lanes) {
  const auto video = std::bit_cast<Video>(step.number);
  const unsigned bits = 8 * video.result_size;
  const Value ones = (Value{1} << bits) - 1, lowest = video.signed_result ? ~(ones >> 1) : 0;
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) {
    const std::uint64_t sources =
        std::uint64_t{warp.in(step.in[1]).low[lane]} << 32U | warp.in(step.in[0]).low[lane];
    auto result =
        static_cast<Value>(extended(warp.in(step.in[2]).low[lane], 4, video.signed_result));
    for (const unsigned part : Lanes{video.written}) {
      const unsigned digit = video.parts == 1 ? 0 : 4 * part;
      Value value = operate(
          video, part_of(sources, video.selectors[0] >> digit & 7U, video.a_size, step.type),
          part_of(sources, video.selectors[1] >> digit & 7U, video.b_size, step.from));
      if (step.saturate) value = std::clamp(value, lowest, lowest + ones);
      result = video.last == Video::merge
                   ? (result & ~(ones << bits * part)) | (value & ones) << bits * part
               : video.last == Video::sum    ? result + value
               : video.last == Video::lesser ? std::min(result, value)
                                             : std::max(result, value);
    }
    return result;
  });
}

/// What follows the dot in `%r1.b3210`.
struct Selector {
  explicit Selector(const ptx::Operand& operand) {
    const std::size_t dot = operand.name.find('.');
    if (operand.kind != ptx::Operand::reg || dot == std::string::npos) return;
    size = operand.name[dot + 1] == 'b' ? 1 : 2;
    for (const char digit : operand.name.substr(dot + 2)) {
      digits = static_cast<std::uint16_t>(digits << 4U | (digit - '0'));
      parts |= bit(digit - '0');
    }
  }

  unsigned size = 4;  ///< Still that if there is none.
  std::uint16_t digits = 0;
  Mask parts = 0;
};

void take_selectors(const Decoder& d, Video& video) {
  const Selector result(d.operand(0)), a(d.operand(1)), b(d.operand(2));
  if (video.parts == 1) {
    video.selectors = {a.digits, static_cast<std::uint16_t>(b.digits + 4 / b.size)};
    video.a_size = a.size;
    video.b_size = b.size;
    video.result_size = 4;
    Decoder::require(result.size == 4);
  } else {
    const std::uint16_t second = video.parts == 4 ? 0x7654 : 0x32;
    video.selectors = {a.size == 4 ? std::uint16_t{0x3210} : a.digits,
                       b.size == 4 ? second : b.digits};
    video.a_size = video.b_size = video.result_size = 4 / video.parts;
  }
  Decoder::require(result.parts < bit(4 / video.result_size) &&
                   (video.selectors[0] & 7U) * video.a_size < 8 &&
                   (video.selectors[1] & 7U) * video.b_size < 8 &&
                   (video.parts != 2 || ((video.selectors[0] | video.selectors[1]) & 0x44U) == 0));
  video.written = result.size == 4 ? bit(video.parts) - 1 : result.parts;
}

}  // namespace

bool decode_video(Decoder& d) {
  constexpr std::string_view names[] = {"vadd",  "vsub", "vabsdiff", "vmin", "vmax",
                                        "vavrg", "vset", "vshl",     "vshr"};
  std::string_view name = d.name();
  Video video{};
  video.parts = name.ends_with('4') ? 4 : name.ends_with('2') ? 2 : 1;
  if (video.parts > 1) name.remove_suffix(1);
  const auto* found = std::ranges::find(names, name);
  if (found == std::end(names)) return false;
  video.operation = static_cast<Video::Operation>(found - names);
  if (video.operation == Video::compare) {
    video.relations = take_relations(d);
  } else {
    video.signed_result = d.take_type().kind == Type::signed_int;
  }
  Step& step = d.step;
  step.type = d.take_type();
  step.from = d.take_type();
  step.saturate = d.take("sat");
  if (video.operation >= Video::left) {
    Decoder::require(step.from == ptx::u32);
    video.wraps = d.take_one({"clamp", "wrap"}) == 1;
  }
  if (const auto last = d.take_any({"add", "min", "max"}))
    video.last = static_cast<Video::Last>(*last + 1);
  d.bind(d.operand_count() == 3 ? 2 : 3);
  take_selectors(d, video);
  step.number = std::bit_cast<std::uint64_t>(video);
  step.run = run_video;
  return true;
}

}  // namespace dim3viz::sim
