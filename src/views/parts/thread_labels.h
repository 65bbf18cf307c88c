#pragma once

#include "views/parts/page.h"

namespace dim3viz {

/// What is written on each thread when there is a square of a given side to write in.
class ThreadLabels {
 public:
  /// `furthest` is a thread with the longest numbers in sight, so that all labels are one size.
  ThreadLabels(Labels wanted, const Launch& launch, const Thread& furthest, float side);

  bool fit() const { return kind_ != Labels::none; }

  /// For the legend: "Numbers: threadIdx x,y".
  std::string note() const;

  std::vector<Text> texts(const Thread& thread, glm::vec2 centre, Colour background) const;

 private:
  std::string label(const Thread& thread) const;
  std::vector<std::string> details(const Thread& thread) const;

  Labels kind_;
  Launch launch_;
  Font font_;
  int detail_lines_ = 0;
};

}  // namespace dim3viz
