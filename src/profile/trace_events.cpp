#include "profile/trace_events.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "base/numbers.h"

namespace dim3viz::profiled {
namespace {

using Json = nlohmann::json;

/// Longer names are cut, so that memory follows the number of events.
constexpr std::size_t longest_name = 4096;

/// The parser holds a value whole, with the white space before it.
constexpr std::size_t longest_value = 64U << 20U;

/// The spellings of all versions. A number is `TraceItem::Number`.
enum Key : std::uint8_t {
  phase = TraceItem::number_count,
  category,
  name,
  args,
  grid,
  block,
  other
};

std::uint8_t key_of(std::string_view text) {
  static const std::unordered_map<std::string_view, std::uint8_t> keys{
      {"ph", phase},
      {"cat", category},
      {"name", name},
      {"args", args},
      {"grid", grid},
      {"block", block},
      {"tid", TraceItem::tid},
      {"pid", TraceItem::pid},
      {"ts", TraceItem::start},
      {"dur", TraceItem::duration},
      {"device", TraceItem::device},
      {"stream", TraceItem::stream},
      {"correlation", TraceItem::correlation},
      {"External id", TraceItem::operation},
      {"external id", TraceItem::operation},
      {"bytes", TraceItem::bytes},
      {"registers per thread", TraceItem::registers},
      {"shared memory", TraceItem::shared},
      {"wait_on_stream", TraceItem::awaited_stream},
      {"wait_on_cuda_event_record_corr_id", TraceItem::awaited_record},
      {"id", TraceItem::id},
      {"computeMajor", TraceItem::major},
      {"major", TraceItem::major},
      {"computeMinor", TraceItem::minor},
      {"minor", TraceItem::minor},
      {"numSms", TraceItem::sms},
      {"multiProcessorCount", TraceItem::sms}};
  const auto found = keys.find(text);
  return found == keys.end() ? std::uint8_t{other} : found->second;
}

bool lists_devices(std::string_view key) {
  return key == "deviceProperties" || key == "computeProperties";
}

/// Has the part of the parser's interface that no reader needs.
struct JsonReader {
  static bool null() { return true; }
  static bool boolean(bool /*value*/) { return true; }
  static bool binary(Json::binary_t& /*value*/) { return true; }
  static bool parse_error(std::size_t /*place*/, const std::string& /*token*/,
                          const Json::exception& /*error*/) {
    return false;
  }
};

/// Stops at the first key that only a trace has. Scenes and lessons have none of them.
struct TraceSniffer : JsonReader {
  static bool number_integer(std::int64_t /*value*/) { return true; }
  static bool number_unsigned(std::uint64_t /*value*/) { return true; }
  static bool number_float(double /*value*/, const std::string& /*text*/) { return true; }
  static bool string(std::string& /*value*/) { return true; }
  bool start_object(std::size_t /*size*/) { return ++depth > 0; }
  bool end_object() { return --depth > 0; }
  bool start_array(std::size_t /*size*/) {
    is_bare |= depth == 0;
    return ++depth > 0;
  }
  bool end_array() { return --depth > 0; }
  bool key(std::string& text) {
    found = is_bare ? depth == 2 && text == "ph"
                    : depth == 1 && (text == "traceEvents" || text == "schemaVersion" ||
                                     text == "distributedInfo" || lists_devices(text));
    return !found;
  }

  int depth = 0;
  bool is_bare = false, found = false;
};

class ItemReader : public JsonReader {
 public:
  explicit ItemReader(const std::function<void(const TraceItem&)>& take) : take_(take) {}

  bool start_object(std::size_t /*size*/) {
    ++depth_;
    if (depth_ == item_depth_) begin_item();
    if (is_in_item(1)) in_args_ = key_ == args;
    key_ = other;
    return true;
  }

  bool end_object() {
    if (depth_ == item_depth_) take_(item_);
    if (is_in_item(1)) in_args_ = false;
    key_ = other;
    --depth_;
    return true;
  }

  bool start_array(std::size_t /*size*/) {
    ++depth_;
    if (depth_ == 1 || (depth_ == 2 && item_depth_ == 0 && is_list_next_)) {
      item_depth_ = depth_ + 1;
      has_events |= !item_.is_device;
    }
    if (in_args_ && is_in_item(2) && (key_ == grid || key_ == block))
      extents_ = key_ == grid ? &item_.grid : &item_.block;
    key_ = other;
    return true;
  }

  bool end_array() {
    if (depth_ + 1 == item_depth_) item_depth_ = 0;
    extents_ = nullptr;
    --depth_;
    return true;
  }

  bool key(std::string& text) {
    ++keys;
    key_ = other;
    if (depth_ == 1) {
      item_.is_device = lists_devices(text);
      is_list_next_ = item_.is_device || text == "traceEvents";
    } else if (is_in_item(0) || (in_args_ && is_in_item(1))) {
      key_ = key_of(text);
      // An operator's arguments may have any names.
      if (in_args_ && (key_ <= TraceItem::duration || (key_ >= phase && key_ <= args)))
        key_ = other;
    }
    return true;
  }

  bool number_integer(std::int64_t value) { return number(static_cast<long double>(value)); }
  bool number_unsigned(std::uint64_t value) { return number(static_cast<long double>(value)); }

