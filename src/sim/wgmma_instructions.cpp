// `wgmma`. Each warp works out its own 16 rows at once, and the four meet when they wait.

#include <fmt/format.h>

#include "launch/swizzle.h"
#include "sim/addressing.h"
#include "sim/readings.h"
#include "sim/surcharge.h"
#include "sim/tiles.h"

namespace dim3viz::sim {
namespace {

/// Says how a matrix lies in shared memory, in *core matrices* of 8 rows of one chunk.
class Descriptor {
 public:
  explicit Descriptor(std::uint64_t bits)
      : start_(field(bits, 0)),
        leading_(field(bits, 16)),
        stride_(field(bits, 32)),
        span_(std::array{16U, 128U, 64U, 32U}[bits >> 62U]),
        first_line_(bits >> 49U & 7U) {}

  /// Of a chunk of the row `outer`, which is an m or an n.
  std::uint64_t along_k(unsigned outer, unsigned chunk) const {
    return placed(outer / 8 * stride_ + outer % 8 * span_ +
                  chunk * (span_ == chunk_bytes ? leading_ : chunk_bytes));
  }

  /// Of a chunk of the row `k`, in a matrix that is transposed.
  std::uint64_t across_k(unsigned k, unsigned chunk) const {
    const unsigned abreast = span_ / chunk_bytes;
    const bool plain = abreast == 1;
    return placed(k / 8 * (plain ? leading_ : stride_) + k % 8 * span_ +
                  chunk % abreast * chunk_bytes + chunk / abreast * (plain ? stride_ : leading_));
  }

  unsigned start() const { return start_; }

 private:
  static unsigned field(std::uint64_t bits, unsigned shift) {
    return (bits >> shift & 0x3fffU) * chunk_bytes;
  }
  std::uint64_t placed(unsigned offset) const {
    return swizzled(start_ + offset, span_, first_line_);
  }

