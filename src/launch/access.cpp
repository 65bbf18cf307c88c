#include "launch/access.h"

#include <algorithm>
#include <bit>

namespace dim3viz {
namespace {

/// Neighbouring lanes that all read in pairs need half the room on the way back.
bool reads_in_pairs(const Request& request) {
  return std::ranges::any_of(std::array{1U, 2U}, [&](unsigned apart) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      if (request.has(lane) && request.has(lane ^ apart) &&
          request.address[lane] != request.address[lane ^ apart])
        return false;
    }
    return true;
  });
}

/// Queues the different words that these lanes want at each bank, and returns the longest queue.
/// All accesses are aligned, so each one's first word tells which of them conflict.
template <class Queued>
unsigned serve_phase(const Request& request, std::uint32_t lanes, const Queued& queued) {
  std::array<std::uint8_t, bank_count> lengths{};
  std::array<std::array<std::uint64_t, warp_size>, bank_count> queues;
  unsigned longest = 0;
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const std::uint64_t word = request.address[lane] / bank_bytes, bank = word % bank_count;
    unsigned place = 0;
    while (place < lengths[bank] && queues[bank][place] != word) ++place;
    if (place == lengths[bank]) queues[bank][lengths[bank]++] = word;
    queued(lane, bank, place);
    longest = std::max(longest, place + 1);
  }
  return longest;
}

/// Calls `serve` with the lanes of each part of the warp that is served by itself.
template <class Serve>
void for_each_phase(const Request& request, const Serve& serve) {
  const unsigned group = lanes_at_a_time(request);
  for (unsigned first = 0; first < warp_size; first += group) {
    if (const std::uint32_t lanes = request.lanes & ~0U >> (warp_size - group) << first)
      serve(lanes);
  }
}

}  // namespace

std::vector<Request> element_requests(const ElementType& type, const LaneIndices& index,
                                      std::uint64_t base) {
  std::vector<Request> requests;
  for (unsigned part = 0; part < type.size; part += type.load) {
    Request& request = requests.emplace_back(Request{.bytes = type.load, .lanes = 0});
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      request.address[lane] = base + index[lane].value_or(0) * type.size + part;
      request.lanes |= unsigned{index[lane].has_value()} << lane;
    }
  }
  return requests;
}

std::vector<std::uint64_t> touched(std::span<const Request> requests, unsigned unit) {
  std::vector<std::uint64_t> pieces;
  for (const Request& request : requests) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      if (!request.has(lane)) continue;
      const std::uint64_t address = request.address[lane];
      for (auto piece = address / unit; piece <= (address + request.bytes - 1) / unit; ++piece)
        pieces.push_back(piece);
    }
  }
  std::ranges::sort(pieces);
  pieces.erase(std::ranges::unique(pieces).begin(), pieces.end());
  return pieces;
}

unsigned sectors_of(const Request& request) {
  std::array<std::uint64_t, warp_size> room;
  std::size_t count = 0;
  for (std::uint32_t rest = request.lanes; rest != 0; rest &= rest - 1)
    room[count++] = request.address[std::countr_zero(rest)] / sector_bytes;
  const std::span sectors(room.data(), count);
  if (!std::ranges::is_sorted(sectors)) std::ranges::sort(sectors);
  unsigned different = count > 0 ? 1 : 0;
  for (std::size_t i = 1; i < count; ++i) different += sectors[i] != sectors[i - 1] ? 1 : 0;
  return different;
}

std::size_t requested_sectors(std::span<const Request> requests) {
  std::size_t sectors = 0;
  for (const Request& request : requests) sectors += sectors_of(request);
  return sectors;
}

unsigned lanes_at_a_time(const Request& request) {
  if (request.bytes <= bank_bytes) return warp_size;
  return bank_count * bank_bytes / request.bytes *
         (request.may_pair && reads_in_pairs(request) ? 2 : 1);
}

unsigned wavefronts_of(const Request& request) {
  unsigned wavefronts = 0;
  for_each_phase(request, [&](std::uint32_t lanes) {
    wavefronts += serve_phase(request, lanes, [](auto...) {});
  });
  return wavefronts;
}

BankService serve_from_banks(const Request& request) {
  BankService service{.phases = 0};
  const auto queued = [&](int lane, std::uint64_t bank, unsigned place) {
    service.wait[lane] = place;
    service.ways[bank] = std::max(service.ways[bank], place + 1);
  };
  for_each_phase(request, [&](std::uint32_t lanes) {
    service.wavefronts += serve_phase(request, lanes, queued);
    ++service.phases;
  });
  // A wide access also takes the banks after its first.
  const unsigned words = ceil_div(request.bytes, bank_bytes);
  for (unsigned bank = 0; words > 1 && bank < bank_count; ++bank)
    service.ways[bank] = service.ways[bank - bank % words];
  return service;
}

}  // namespace dim3viz
