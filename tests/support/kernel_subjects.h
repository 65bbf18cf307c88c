#pragma once

#include "scene/fields.h"
#include "subject/kernel_run.h"
#include "subject/subject.h"

namespace dim3viz::test {

/// A scene with a kernel that the user has named, with all that it needs.
inline Subject kernel_subject(const FieldValues& values, const Stock& stock = {}) {
  Scene scene;
  assign_all(scene, values, "--");
  scene.kernel.trusted = true;
  Progress progress;
  return examine_with(scene, stock, {}, progress);
}

/// The first number of each of a buffer's elements, after the last launch.
inline std::vector<double> final_values(const Subject& subject, const std::string& name) {
  const KernelRun& run = *subject.run;
  const ArrayRef ref = run.find_array(name);
  const TracedArray& array = run.array(ref);
  std::vector<double> values(array.count());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = *array.value_in(final_buffers(run.passes).at(name).bytes, 0, i);
  return values;
}

inline constexpr const char* rest_of_scan =
    "scan_sums<<<1, 4>>>(sums)\nadd_sums<<<4, 8>>>(out, sums)";

}  // namespace dim3viz::test