  /// A double has too few digits for the microseconds since 1970 and their fraction.
  bool number_float(double value, const std::string& text) {
    return number(key_ == TraceItem::start ? to_number<long double>(text).value_or(value) : value);
  }

  bool string(std::string& text) {
    if (key_ == other && extents_ == nullptr) return true;
    if (text.size() > longest_name) text.resize(longest_name);
    if (key_ == phase) item_.phase = text;
    if (key_ == category) item_.category = text;
    if (key_ == name) item_.name = text;
    if (key_ == TraceItem::pid) item_.process = text;
    if (key_ == TraceItem::tid) item_.thread = text;
    if (key_ >= TraceItem::number_count && extents_ == nullptr) return true;
    const auto value = to_number<long double>(std::string_view(text).substr(text.rfind(' ') + 1));
    return !value || number(*value);
  }

  bool has_events = false;
  std::uint64_t keys = 0;  ///< How many have been read.

 private:
  bool is_in_item(std::size_t levels) const {
    return item_depth_ != 0 && depth_ == item_depth_ + levels;
  }

  void begin_item() {
    for (std::string* text :
         {&item_.phase, &item_.category, &item_.name, &item_.process, &item_.thread})
      text->clear();
    item_.numbers = {};
    item_.grid.clear();
    item_.block.clear();
  }

  bool number(long double value) {
    // A sum or a difference of two such numbers still fits.
    constexpr long double greatest = 2.3e18L;
    if (key_ == TraceItem::start || key_ == TraceItem::duration) value *= 1000;
    if ((key_ >= TraceItem::number_count && extents_ == nullptr) || !(std::abs(value) < greatest))
      return true;
    if (extents_ == nullptr) {
      item_.numbers.at(key_) = std::llrint(value);
    } else if (extents_->size() <= 3) {
      extents_->push_back(std::llrint(value));
    }
    return true;
  }

  const std::function<void(const TraceItem&)>& take_;
  TraceItem item_;
  std::size_t depth_ = 0;
  std::size_t item_depth_ = 0;  ///< 0 outside the lists of events and devices.
  bool is_list_next_ = false, in_args_ = false;
  std::uint8_t key_ = other;
  std::vector<std::int64_t>* extents_ = nullptr;
};

/// Where the parser has got to in the text.
class TextCursor {
 public:
  TextCursor(TraceText& text, const ItemReader& reader, Progress& progress)
      : text_(text), reader_(reader), progress_(progress) {}

  struct Iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    char operator*() const { return *cursor->next_; }
    Iterator& operator++() {
      ++cursor->next_;
      return *this;
    }
    /// Only for a comparison with the end.
    bool operator==(const Iterator& /*end*/) const {
      return cursor->next_ == cursor->piece_.end() && !cursor->take_piece();
    }

    TextCursor* cursor = nullptr;
  };

  bool has_ended() const { return piece_.empty(); }
  std::uint64_t line() const { return lines_ + 1 + count_lines(); }

 private:
  std::uint64_t count_lines() const {
    return static_cast<std::uint64_t>(std::count(piece_.begin(), next_, '\n'));
  }

  [[gnu::noinline]] bool take_piece() {
    progress_.report(text_.fraction());
    lines_ += count_lines();
    since_key_ =
        std::exchange(keys_, reader_.keys) == reader_.keys ? since_key_ + piece_.size() : 0;
    if (since_key_ > longest_value) {
      throw std::invalid_argument(fmt::format(
          "the trace is damaged (a value is longer than {} MiB). Profile the program again.",
          longest_value >> 20U));
    }
    piece_ = text_.next();
    next_ = piece_.begin();
    return !piece_.empty();
  }

  TraceText& text_;
  const ItemReader& reader_;
  Progress& progress_;
  std::string_view piece_;
  std::string_view::iterator next_ = piece_.begin();
  std::uint64_t lines_ = 0, keys_ = 0, since_key_ = 0;
};

}  // namespace

bool starts_as_trace(const std::filesystem::path& path) try {
  TraceText text(path);
  TraceSniffer sniffer;
  Json::sax_parse(text.next(), &sniffer);
  return sniffer.found;
} catch (const std::exception&) {
  return false;
}

void read_trace_items(TraceText& text, const std::function<void(const TraceItem&)>& take,
                      Progress& progress) {
  ItemReader reader(take);
  TextCursor cursor(text, reader, progress);
  const TextCursor::Iterator place{&cursor};
  const bool is_valid = Json::sax_parse(place, place, &reader);
  if (is_valid && reader.has_events) return;
  if (is_valid || reader.keys == 0) {
    throw std::invalid_argument(
        "it has no list of trace events. Give the file that PyTorch's export_chrome_trace wrote.");
  }
  if (cursor.has_ended()) {
    throw std::invalid_argument(
        "the trace is cut short. Wait until PyTorch has finished writing it, and copy or download "
        "it again.");
  }
  throw std::invalid_argument(
      fmt::format("the trace is damaged (line {} is not valid JSON). Copy or download it again, or "
                  "profile the program again.",
                  grouped(cursor.line())));
}

}  // namespace dim3viz::profiled
