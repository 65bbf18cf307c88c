#include <doctest/doctest.h>

#include <cstring>

#include "recording/journal.h"
#include "recording/packing.h"
#include "recording/snapshot_maker.h"
#include "tests/support/files.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

using recorded::SnapshotMaker;

constexpr std::size_t one_page = sim::Overwritten::page_size;

unsigned add_noise(sim::Memory& memory, std::size_t size, Random& random) {
  const unsigned region = memory.add({.name = "noise", .role = sim::Region::buffer, .size = size});
  for (std::byte& byte : memory.bytes(region))
    byte = static_cast<std::byte>(random.between(0, 255));
  return region;
}

std::vector<unsigned> indices_in(const recorded::Pages& pages) {
  std::vector<unsigned> indices(pages.regions.size());
  std::ranges::transform(pages.regions, indices.begin(), &recorded::KeptRegion::index);
  std::ranges::sort(indices);
  return indices;
}

TEST_CASE("recording: a page of any size comes back from its packing") {
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    std::vector<std::byte> page(random.between(1, round % 2 == 0 ? 20 : one_page));
    const unsigned most = random.between(0, 255);
    for (std::byte& byte : page) byte = static_cast<std::byte>(random.between(0, most));
    std::vector<std::byte> back(page.size());
    recorded::unpack_page(recorded::pack_page(page), back);
    CHECK(back == page);
    back.emplace_back();
    CHECK_THROWS(recorded::unpack_page(recorded::pack_page(page), back));
  }
}

TEST_CASE("recording: a snapshot has memory as it was, and adds only the pages that are new") {
  Random random(2);
  sim::Memory memory;
  const unsigned noise = add_noise(memory, 3 * one_page + 5, random);
  const unsigned blank = memory.add({.role = sim::Region::buffer, .size = 100 * one_page});
  SnapshotMaker maker;
  const auto fresh_pages = [&] {
    recorded::Pages fresh;
    REQUIRE(maker.make(memory, {noise, blank}, SnapshotMaker::ordinary, fresh));
    return fresh;
  };
  memory.set_checkpoint();
  CHECK(fresh_pages().packed.size() == 4);

  memory.overwritten()->keeper(noise, memory.bytes(noise)).keep(one_page, 1);
  memory.bytes(noise)[one_page] ^= std::byte{1};
  CHECK(fresh_pages().regions.empty());

  memory.set_checkpoint();
  const recorded::Pages changed = fresh_pages();
  CHECK(changed.packed.size() == 1);
  REQUIRE(changed.regions.size() == 1);
  CHECK(changed.regions[0].pages == std::vector<unsigned>{1, 5, 3, 4});
}

TEST_CASE("recording: a snapshot follows the pointers and handles in memory") {
  Random random(3);
  sim::Memory memory;
  for (int i = 0; i < 6; ++i) add_noise(memory, 64, random);
  const auto store = [&](unsigned region, std::size_t at, std::uint64_t word) {
    std::memcpy(&memory.bytes(region)[at], &word, sizeof word);
  };
  constexpr std::uint64_t host_address = 0x7000'0000'0000, handle = 12345;
  memory.map(2, host_address, 4096, nullptr);
  memory.images[handle] = {.region = 4};
  store(0, 8, sim::address::of_region(1) + 64);
  store(1, 0, host_address + 4);
  store(2, 56, sim::address::of_region(0));
  store(2, 0, handle);
  memory.set_checkpoint();
  recorded::Pages fresh;
  const auto snapshot = SnapshotMaker().make(memory, {0}, SnapshotMaker::ordinary, fresh);
  CHECK(indices_in(fresh) == std::vector<unsigned>{0, 1, 2, 4});
  CHECK(snapshot->images == memory.images);
}

TEST_CASE("recording: a snapshot that would pass the bound takes none of it") {
  Random random(4);
  sim::Memory memory;
  const unsigned large = add_noise(memory, 8 * one_page, random),
                 small = add_noise(memory, 3 * one_page, random);
  memory.set_checkpoint();
  const SnapshotMaker::Bound tight{4 * one_page, 1U << 30U}, loose{12 * one_page, 1U << 30U};
  SnapshotMaker maker;
  recorded::Pages fresh;
  CHECK(!maker.make(memory, {large}, tight, fresh));
  CHECK(fresh.packed.empty());
  CHECK(maker.make(memory, {small}, tight, fresh));
  CHECK(fresh.regions[0].pages == std::vector<unsigned>{1, 2, 3});
  CHECK(maker.make(memory, {large, small}, loose, fresh));
  CHECK(fresh.packed.size() == 8);
  CHECK(!maker.make(memory, {small}, tight, fresh));
}

TEST_CASE("recording: a buffer that never changes is compared only so many times") {
  sim::Memory memory;
  const unsigned blank = memory.add({.role = sim::Region::buffer, .size = 10 * one_page});
  memory.set_checkpoint();
  SnapshotMaker maker;
  recorded::Pages fresh;
  int made = 0;
  for (int launch = 0; launch < 20; ++launch)
    made += maker.make(memory, {blank}, {1U << 20U, 55 * one_page}, fresh) ? 1 : 0;
  CHECK(made == 5);
}

TEST_CASE("recording: a journal that ends anywhere gives the entries before that") {
  const Scratch scratch;
  {
    Journal journal(scratch / "journal");
    journal.set(0, recorded::Buffer{.name = "old"});
    journal.set(0, recorded::Buffer{.name = "d_in", .bytes = 400});
    for (unsigned i = 0; i < 3; ++i) {
      journal.set(i, recorded::Remark{{.code = Code::leak}, i});
      journal.add(recorded::Event{.kind = recorded::Event::copy, .place = {"a.cu", 10 + i}});
    }
  }
  const std::string bytes = read_file(scratch / "journal");
  std::size_t events = 0;
  for (std::size_t size = 0; size <= bytes.size(); ++size) {
    Recording recording;
    read_journal(scratch.write("part", bytes.substr(0, size)), recording);
    CHECK(recording.events.size() >= events);
    events = recording.events.size();
    CHECK(recording.counts.copies == events);
    for (const recorded::Remark& remark : recording.remarks)
      CHECK((!remark.event || *remark.event < events));
    if (events == 0) continue;
    CHECK(recording.buffers.at(0).name == "d_in");
    CHECK(recording.events.back().place.line == 9 + events);
  }
  CHECK(events == 3);
}

}  // namespace
}  // namespace dim3viz::test
