#pragma once

#include "figure/colouring.h"
#include "launch/coverage.h"
#include "subject/subject.h"
#include "views/parts/style.h"

namespace dim3viz {

/// What happens to an element, or to a thread that has none.
enum class Role : std::uint8_t {
  nothing,
  working,
  split,
  repeated,
  unreached,
  guarded,
  guarded_split,
  halo
};

struct Occupant {
  Role role = Role::nothing;
  std::optional<Thread> thread;

  bool on_data() const {
    return role != Role::nothing && role != Role::guarded && role != Role::guarded_split;
  }
};

/// Who has each element of a subject's data, under any mapping, and the colour that says so.
class Territory {
 public:
  Territory(const Subject& subject, const Style& style);

  const Assignment& assignment() const { return assignment_; }
  const Launch& launch() const { return launch_; }
  Size3 size() const { return data_.size; }

  Occupant at(Size3 element) const;

  /// The first element of a thread, which may be past the data's edge.
  std::optional<Size3> element_of(const Thread& thread) const;

  /// Marks the elements that this block loads but leaves to its neighbours.
  void show_halo_of(Dim3 block);

  /// `scale` is an element's size on the page. Colours finer than the page give way to coarser
  /// ones.
  void choose_colours(const Scene& scene, double scale, const Launch* beside = nullptr);

  /// Empty when the colours show roles alone.
  const std::optional<Colouring>& colouring() const { return colouring_; }
  Colour colour_of(Role role) const { return roles_.at(static_cast<std::size_t>(role)); }
  Colour colour_of(const Occupant& occupant) const;

 private:
  Occupant typed_at(Size3 element) const;

  Launch launch_;
  Data data_;
  Assignment assignment_;
  SplitWarps split_;
  std::optional<Size3> halo_tile_;  ///< Its first element.
  std::array<Colour, 8> roles_{};
  Colour other_working_{0};
  bool chequered_ = false;
  std::optional<Colouring> colouring_;
};

}  // namespace dim3viz
