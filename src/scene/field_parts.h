#pragma once

// What the lists of fields are written with.

#include "launch/notation.h"
#include "scene/fields.h"

namespace dim3viz {

// NOLINTNEXTLINE(bugprone-macro-parentheses): `path` follows a dot.
#define MEMBER(path) [](auto& scene) -> auto& { return scene.path; }

// The same for a member of a view's own settings.
#define OWN_MEMBER(Type, path) MEMBER(own.template of<Type>().path)

double parse_real(std::string_view text, double min, double max);
glm::dvec3 parse_fractions(std::string_view text, double min = 0, double max = 1);
std::string print_fractions(glm::dvec3 v);

/// `options` are in the order of the enumeration that `member` refers to.
template <class Member>
Choice choice(Member member, std::initializer_list<Choice::Option> options) {
  return {.options = options,
          .get = [=](const Scene& s) { return static_cast<std::size_t>(member(s)); },
          .set =
              [=](Scene& s, std::size_t i) {
                member(s) = static_cast<std::remove_reference_t<decltype(member(s))>>(i);
              }};
}

template <class Member>
Typed whole_number(std::string_view notation, Member member) {
  return {notation, [=](Scene& s, std::string_view text) { member(s) = parse_unsigned(text); },
          [=](const Scene& s) { return std::to_string(member(s)); }};
}

template <class Member>
Typed sentence(Member member, std::size_t most_bytes) {
  return {"TEXT",
          [=](Scene& s, std::string_view text) { member(s) = parse_sentence(text, most_bytes); },
          [=](const Scene& s) { return member(s); }};
}

/// Which volume is shown. These come first, since choosing a volume resets much else.
std::vector<Field> source_fields();
/// The same for a kernel.
std::vector<Field> code_fields();
/// And for a whole program.
std::vector<Field> program_fields();

/// How that kernel is compiled and called.
std::vector<Field> call_fields();

/// How threads take the data.
std::vector<Field> data_fields();

}  // namespace dim3viz
