#pragma once

// What a scene's launches did, with all that the figures draw from it.

#include "subject/code.h"
#include "subject/matrix_product.h"
#include "trace/arithmetic.h"
#include "trace/flow_chart.h"
#include "trace/moments.h"
#include "trace/usage.h"

namespace dim3viz {

/// Of one array in one launch.
struct ArraySummary {
  std::uint64_t read = 0, written = 0, stored = 0, rewritten = 0;  ///< Elements.
  std::uint64_t most_accesses = 0;
  double low = HUGE_VAL, high = -HUGE_VAL;  ///< Of its finite values, before and after.
  Size3 from{~std::uint64_t{0}}, to{0};     ///< What the followed block touched, both included.

  std::uint64_t padding = 0;    ///< Elements at the end of each row that `cudaMallocPitch` added.
  std::uint64_t unwritten = 0;  ///< Elements, apart from those.
  bool padding_touched = false;

  bool is_padding(const TracedArray& array, std::uint64_t index) const {
    return index % array.size.x + padding >= array.size.x;
  }
  bool touched() const { return read + written > 0; }
  bool only_atomics() const { return written > 0 && stored == 0; }
  bool is_output() const { return stored > 0 && read == 0; }
};

/// The worst request that the followed block made on a line, of one kind to one space.
struct WorstRequest {
  const sim::Access* access = nullptr;
  unsigned cost = 0,
           least = 0;  ///< Sectors or wavefronts; and the fewest that its bytes could take.
};

struct PassRecord {
  TracedArrays arrays;
  DeviceState before;
  std::vector<Usage> usage;  ///< By array. Shared ones are those of the followed block.
  std::vector<ArraySummary> summaries;
  std::vector<Moment> moments;
  std::map<std::tuple<unsigned, sim::Space, sim::Access::Kind>, WorstRequest> worst;  ///< By line.
  std::optional<MatrixProduct> product;
};

/// An array of one pass.
struct ArrayRef {
  unsigned pass = 0, array = 0;
};

struct ModelledTimes;

struct KernelRun {
  RunQuestion question;
  std::vector<KernelPass> passes;
  std::vector<PassRecord> records;  ///< For each pass that ran.
  std::vector<KernelPass> rivals;
  std::unique_ptr<KernelPass> start;  ///< Holds the buffers that they start from.
  std::shared_ptr<const ModelledTimes> modelled;

  // If the call is repeated, `passes` are those of one step.
  unsigned turn = 1;                         ///< That step, from 1.
  std::shared_ptr<const Iterated> iterated;  ///< It holds the first.

  // If values were followed.
  std::optional<Ancestry> ancestry;
  FlowChart flow;
  bool followed_all = false, charted_all = false;  ///< All blocks, rather than one.

  const TracedArray& array(ArrayRef ref) const { return records[ref.pass].arrays[ref.array]; }
  const std::string& name(ArrayRef ref) const;

  /// A buffer's contents after the last launch that ran.
  std::span<const std::byte> final_bytes(ArrayRef ref) const {
    return passes[records.size() - 1].trace.state.device.memory.bytes(array(ref).region);
  }

  /// Whether it is a sample only for the sake of a quick picture.
  bool is_hurried() const;

  /// In the last pass that has it; with no name, the last output. Throws std::invalid_argument.
  ArrayRef find_array(const std::string& name) const;
};

/// The one way in which a scene's kernels are run, for a figure or for a report.
std::shared_ptr<const KernelRun> run_kernels(const RunQuestion& question, Progress& progress);

/// Fills in what a pass's recorders saw.
PassRecord make_record(const KernelPass& pass, const std::optional<Size3>& watched,
                       Progress& progress);

/// Scaled to the whole launch, if only a sample ran.
Arithmetic arithmetic_of(const KernelPass& pass);

/// What the GPU made of the same launches.
struct KernelTiming {
  struct Trial {
    Launch launch;
    std::optional<double> milliseconds;
    std::string problem;  ///< In a few words, if it has no time.
  };

  std::string failure;  ///< Why nothing was measured.
  std::string device;
  std::vector<Trial> passes, rivals, sweep;
  std::vector<Finding> findings;
  bool compared = false;  ///< The outputs, with the trace's.
};

}  // namespace dim3viz
