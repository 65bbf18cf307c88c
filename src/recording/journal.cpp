#include "recording/journal.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "recording/layout.h"
#include "recording/snapshot_maker.h"

namespace dim3viz {
namespace recorded {

void describe(auto& io, Is<timed::Work> auto& value) {
  auto& [kind, name, duration, fill, bytes, direction, pageable, shape, recorded] = value;
  io(UpTo{kind, timed::Span::event}, name, duration, fill, bytes,
     UpTo{direction, timed::Direction::within_host}, pageable, shape, recorded);
}

void describe(auto& io, Is<timed::Command> auto& value) {
  auto& [kind, thread, stream, work, event, tickets, held] = value;
  io(UpTo{kind, timed::Command::note}, thread, stream.number,
     UpTo{stream.kind, timed::Stream::non_blocking}, work, event, tickets, held);
}

}  // namespace recorded

namespace {

// In the file, an entry is its length as a `Length`, its kind, and its values.
using Length = std::uint32_t;
enum class Entry : std::uint8_t { module, event, buffer, remark, counts, refusal, command, pages };

template <class T>
void read_numbered(recorded::Reader& reader, std::vector<T>& list) {
  unsigned number = 0;
  T item;
  reader(number, item);
  if (number > list.size()) throw recorded::Damaged("an entry is out of order");
  (number == list.size() ? list.emplace_back() : list[number]) = std::move(item);
}

void read_entry(recorded::Reader reader, Recording& recording,
                const std::function<void(const timed::Command&)>& take) {
  Entry kind{};
  reader(recorded::UpTo{kind, Entry::pages});
  switch (kind) {
    case Entry::module:
      return reader(recording.modules.emplace_back());
    case Entry::event:
      return reader(recording.events.emplace_back());
    case Entry::buffer:
      return read_numbered(reader, recording.buffers);
    case Entry::remark:
      return read_numbered(reader, recording.remarks);
    case Entry::counts:
      return reader(recording.counts);
    case Entry::refusal:
      recording.ending = recorded::Ending::refused;
      return reader(recording.refusal);
    case Entry::command: {
      timed::Command command;
      reader(command);
      if (take) take(command);
      return;
    }
    case Entry::pages:
      recorded::Pages fresh;
      reader(fresh.packed, fresh.regions);
      std::ranges::move(fresh.packed, std::back_inserter(recording.pages.packed));
      std::ranges::move(fresh.regions, std::back_inserter(recording.pages.regions));
  }
}

/// A program that is killed may leave a finding without its event, and its counts unwritten.
void tie_up(Recording& recording) {
  for (recorded::Remark& remark : recording.remarks) {
    if (remark.event >= recording.events.size()) remark.event.reset();
  }
  const auto raise = [&](std::uint64_t& count, recorded::Event::Kind kind) {
    count = std::max<std::uint64_t>(
        count, std::ranges::count(recording.events, kind, &recorded::Event::kind));
  };
  raise(recording.counts.launches, recorded::Event::launch);
  raise(recording.counts.copies, recorded::Event::copy);
  raise(recording.counts.memsets, recorded::Event::memset);
}

}  // namespace

struct Journal::State {
  template <class... Values>
  void append(Entry kind, const Values&... values) {
    std::string& bytes = writer.bytes;
    const std::size_t start = bytes.size();
    bytes.append(sizeof(Length), '\0');
    writer(recorded::UpTo{kind, Entry::pages}, values...);
    const auto length = static_cast<Length>(bytes.size() - start - sizeof(Length));
    std::memcpy(&bytes[start], &length, sizeof length);
  }

  void flush() {
    std::string& bytes = writer.bytes;
    const bool is_whole = std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size();
    bytes.clear();
    if (!is_whole) fail();
  }

  template <class... Values>
  void write(Entry kind, const Values&... values) {
    append(kind, values...);
    flush();
  }

  [[noreturn]] void fail() const {
    throw std::runtime_error(fmt::format(
        "Cannot write {}: {}. Make room there, or name another folder in the variable TMPDIR.",
        path.string(), std::generic_category().message(errno)));
  }

  std::filesystem::path path;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{nullptr, std::fclose};
  recorded::Writer writer;
  recorded::SnapshotMaker snapshots;
};

Journal::Journal(const std::filesystem::path& file) : state_(std::make_unique<State>()) {
  state_->path = file;
  state_->file.reset(std::fopen(file.c_str(), "wbe"));
  if (!state_->file) state_->fail();
  std::setvbuf(state_->file.get(), nullptr, _IONBF, 0);
}

Journal::~Journal() = default;

void Journal::add(const recorded::Module& module) { state_->write(Entry::module, module); }

void Journal::add(const recorded::Event& event) { state_->write(Entry::event, event); }

void Journal::set(unsigned number, const recorded::Buffer& buffer) {
  state_->write(Entry::buffer, number, buffer);
}

void Journal::set(unsigned number, const recorded::Remark& remark) {
  state_->write(Entry::remark, number, remark);
}

void Journal::set(const recorded::Counts& counts) { state_->append(Entry::counts, counts); }

void Journal::add(const timed::Command& command) { state_->append(Entry::command, command); }

void Journal::flush() { state_->flush(); }

void Journal::refuse(const std::string& reason) { state_->write(Entry::refusal, reason); }

std::optional<recorded::Snapshot> Journal::snapshot(const sim::Memory& memory,
                                                    const std::vector<unsigned>& regions,
                                                    bool essential) {
  using Maker = recorded::SnapshotMaker;
  recorded::Pages fresh;
  auto snapshot = state_->snapshots.make(memory, regions,
                                         essential ? Maker::essential : Maker::ordinary, fresh);
  if (!fresh.regions.empty()) state_->write(Entry::pages, fresh.packed, fresh.regions);
  return snapshot;
}

void read_journal(const std::filesystem::path& file, Recording& recording,
                  const std::function<void(const timed::Command&)>& take) try {
  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  for (Length length = 0; stream.read(reinterpret_cast<char*>(&length), sizeof length);) {
    bytes.resize(length);
    if (stream.read(bytes.data(), length)) read_entry(recorded::Reader(bytes), recording, take);
  }
  tie_up(recording);
} catch (const recorded::Damaged& error) {
  throw std::runtime_error(fmt::format(
      "The program's account of its calls is damaged: {}. Look in its host code for a write past "
      "the end of an array.",
      error.what()));
}

}  // namespace dim3viz
