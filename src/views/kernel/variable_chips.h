#pragma once

// The selected thread's variables, each in a place that it keeps for as long as it is in scope.

#include "views/kernel/variables_now.h"

namespace dim3viz {

class VariableChips {
 public:
  VariableChips(const ThreadVariables& variables, float width, float most_height);

  /// Enough for every step of the timeline, if that is allowed.
  float height() const;

  /// "in twice", or empty in the kernel itself.
  std::string whereabouts() const;

  void add_to(Page& page, glm::vec2 corner) const;

 private:
  struct Spot {
    unsigned row = 0;
    float left = 0;
  };

  void measure();
  std::vector<Spot> arrange(const std::vector<const NamedVariable*>& variables) const;
  std::vector<const HeldVariable*> innermost() const;
  void add_chip(Page& page, const HeldVariable& held, const Box& box) const;

  const ThreadVariables& variables_;
  float width_;
  std::map<const NamedVariable*, float> widths_;  ///< Of those that are ever shown.
  unsigned rows_ = 0;
};

}  // namespace dim3viz
