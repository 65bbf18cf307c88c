#include <nlohmann/json.hpp>

#include "launch/dim3.h"
#include "tests/support/files.h"
#include "tests/support/needs.h"
#include "tests/support/process.h"

namespace dim3viz::test {
namespace {

using Json = nlohmann::json;

TEST_CASE("info agrees with established readers") {
  NEEDS(has_shared_data());
  int compared = 0;
  for (const auto& row : read_table(shared() / "volumes/expected.tsv")) {
    const std::string& file = row.at("file");
    CAPTURE(file);
    Words command{"info", "--json", shared() / "volumes" / file, "--probe",
                  row.at("probe_x") + "," + row.at("probe_y") + "," + row.at("probe_z")};
    if (file == "Bucky.raw") command = command + Words{"--raw", "32,32,32:uint8"};
    const Json report = run_headless(command).json();
    const auto near = [&](const std::string& column) {
      return doctest::Approx(std::stod(row.at(column))).epsilon(1e-5);
    };
    for (int axis = 0; axis < 3; ++axis) {
      CHECK(report["size"][axis].get<double>() == near(std::string("n") + axis_name(axis)));
      CHECK(report["spacing"][axis].get<double>() ==
            near(std::string("spacing_") + axis_name(axis)));
    }
    CHECK(report["type"] == row.at("stored_type"));
    for (const char* key : {"min", "max", "mean"}) CHECK(report[key].get<double>() == near(key));
    CHECK(report["probe"].get<double>() == near("probe_value"));
    ++compared;
  }
  CHECK(compared >= 26);
}

}  // namespace
}  // namespace dim3viz::test