  unsigned start_, leading_, stride_, span_, first_line_;
};

/// What turns a place in a GPU's shared memory into our address, for the variable that lies there.
std::uint64_t bias_at(const Program& program, unsigned place) {
  std::uint64_t bias = 0, nearest = 0;
  for (std::size_t slot = 0; slot < program.shared_starts.size(); ++slot) {
    const std::uint64_t start = program.shared_starts[slot] - address::of_shared(slot);
    if (start < nearest || start > place || start == 0) continue;
    nearest = start;
    bias = address::of_shared(slot);
  }
  return bias;
}

/// `count` rows of m or n from `first` on, each with its 32 bytes along k.
std::vector<std::byte> read_rows(Warp& warp, const Descriptor& descriptor, bool transposed,
                                 unsigned first, unsigned count, Copies::Reading& reading) {
  std::vector<std::byte> rows(std::size_t{count} * 2 * chunk_bytes);
  const std::uint64_t bias = bias_at(warp.block.program, descriptor.start());
  for (unsigned done = 0; done < 2 * count; done += warp_size) {
    const Mask lanes =
        (all_lanes >> (warp_size - std::min(2 * count - done, warp_size))) & warp.present;
    Row addresses;
    fill(addresses, lanes, [&](unsigned lane) {
      const unsigned i = done + lane;
      return bias + (transposed ? descriptor.across_k(i % 16, first / 8 + i / 16)
                                : descriptor.along_k(first + i / 2, i % 2));
    });
    Request request(warp, {Access::load, Access::bulk_copy, Space::shared, chunk_bytes}, addresses,
                    lanes);
    for (const unsigned lane : Lanes{request.lanes()}) {
      const std::size_t i = done + lane;
      if (!transposed) std::memcpy(&rows[i * chunk_bytes], request[lane], chunk_bytes);
      for (std::size_t j = 0; transposed && j < 8; ++j)
        std::memcpy(&rows[((i / 16 * 8 + j) * 16 + i % 16) * 2], request[lane] + 2 * j, 2);
    }
    request.finish(0);
    reading.loads.push_back(request.access());
  }
  return rows;
}

/// From `count` of those rows, to A or to B.
void unpack_rows(const std::byte* rows, unsigned count, Mma::Operand of, Matrix& matrix) {
  const auto unpack = [&]<class T>(T) {
    constexpr std::size_t depth = std::size_t{2} * chunk_bytes / sizeof(T);
    for (std::size_t i = 0; i < count * depth; ++i)
      matrix.low[of == Mma::a ? i : i % depth * 8 + i / depth] = read_at<T>(rows + i * sizeof(T));
  };
  matrix.type.size == 1   ? unpack(std::uint8_t{})
  : matrix.type.size == 2 ? unpack(std::uint16_t{})
                          : unpack(std::uint32_t{});
}

void negate(Matrix& matrix, std::size_t elements) {
  for (std::size_t i = 0; i < elements; ++i) matrix.low[i] ^= 1U << (8U * matrix.type.size - 1);
}

/// The descriptors are `in[0]` and `in[1]`. `Operands::in` has D, and then any registers of A.
void run_wgmma(Warp& warp, const Step& step, Mask lanes) {
  check_lanes(warp, lanes);
  const Product& product = warp.block.program.products[step.number];
  const Operands& operands = warp.block.program.operands[step.target];
  const unsigned lane = first_of(lanes);
  Copies::Reading reading{.lane = lane, .operands = &operands};
  Matrix a, b, sum;
  a.type = tile_type(product.left);
  b.type = tile_type(product.right);
  if (product.a_in_memory) {
    unpack_rows(read_rows(warp, Descriptor(warp.in(step.in[0])[lane]), product.transposed[0],
                          warp.index % 4 * 16, 16, reading)
                    .data(),
                16, Mma::a, a);
  } else {
    gather_tile(warp, product, Mma::a, std::span(operands.in).subspan(operands.out.size()), a);
  }
  if (product.negated[0] != product.negated[1]) negate(a, 512 / a.type.size);
  const std::vector<std::byte> columns = read_rows(warp, Descriptor(warp.in(step.in[1])[lane]),
                                                   product.transposed[1], 0, product.n, reading);
  const bool adds = where(warp.in(step.in[2]), lanes) != 0;
  const std::size_t each = operands.out.size() / (product.n / 8);
  for (std::size_t tile = 0; tile < product.n / 8; ++tile) {
    const std::span slots = std::span(operands.out).subspan(tile * each, each);
    unpack_rows(&columns[tile * 16 * chunk_bytes], 8, Mma::b, b);
    sum.type = step.type;
    std::fill_n(sum.low.begin(), 128, 0);
    if (adds) gather_tile(warp, product, Mma::c, slots, sum);
    multiply_tile(product, a, b, sum, step.type, step.saturate);
    scatter_tile(warp, product, sum, slots, lanes);
  }
  start_reading(warp, copies_of(warp).products, std::move(reading));
  warp.block.instructions += matrix_product_surcharge;
}

void commit_products(Warp& warp, const Step& /*step*/, Mask lanes) {
  commit_readings(copies_of(warp).products, lanes);
}

void wait_for_products(Warp& warp, const Step& step, Mask lanes) {
  wait_for_readings(warp, copies_of(warp).products, lanes, step.number, false);
}

/// For register `number`.
void check_accumulator(Warp& warp, const Step& step, Mask lanes) {
  if (!warp.copies) return;
  for (const Copies::Reading& reading : warp.copies->products.pending) {
    if (reading.loads.empty() ||
        std::ranges::count(reading.operands->out, static_cast<Slot>(step.number)) == 0)
      continue;
    const unsigned line = reading.loads.front().line;
    warp.block.faults.add({Code::unwaited_copy, warp.line, line}, [&] {
      Fault fault = warp.block.fault(
          Severity::error, warp.site(first_of(lanes)),
          fmt::format("uses the result of the wgmma at {}, before it has waited for that.",
                      warp.block.program.place(line)),
          "Put wgmma.commit_group and wgmma.wait_group between the two.");
      fault.other = Site{fault.site.thread, line, fault.site.grid};
      return fault;
    });
    return;
  }
}

void decode_warpgroup_product(Decoder& d) {
  Step& step = d.step;
  Product product = take_product(d);
  product.a_in_memory = d.operand(1).kind != ptx::Operand::list;
  Decoder::require(product.by_warpgroup());
  Operands operands;
  bind_registers(d, 0, product.registers(Mma::c), step.type, operands.out, true);
  operands.in = operands.out;
  if (product.a_in_memory) {
    step.in[0] = d.source(1);
  } else {
    bind_registers(d, 1, product.registers(Mma::a), ptx::u32, operands.in, false);
  }
  step.in[1] = d.source(2);
  step.in[2] = d.source(3);
  const auto is = [&](std::size_t index, std::uint64_t value) {
    Decoder::require(d.operand(index).kind == ptx::Operand::integer);
    return d.operand(index).value == value;
  };
  if (!product.on_integers()) product.negated = {!is(4, 1), !is(5, 1)};
  if (bits_in(product.left) == 16)
    product.transposed = {product.a_in_memory && is(6, 1), is(product.a_in_memory ? 7 : 6, 1)};
  step.run = run_wgmma;
  step.may_overwrite = d.context.program.heeds_places = true;
  keep_product(d, product, std::move(operands));
}

}  // namespace

std::set<std::uint64_t> accumulators_of(const ptx::Function& function) {
  std::set<std::uint64_t> registers;
  for (const ptx::Instruction& instruction : function.body) {
    if (!instruction.opcode.starts_with("wgmma.mma_async") || instruction.operands.empty())
      continue;
    for (const ptx::Operand& part : instruction.operands[0].parts) registers.insert(part.value);
  }
  return registers;
}

std::optional<Step> accumulator_check(const Context& context, const ptx::Instruction& instruction) {
  // The compiler's own copies are no use, and with `-G` neither are its stores to local memory.
  const std::string& opcode = instruction.opcode;
  if (context.accumulators.empty() || opcode.starts_with("wgmma") || opcode.starts_with("mov") ||
      context.program.module->code().debug)
    return std::nullopt;
  for (const ptx::Operand& operand : instruction.operands) {
    for (const ptx::Operand& part :
         operand.parts.empty() ? std::span(&operand, 1) : std::span(operand.parts)) {
      if (part.kind == ptx::Operand::reg && context.accumulators.contains(part.value))
        return Step{.run = check_accumulator, .number = part.value};
    }
  }
  return std::nullopt;
}

bool decode_wgmma(Decoder& d) {
  if (d.name() != "wgmma") return false;
  if (d.take("mma_async")) {
    decode_warpgroup_product(d);
    return true;
  }
  Decoder::require(d.take("sync") && d.take("aligned"));
  const unsigned which = d.take_one({"fence", "commit_group", "wait_group"});
  if (which == 2) {
    d.prepare({.run = wait_for_products, .number = d.operand(0).value});
    d.step = {.flow = Flow::partial_barrier, .number = of_warpgroup};
    d.step.out[0] = d.context.spare(Context::sink);
  } else {
    d.step.run = which == 0 ? do_nothing : commit_products;
  }
  return true;
}

}  // namespace dim3viz::sim
