#pragma once

#include <cstdio>
#include <nlohmann/json.hpp>

#include "launch/finding.h"

namespace dim3viz {

using Json = nlohmann::ordered_json;

template <class Vector>
Json json_triple(const Vector& v) {
  return Json::array({v.x, v.y, v.z});
}

Json json_findings(const std::vector<Finding>& findings);

void print_json(const Json& object);

/// "Label       value"
void print_row(std::string_view label, std::string_view value);

/// A recording may be anyone's, and a terminal obeys control characters.
std::string without_controls(std::string text);

void print_finding(std::FILE* to, const Finding& finding);

}  // namespace dim3viz
