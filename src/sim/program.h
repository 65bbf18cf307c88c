#pragma once

// One kernel and the functions that it calls, decoded for the interpreter.

#include "launch/arch.h"
#include "launch/finding.h"
#include "launch/launch.h"
#include "launch/mma.h"
#include "ptx/module.h"
#include "sim/observer.h"

namespace dim3viz::sim {

using ptx::Type;

class Module;
struct Warp;
struct Step;
struct Exchange;

/// A register of the current function or, if negative, `Program::constants[~slot]`.
using Slot = std::int32_t;

using Handler = void (*)(Warp&, const Step&, Mask);

inline constexpr unsigned nowhere = ~0U;
inline constexpr std::uint64_t largest_frame = 512U << 10U;

enum class Flow : std::uint8_t {
  next,             ///< `run` does it all.
  branch,           ///< To `target`.
  table,            ///< To entry `in[0]` of `Program::tables[target]`.
  call,             ///< `Program::calls[target]`, of the function whose address is `in[0]`.
  leave,            ///< Returns from a function.
  exit,             ///< Ends the thread.
  abort,            ///< `run` reports a fault, which ends the thread.
  barrier,          ///< Waits for the block.
  partial_barrier,  ///< Of the kind `number`, a `Meeting`.
  collective,       ///< Waits for the lanes that `in[3]` names; then `exchange` or `run`, if any.
};

/// The barriers that are not simply a block's.
enum Meeting : std::uint8_t {
  numbered,      ///< Barrier `in[1]`, for `in[2]` threads.
  only_arrival,  ///< The same, with no wait.
  of_warpgroup,
  of_cluster  ///< The wait. Arriving is a step of its own.
};

enum class Rounding : std::uint8_t { nearest, zero, down, up };

/// What a barrier works out from its threads' predicates.
enum class Tally : std::uint8_t { none, count, all, any };

/// What becomes of the result of an atomic or a call, or of a volatile access.
enum class Fate : std::uint8_t {
  dropped,
  returned,  ///< Only to the caller, which decides.
  heeded
};

struct Step {
  /// A product and a sum that do not name their rounding may be fused.
  enum Fusion : std::uint8_t { never, product, sum };

  /// As much of its meaning as analyses need. Those up to `assembly` depend only on their sources.
  enum Role : std::uint8_t {
    formula,
    copy,
    selection,
    conjunction,
    disjunction,
    assembly,  ///< Puts parts of its sources together.
    frame_address,
    load,
    store,
    atomic,
    other
  };

  bool is_pure() const { return role <= assembly; }

  Handler run = nullptr;
  Flow flow = Flow::next;
  bool guarded = false, guard_negated = false;

  Slot guard = -1;
  std::array<Slot, 4> out{-1, -1, -1, -1}, in{-1, -1, -1, -1};
  /// Lanes that it may set although they are idle, since they will never read the result.
  Mask spare_lanes = 0;
  unsigned line = 0;        ///< 0 in library code, which takes its caller's.
  unsigned target = 0;      ///< See `Flow`. A load, store or atomic has its `Habit`'s number here.
  unsigned join = nowhere;  ///< Where lanes that part here meet again.
  unsigned invariant_address = nowhere;  ///< Which of `Routine::invariant_addresses` it has.
  std::uint64_t number = 0;  ///< An address's offset, or another constant of the instruction's.
  std::uint8_t variant = 0;  ///< Means what its handler says.
  Type type, from;

  Rounding rounding = Rounding::nearest;
  bool flush = false, saturate = false, rectify = false;
  std::uint8_t negated = 0;  ///< A bit for each of `in`.
  Fusion fusion = never;

  Slot base = -1;  ///< Of an address.
  Space space = Space::generic;
  Access::Order order = Access::plain;
  bool block_scope = false;
  std::uint8_t components = 1;
  bool has_operands = false;  ///< It has further registers in `Program::operands[target]`.
  bool on_fragments = false;  ///< All its registers are there.
  bool may_overwrite =
      false;  ///< Unless `in[2]` holds, its results do not depend on what they were.

  // For analyses.
  Role role = other;
  Fate fate = Fate::heeded;
  std::uint16_t operations = 0;  ///< Floating-point ones, in each lane.
  bool compares = false, shuffles = false;

  void (*exchange)(const Step&, Exchange&) = nullptr;
};

/// Steps that a path takes one after another, since only the last can change the flow and no other
/// path comes in between.
struct Segment {
  unsigned end = 0;              ///< The step after them.
  unsigned first = 0, last = 0;  ///< The part of `Program::busy_steps` that does their work.
  unsigned in_library = 0;       ///< How many have no line of their own.

  // From the last step, so that a path seldom has to look at that.
  Flow flow = Flow::next;
  bool guarded = false;
  unsigned target = 0;
  unsigned invariant_branch = nowhere;  ///< Its place in `Routine::invariant_branches`.
};

/// Bytes of a function's frame in local memory.
struct Span {
  unsigned offset = 0, size = 0;
};

/// Where arguments and results lie: in the caller's frame for a call, in its own for a routine.
struct Signature {
  std::vector<Span> arguments, results;
};

/// A variable in a function's local memory.
struct LocalObject {
  Span span;
  std::string name;  ///< Empty without debugging information.
  Shape shape;
};

struct Routine {
  unsigned start = 0;  ///< Its first step.
  unsigned registers = 0, local_size = 0;
  Signature signature;

