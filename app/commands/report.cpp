#include "app/commands/report.h"

#include <fmt/format.h>

#include <algorithm>

namespace dim3viz {

Json json_findings(const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    Json& entry = list.emplace_back(Json{{"severity", name_of(finding.severity)},
                                         {"code", name_of(finding.code)},
                                         {"message", finding.message()}});
    if (finding.line == 0) continue;
    entry["file"] = finding.file;
    entry["line"] = finding.line;
    entry["related"] = Json::array();
    for (const auto& [file, line, what] : finding.related)
      entry["related"].push_back({{"file", file}, {"line", line}, {"what", what}});
  }
  return list;
}

void print_json(const Json& object) {
  // A file's name need not be UTF-8.
  fmt::print("{}\n", object.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_row(std::string_view label, std::string_view value) {
  fmt::print("{:<12}{}\n", label, value);
}

std::string without_controls(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return text;
}

void print_finding(std::FILE* to, const Finding& finding) {
  fmt::print(to, "{} [{}]: {}\n", name_of(finding.severity), name_of(finding.code),
             finding.message());
}

}  // namespace dim3viz
