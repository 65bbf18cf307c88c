#pragma once

// Placeholders such as {{warps}} in a figure's words, which stay true while the scene changes.
// docs/lessons.md lists them.

#include "subject/subject.h"

namespace dim3viz {

/// Empty if the subject has no such thing, as it has no pitch outside that figure.
using Answer = std::optional<std::string>;

struct Fact {
  std::string_view name;
  /// Is given what follows the name, as in {{value out[3]}}.
  std::function<Answer(const Subject&, std::string_view)> answer;
};

std::span<const Fact> facts();

/// A fact with no answer becomes "?", and braces around anything else stay as they are. Both kinds
/// are added to `unfilled`.
std::string filled(std::string_view text, const Subject& subject,
                   std::vector<std::string>* unfilled = nullptr);

/// The scene's title, caption and callouts.
Annotations filled_words(const Subject& subject, std::vector<std::string>* unfilled = nullptr);

// The parts of `facts`.
std::vector<Fact> launch_facts();
std::vector<Fact> gpu_facts();
std::vector<Fact> kernel_facts();
std::vector<Fact> program_facts();
std::vector<Fact> timeline_facts();
std::vector<Fact> latency_facts();
std::vector<Fact> time_facts();
std::vector<Fact> tensor_facts();

/// For a fact that takes nothing after its name.
template <class Function>
Fact plain_fact(std::string_view name, Function function) {
  return {name, [=](const Subject& subject, std::string_view rest) -> Answer {
            return rest.empty() ? Answer(function(subject)) : std::nullopt;
          }};
}

}  // namespace dim3viz
