#include "workspace/live_steps.h"

namespace dim3viz {

LiveSteps::LiveSteps(const Device& device, const std::filesystem::path& program,
                     std::shared_ptr<const Iterated> iterated, const std::string& buffer,
                     Progress& progress)
    : iterated_(std::move(iterated)),
      output_(iterated_->array_named(buffer)),
      run_(device, iterated_->first().question.code->compiled.text, iterated_->iteration(), program,
           progress) {}

std::vector<double> LiveSteps::run_to(unsigned wanted, const ShapeCheck& shape,
                                      std::chrono::milliseconds patience, Progress& progress) {
  const auto start = std::chrono::steady_clock::now();
  std::vector<double> times;
  while (step() < wanted && (times.empty() || std::chrono::steady_clock::now() - start < patience))
    times.push_back(run_.step(shape.launches, progress));
  return times;
}

DeviceVoxels LiveSteps::voxels() const {
  using ptx::Type;
  const Layout layout = iterated_->layout_of(array_on_show());
  DeviceVoxels voxels{run_.place_of(array_on_show()) + layout.offsets[0], layout.stride,
                      DeviceVoxels::unsigned_int, layout.type.pair ? 2U : layout.type.size};
  if (layout.type.kind == Type::signed_int) voxels.kind = DeviceVoxels::signed_int;
  if (layout.type.kind == Type::floating) voxels.kind = DeviceVoxels::floating;
  if (layout.type.kind == Type::brain_float) voxels.kind = DeviceVoxels::brain_float;
  return voxels;
}

std::shared_ptr<const KernelResult> LiveSteps::snapshot(const ShapeCheck& shape,
                                                        Progress& progress) const {
  const unsigned array = array_on_show();
  KernelResult result{.iterated = iterated_,
                      .step = step(),
                      .array = array,
                      .size = iterated_->size_of(array),
                      .launch = shape.launches[iterated_->iteration().arrays()[output_].writer],
                      .division = shape.division,
                      .snapshot = std::make_shared<KernelResult::Snapshot>()};
  result.snapshot->device = run_.download(progress);
  result.volume = result_volume(*iterated_, array, result.snapshot->device, step());
  return std::make_shared<const KernelResult>(std::move(result));
}

double LiveSteps::bytes_of_step(const ShapeCheck& shape) const {
  const auto& arrays = iterated_->iteration().arrays();
  double bytes = 0;
  for (unsigned i = 0; i < arrays.size(); ++i) {
    if (!iterated_->holds_data(i)) continue;
    bytes += static_cast<double>(iterated_->layout_of(i).stride) *
             (int{arrays[i].read} + int{arrays[i].written});
  }
  return bytes *
         static_cast<double>(iterated_->binding()->data->count() - shape.division.unwritten);
}

}  // namespace dim3viz
