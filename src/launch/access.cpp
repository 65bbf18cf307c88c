#include "launch/access.h"

#include <algorithm>

namespace dim3viz {
namespace {

/// Neighbouring lanes that all read in pairs need half the room on the way back.
bool reads_in_pairs(const Request& request) {
  return std::ranges::any_of(std::array{1U, 2U}, [&](unsigned apart) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      if (request.address[lane] != request.address[lane ^ apart]) return false;
    }
    return true;
  });
}

}  // namespace

std::vector<Request> element_requests(const ElementType& type,
                                      const std::array<std::uint64_t, warp_size>& index,
                                      std::uint64_t base) {
  std::vector<Request> requests;
  for (unsigned part = 0; part < type.size; part += type.load) {
    Request& request = requests.emplace_back(Request{.bytes = type.load});
    std::ranges::transform(index, request.address.begin(),
                           [&](std::uint64_t i) { return base + i * type.size + part; });
  }
  return requests;
}

std::vector<std::uint64_t> touched(std::span<const Request> requests, unsigned unit) {
  std::vector<std::uint64_t> pieces;
  for (const Request& request : requests) {
    for (const std::uint64_t address : request.address) {
      for (auto piece = address / unit; piece <= (address + request.bytes - 1) / unit; ++piece)
        pieces.push_back(piece);
    }
  }
  std::ranges::sort(pieces);
  pieces.erase(std::ranges::unique(pieces).begin(), pieces.end());
  return pieces;
}

std::size_t requested_sectors(std::span<const Request> requests) {
  std::size_t sectors = 0;
  for (const Request& request : requests) sectors += touched({&request, 1}, sector_bytes).size();
  return sectors;
}

BankService serve_from_banks(const Request& request) {
  const unsigned words = ceil_div(request.bytes, bank_bytes);
  BankService service{.phases = words > 1 && reads_in_pairs(request) ? words / 2 : words};
  const unsigned lanes = warp_size / service.phases;
  for (unsigned first = 0; first < warp_size; first += lanes) {
    std::array<std::vector<std::uint64_t>, bank_count> queues;
    unsigned longest = 0;
    for (unsigned lane = first; lane < first + lanes; ++lane) {
      for (unsigned part = 0; part < words; ++part) {
        const std::uint64_t word = request.address[lane] / bank_bytes + part;
        auto& queue = queues[word % bank_count];
        const auto place = static_cast<unsigned>(std::ranges::find(queue, word) - queue.begin());
        if (place == queue.size()) queue.push_back(word);
        service.wait[lane] = place;
        service.ways[word % bank_count] = std::max(service.ways[word % bank_count], place + 1);
        longest = std::max(longest, place + 1);
      }
    }
    service.wavefronts += longest;
  }
  return service;
}

}  // namespace dim3viz
