#pragma once

#include <algorithm>

#include "subject/subject.h"

namespace dim3viz {

/// Fills a subject from a stock, and notes what that lacks.
struct Taker {
  const Stock* stock = nullptr;
  Subject subject;
  Pace pace = Pace::thorough;
  Need lacking;

  /// Returns false if the stock has no answer yet.
  template <class T>
  bool take(Need need, std::shared_ptr<const T>& into) {
    const auto found = std::ranges::find(*stock, need, &Stock::value_type::first);
    if (found == stock->end()) {
      lacking = std::move(need);
      return false;
    }
    into = std::get<std::shared_ptr<const T>>(found->second);
    subject.stock.push_back(*found);
    return true;
  }
};

// The part of `try_examine` for a kernel that is repeated, or is run on a volume or a photo. Each
// returns false if it lacks something.

/// Sets the subject's `binding` if its kernel follows such data, and then settles the launch.
bool take_binding_of(Taker& taker);

/// Sets its `iterated`.
bool take_steps(Taker& taker);

/// Sets what the volume view shows of them.
bool take_result(Taker& taker);

/// Those of that result, or of the check that stands in for it.
std::vector<Finding> findings_of_steps(const Subject& subject);

}  // namespace dim3viz