  std::vector<Slot> unset_registers;  ///< Those that it may read before it has set them.
  std::vector<Span> unset_locals;     ///< Its variables of numbers in local memory.
  /// A kernel's steps that give the same in every block, so that each warp takes them only once.
  std::vector<Step> invariants;
  std::vector<unsigned> invariant_branches;  ///< The steps that only those decide.
  unsigned invariant_addresses = 0;          ///< How many accesses take their address from those.

  const ptx::Function* code = nullptr;  ///< Null if it was not decoded.
  std::vector<unsigned> step_of;  ///< The first step of each instruction, and then the last step.

  // Only if its function has named variables.
  const ptx::Function* function = nullptr;
  std::vector<Slot> slot_of;  ///< For each register; negative if it has kept its number.
};

/// A routine that can be launched.
struct Kernel {
  std::string name;              ///< Only in a program that launches any.
  unsigned first_parameter = 0;  ///< Their regions.
  std::vector<Span> parameters;  ///< In the bytes that a launch passes.
  std::vector<unsigned> words;   ///< The offsets of those that are 64-bit integers or pointers.
  unsigned parameter_bytes = 0;
  std::uint64_t static_shared = 0, most_threads = 0;
  Dim3 cluster{0};  ///< Zeros unless it declares one.

  /// The shape of its clusters in this launch.
  Dim3 cluster_in(const Launch& launch) const { return cluster.x != 0 ? cluster : launch.cluster; }

  /// Puts the `parameter_bytes` of a launch where the kernel reads them.
  void pass(std::span<const std::byte> bytes, Memory& memory) const;
};

/// Why a GPU would refuse this kernel a launch that is otherwise legal.
std::optional<Finding> misfit(const Kernel& kernel, const Launch& launch, const Arch& arch);

/// Registers for which a step has no room: fragments of matrices, or an image's coordinates.
struct Operands {
  std::vector<Slot> in, out;
};

/// An `mma` or a `wgmma` instruction.
struct Product : Mma {
  unsigned line = 0;
  std::array<bool, 2> negated{}, transposed{};  ///< For A and B.
  bool by_and = false;                          ///< Single bits are otherwise compared by XOR.
};

/// Of the functions that the device runtime has.
inline constexpr std::string_view runtime_prefix = "__cudaCDP2";

struct Program {
  const Module* module = nullptr;
  std::vector<Step> steps;
  std::vector<Segment> segments;        ///< By their first step.
  std::vector<Step> busy_steps;         ///< Without changes of flow, invariants and idle formulas.
  unsigned habits = 0;                  ///< How many steps have one.
  std::vector<LocalObject> locals{{}};  ///< The first stands for all of a thread's local memory.
  std::vector<Routine> routines;        ///< The kernel is the first.
  std::map<unsigned, Kernel> kernels;   ///< By routine: it, and those that it may launch.
  std::vector<unsigned> routine_of;     ///< For each of the module's functions, or `nowhere`.
  std::uint64_t first_function = 0;     ///< The address of the first of those.
  std::vector<Operands> operands;
  std::vector<Product> products;  ///< By their steps' `number`.
  std::vector<Row> constants{Row{}};
  std::vector<Signature> calls;
  std::vector<std::vector<unsigned>> tables;
  std::vector<std::string> refusals;  ///< For steps that throw `Unsupported` if they are reached.

  std::vector<ptx::SourceLine> lines{{}};
  std::map<unsigned, std::string> files;

  std::vector<unsigned> shared_regions;  ///< Those in use, by their slot.
  std::vector<Region> shared_layout;     ///< Their sizes and places in this kernel's blocks.
  std::uint64_t static_shared = 0;       ///< Bytes that the kernel declares.
  std::uint64_t dynamic_shared_offset = 0;
  bool uses_dynamic_shared = false;
  /// Their 32-bit addresses. If it `heeds_places`, their low bits are those that a GPU has.
  std::vector<std::uint32_t> shared_starts;
  bool heeds_places = false;  ///< It swizzles by address, or describes matrices to `wgmma`.
  bool uses_clusters = false;
  bool has_wide_fence = false;  ///< One that reaches beyond its block.

  int dimensions = 1;  ///< 2 if it reads a `y` of the launch, 3 if a `z`.
  std::uint64_t most_threads = 0;
  std::optional<unsigned> grid_workspace;  ///< The region where `grid.sync()` counts blocks.
  bool uses_runtime = false;               ///< The device runtime, which launches kernels.
  bool allocates = false;  ///< On the heap or in the runtime, so that the blocks' order matters.
  bool reads_clock = false;
  bool has_atomics = false;

  /// The routine of the function at this address, or `nowhere`.
  unsigned routine_at(std::uint64_t address) const {
    return address - first_function < routine_of.size() ? routine_of[address - first_function]
                                                        : nowhere;
  }

  /// All the registers that a step works out its results from, and those results.
  std::span<const Slot> inputs(const Step& step) const {
    return step.on_fragments ? std::span<const Slot>(operands[step.target].in) : step.in;
  }
  std::span<const Slot> outputs(const Step& step) const {
    return step.on_fragments ? std::span<const Slot>(operands[step.target].out) : step.out;
  }

  std::string file_of(unsigned line) const;

  /// "saxpy.cu:12"
  std::string place(unsigned line) const;
};

/// The kernel needs something that the interpreter lacks. The message names it and its line.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws that, for "textures" or "the instruction x".
[[noreturn]] void refuse(const Program& program, unsigned line, std::string_view what);

/// An instruction that is not understood is refused only when a thread reaches it, since CUDA's
/// headers hold many that none does.
Program link(const Module& module, const ptx::Function& kernel);

}  // namespace dim3viz::sim
