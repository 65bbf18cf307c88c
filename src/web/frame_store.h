#pragma once

// The frames of one figure, which store once whatever they share. assets/web/picture.js describes
// the JSON.

#include <nlohmann/json.hpp>
#include <unordered_map>

#include "export/drawing.h"
#include "scene/words.h"
#include "web/read_outs.h"

namespace dim3viz::web {

class FrameStore {
 public:
  /// `view` is the part of the drawing to show. Returns the frame's number; equal frames get one.
  std::size_t add(const Drawing& drawing, const Box& view, const Annotations& words,
                  const std::vector<HoverGrid>& grids);

  std::size_t bytes() const { return bytes_; }

  /// The text of a JSON object with the keys of `others`, and the frames.
  std::string json_with(const nlohmann::json& others) const;

 private:
  /// A list of JSON values, none of which is there twice.
  struct Pool {
    std::unordered_map<std::string, std::size_t> places;
    std::string items;
  };

  /// `key` is the item's text if `is_json`, and else the string that it is.
  std::size_t place_in(Pool& pool, std::string key, bool is_json);
  std::vector<std::size_t> add_pieces(const Drawing::Group& group);
  std::size_t add_grid(const HoverGrid& grid);

  Pool pieces_, texts_, lines_, grids_, frames_;
  std::size_t bytes_ = 0;
};

}  // namespace dim3viz::web
