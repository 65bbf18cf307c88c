#pragma once

#include <initializer_list>
#include <set>

#include "sim/symbols.h"

namespace dim3viz::sim {

/// A function while it is decoded.
struct Context {
  const ptx::Function& function;
  Program& program;
  Symbols& symbols;
  std::vector<Span> frame;       ///< For each of its variables that lives in local memory.
  unsigned first_parameter = 0;  ///< A kernel's are regions.
  /// For each instruction that takes a local variable's address, its number in `Program::locals`.
  std::map<const ptx::Instruction*, unsigned> local_addresses;
  std::set<std::uint64_t> accumulators;  ///< The registers that `wgmma` sets.

  /// Registers of our own, after the function's.
  enum Spare : std::uint8_t { sink, carry, first_temporary, spares = 8 };
  Slot spare(unsigned which) const { return static_cast<Slot>(function.registers + which); }
};

/// Turns one instruction into a step. Whatever does not fit throws NotUnderstood, and so does a
/// modifier that nobody takes.
class Decoder {
 public:
  Decoder(Context& context, const ptx::Instruction& instruction);

  /// Adds the instruction's steps to the program.
  void decode();

  Step step;
  Context& context;

  std::string_view name() const { return name_; }
  unsigned line() const { return context.symbols.line_index(instruction_.line); }
  bool take(std::string_view modifier);

  void take_all() { modifiers_.clear(); }

  /// Takes the first modifier for which `meaning` gives something, and returns that.
  template <class Meaning>
  auto take_named(const Meaning& meaning) -> decltype(meaning("")) {
    for (auto modifier = modifiers_.begin(); modifier != modifiers_.end(); ++modifier) {
      if (auto found = meaning(*modifier)) {
        modifiers_.erase(modifier);
        return found;
      }
    }
    return std::nullopt;
  }

  /// Which of them it took.
  std::optional<unsigned> take_any(std::initializer_list<std::string_view> modifiers);
  unsigned take_one(std::initializer_list<std::string_view> modifiers);
  Type take_type();
  Space take_space();

  /// Whether the first type among the modifiers is a floating-point one.
  bool on_floats() const;

  const ptx::Operand& operand(std::size_t index) const;
  std::size_t operand_count() const { return instruction_.operands.size(); }

  /// `{a, b}` or `a|b` as its parts; anything else as itself.
  std::span<const ptx::Operand> parts(std::size_t index) const;

  /// Makes the last step that was prepared the instruction's own, if it made this step's source.
  void absorb_helper();

  /// The usual form: a result, then `sources` operands of `step.type`.
  void bind(unsigned sources);

  Slot source(const ptx::Operand& operand, Type type = ptx::u64);
  Slot source(std::size_t index, Type type = ptx::u64) { return source(operand(index), type); }
  Slot destination(const ptx::Operand& operand) const;

  /// Sets `step.base` and `step.number`.
  void bind_address(std::size_t index);

  /// The register that holds an address, with its offset added.
  Slot address(std::size_t index);

  /// Makes `step.target` the number of these in `Program::operands`.
  void keep(Operands operands);

  /// Adds a step before this one, and returns the register that holds its result.
  Slot prepare(Step helper);

  /// Adds a fence before this step.
  void prepare_fence(bool block_scope);

  static void require(bool understood) {
    if (!understood) throw NotUnderstood{};
  }

 private:
  bool decode_local_address();
  bool decode_formula();
  Slot variable_address(const ptx::Operand& operand);
  void append();

  const ptx::Instruction& instruction_;
  std::string_view name_;
  std::vector<std::string_view> modifiers_;
  std::vector<Step> helpers_;
};

// Each returns false if the instruction is not one of its family.
bool decode_flow(Decoder& decoder);
bool decode_move(Decoder& decoder);
bool decode_memory(Decoder& decoder);
bool decode_collective(Decoder& decoder);
bool decode_cluster(Decoder& decoder);
bool decode_bulk_copy(Decoder& decoder);
bool decode_copy(Decoder& decoder);
bool decode_mbarrier(Decoder& decoder);
bool decode_image(Decoder& decoder);
bool decode_matrix(Decoder& decoder);
bool decode_mma(Decoder& decoder);
bool decode_wgmma(Decoder& decoder);
bool decode_matrix_move(Decoder& decoder);
bool decode_narrow_conversion(Decoder& decoder);
bool decode_comparison(Decoder& decoder);
bool decode_conversion(Decoder& decoder);
bool decode_float(Decoder& decoder);
bool decode_integer(Decoder& decoder);
bool decode_bits(Decoder& decoder);
bool decode_packed(Decoder& decoder);
bool decode_video(Decoder& decoder);

/// For a call of `vprintf`, `malloc`, `free` or `__assertfail`.
bool decode_library_call(Decoder& decoder, const std::string& function, const Signature& call);

/// For a call that sets the condition of a graph's node.
bool decode_graph_call(Decoder& decoder, std::string_view function, const Signature& call);

/// For a call of the device runtime.
bool decode_runtime_call(Decoder& decoder, std::string_view function, const Signature& call);

std::set<std::uint64_t> accumulators_of(const ptx::Function& function);

/// The step that must come before an instruction, if it may use the result of a `wgmma` too early.
std::optional<Step> accumulator_check(const Context& context, const ptx::Instruction& instruction);

/// Makes the step one that a whole warp takes together, on these registers.
void take_together(Decoder& decoder, Operands operands);

/// Reports a warp that takes such a step with only some of its lanes.
void check_lanes(Warp& warp, Mask lanes);

/// The register that holds `%tid.x` or the like; nothing if it is not a special register.
std::optional<Slot> special_register(Decoder& decoder, std::string_view name);

/// The set of relations for which a comparison holds: 1 for less, 2 for equal and 4 for greater.
std::uint8_t take_relations(Decoder& decoder);

/// `and`, `or` and `xor`, in that order.
Step logic_step(unsigned which, Type type = ptx::pred);

Handler multiply_add_handler(const Step& sum);
void do_nothing(Warp& warp, const Step& step, Mask lanes);
void announce_fence(Warp& warp, const Step& step, Mask lanes);

/// Fuses products into the sums that use them, as `ptxas` does.
void fuse_products(std::span<Step> steps, unsigned start);

}  // namespace dim3viz::sim
