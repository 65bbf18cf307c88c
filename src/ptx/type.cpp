#include "ptx/type.h"

#include <utility>

namespace dim3viz::ptx {
namespace {

using enum Type::Kind;

constexpr std::pair<std::string_view, Type> types[] = {
    {"b8", {bits, 1}},          {"b16", {bits, 2}},
    {"b32", {bits, 4}},         {"b64", {bits, 8}},
    {"u8", {unsigned_int, 1}},  {"u16", {unsigned_int, 2}},
    {"u32", {unsigned_int, 4}}, {"u64", {unsigned_int, 8}},
    {"s8", {signed_int, 1}},    {"s16", {signed_int, 2}},
    {"s32", {signed_int, 4}},   {"s64", {signed_int, 8}},
    {"f16", {floating, 2}},     {"f16x2", {floating, 4, true}},
    {"bf16", {brain_float, 2}}, {"bf16x2", {brain_float, 4, true}},
    {"f32", {floating, 4}},     {"f64", {floating, 8}},
    {"pred", {predicate, 1}}};

}  // namespace

std::optional<Type> find_type(std::string_view name) {
  for (const auto& [known, type] : types) {
    if (known == name) return type;
  }
  return std::nullopt;
}

std::string_view name_of(Type type) {
  for (const auto& [name, known] : types) {
    if (known == type) return name;
  }
  return "?";
}

std::optional<Space> find_space(std::string_view name) {
  if (name == "global") return Space::global;
  if (name == "shared" || name == "shared::cta") return Space::shared;
  if (name == "const") return Space::constant;
  if (name == "local") return Space::local;
  if (name == "param" || name == "param::entry" || name == "param::func") return Space::parameter;
  return std::nullopt;
}

}  // namespace dim3viz::ptx
