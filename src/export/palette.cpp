#include "export/palette.h"

#include <algorithm>
#include <unordered_map>

namespace dim3viz {

IndexedPixels reduce_colours(std::span<const Pixel> pixels) {
  struct Seen {
    Shade colour{0};
    float count = 0;
    float distance = 4;  ///< Squared, to the nearest of the palette.
    std::uint8_t nearest = 0;
  };
  // Most pixels repeat the one before, so they are looked up a run at a time.
  const auto for_each_run = [&](const auto& visit) {
    for (auto run = pixels.begin(); run != pixels.end();) {
      const auto end = std::find_if(run, pixels.end(), [&](Pixel p) { return p != *run; });
      visit(*run, static_cast<std::size_t>(end - run));
      run = end;
    }
  };
  std::unordered_map<Pixel, std::size_t> places;
  std::vector<Seen> seen;
  for_each_run([&](Pixel pixel, std::size_t length) {
    const auto [place, added] = places.try_emplace(pixel, seen.size());
    if (added) seen.push_back({unpack(pixel)});
    seen[place->second].count += static_cast<float>(length);
  });

  // Each entry goes to the colour that is worst served so far.
  IndexedPixels result;
  while (result.palette.size() < std::min<std::size_t>(256, seen.size())) {
    const Shade worst =
        std::ranges::max(seen, {}, [](const Seen& s) { return s.count * s.distance; }).colour;
    for (Seen& other : seen) {
      const float distance = dot(other.colour - worst, other.colour - worst);
      if (distance < other.distance)
        other = {other.colour, other.count, distance,
                 static_cast<std::uint8_t>(result.palette.size())};
    }
    result.palette.push_back(pack(worst));
  }
  result.indices.reserve(pixels.size());
  for_each_run([&](Pixel pixel, std::size_t length) {
    result.indices.insert(result.indices.end(), length, seen[places[pixel]].nearest);
  });
  return result;
}

}  // namespace dim3viz
