#pragma once

#include <fmt/format.h>

#include "scene/feeding.h"
#include "scene/fields.h"
#include "subject/explanation.h"
#include "subject/subject.h"
#include "tests/support/files.h"
#include "tests/support/needs.h"
#include "tests/support/random.h"

namespace dim3viz::test {

inline std::string step_kernels() { return checkout() / "tests/steps/kernels/data.cu"; }

/// A file of random bytes below 100, in slices that are 2.5 times as far apart as the voxels.
struct NoiseFile {
  NoiseFile(const Scratch& scratch, Dim3 size, unsigned seed = 1) : size(size) {
    Random random(seed);
    while (values.size() < product(size)) values += static_cast<char>(random.between(0, 99));
    path = scratch.write(
        fmt::format("noise-{}.nrrd", seed),
        fmt::format("NRRD0004\ntype: uint8\ndimension: 3\nsizes: {} {} {}\nspace: RAS\n"
                    "space directions: (-1,0,0) (0,1,0) (0,0,2.5)\nencoding: raw\n\n{}",
                    size.x, size.y, size.z, values));
  }

  Dim3 size;
  std::string values, path;
};

/// One of those kernels on a volume's file, or with none on the sample picture.
inline Scene fed_scene(const std::string& kernel, const std::string& volume,
                       const FieldValues& more = {}) {
  Scene scene;
  if (!volume.empty()) show_volume(scene, {.file = volume});
  show_kernel(scene, {.file = step_kernels()});
  feed_kernel(scene, volume.empty() ? Feed::photo : Feed::volume);
  scene.kernel.call.name = kernel;
  scene.kernel.trusted = true;
  assign_all(scene, more, "--");
  return scene;
}

/// The file is compiled only once. `stock` gets all that was needed.
inline Subject stepped(const Scene& scene, Pace pace = Pace::thorough, Stock stock = {}) {
  static Stock code;
  Progress progress;
  stock.insert(stock.end(), code.begin(), code.end());
  for (;;) {
    auto outcome = try_examine(scene, stock, std::nullopt, pace);
    const auto* need = std::get_if<Need>(&outcome);
    if (need == nullptr) return std::get<Subject>(std::move(outcome));
    stock.emplace_back(*need, fetch(*need, {}, progress));
    if (std::holds_alternative<CodeQuestion>(*need)) code.push_back(stock.back());
  }
}

inline std::vector<float> voxels_of(const LoadedVolume& volume) {
  std::vector<float> values(static_cast<std::size_t>(product(volume.voxels->size)));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = volume.voxels->at(i);
  return values;
}

/// What the first few kernels make of the file in so many steps.
inline std::vector<float> shifted(const NoiseFile& file, unsigned steps) {
  std::vector<float> values(file.values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] =
        static_cast<float>(file.values[i - std::min<std::size_t>(i % file.size.x, steps)] + steps);
  return values;
}

}  // namespace dim3viz::test
