#include "ptx/images.h"

#include <algorithm>
#include <set>
#include <span>

namespace dim3viz::ptx {
namespace {

constexpr unsigned deepest_call = 16, most_visits = 1U << 20U;

bool is_image_instruction(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return opcode.starts_with("tex.") || opcode.starts_with("tld4.") || opcode.starts_with("suld.") ||
         opcode.starts_with("sust.");
}

/// With -G the instruction lies in a function such as `tex2D<uchar4>`. Without, it must do.
Element texel_of(const Instruction& instruction, const Function& function) {
  const std::string name = plain_name(function.name);
  const std::size_t open = name.find('<') + 1;
  if (name.starts_with("tex") || name.starts_with("surf")) {
    if (const auto texel = texel_named(name.substr(open, name.find('>') - open))) return *texel;
  }
  const auto has = [&](const char* part) {
    return instruction.opcode.find(part) != std::string::npos;
  };
  std::string guess = has(".v4.f32") ? "float" : has(".v4.s32") ? "int" : "uint";
  if (has(".b8") || has(".b16")) guess = has(".b8") ? "uchar" : "ushort";
  if (has(".b."))
    guess += has(".v4") || (has(".v2") && has(".b64")) ? "4" : has(".v2") || has(".b64") ? "2" : "";
  return texel_named(guess).value_or(Element{});
}

void mark(Input& input, const Instruction& instruction, const Function& function) {
  if (input.image) return;
  const std::string& opcode = instruction.opcode;
  const auto has = [&](const char* part) { return opcode.find(part) != std::string::npos; };
  input.kind = Input::buffer;
  input.element = texel_of(instruction, function);
  input.read_only = !opcode.starts_with("su");
  input.image = {.kind = !input.read_only          ? Input::Image::surface
                         : opcode.ends_with("s32") ? Input::Image::table
                                                   : Input::Image::texture,
                 .dimensions = has("3d")   ? 3
                               : has("2d") ? 2
                                           : 1};
}

/// Follows the parameters through registers, local memory and calls, in the order of the code.
class Flow {
 public:
  Flow(std::vector<Input>& inputs, const Module& module) : inputs_(inputs) {
    for (const Function& function : module.functions) functions_[function.name] = &function;
  }

  void start(const Function& kernel) {
    for (Input& input : inputs_) {
      const bool is_word =
          input.kind == Input::value && input.count == 1 && input.element.size == 8;
      if ((is_word || input.kind == Input::buffer) && input.index < kernel.parameters.size())
        memory_[{0, kernel.parameters[input.index], input.offset}].inputs = {&input};
    }
    follow({kernel, 0, 0});
  }

 private:
  struct Place {
    std::uint64_t frame = 0, variable = 0, offset = 0;

    auto operator<=>(const Place&) const = default;
  };

  /// What a register or a word of memory may hold.
  struct Value {
    std::set<Input*> inputs;
    std::optional<Place> address;

    void add(const Value& other) {
      inputs.insert(other.inputs.begin(), other.inputs.end());
      if (other.address) address = other.address;
    }
  };

  struct Frame {
    const Function& function;
    unsigned number, depth;
    std::map<std::uint64_t, Value> registers;

    Value value(const Operand& operand) const {
      if (operand.kind == Operand::variable)
        return {{}, Place{number, operand.value, operand.offset}};
      const auto found =
          operand.kind == Operand::reg ? registers.find(operand.value) : registers.end();
      Value result = found == registers.end() ? Value{} : found->second;
      if (result.address) result.address->offset += operand.offset;
      return result;
    }
  };

  static std::span<const Operand> parts_of(const Operand& operand) {
    return operand.kind == Operand::list ? std::span(operand.parts) : std::span(&operand, 1);
  }

  void follow(Frame frame) {
    for (const Instruction& instruction : frame.function.body) {
      if (++visits_ > most_visits) return;
      const auto& operands = instruction.operands;
      const auto address = std::ranges::find(operands, Operand::address, &Operand::kind);
      if (instruction.opcode.starts_with("call")) {
        call(frame, operands);
      } else if (address == operands.end() || address->parts.empty()) {
        pass_on(frame, instruction);
      } else if (is_image_instruction(instruction)) {
        for (Input* input : frame.value(address->parts[0]).inputs)
          mark(*input, instruction, frame.function);
      } else if (operands.size() == 2 && instruction.opcode.ends_with("64")) {
        transfer(frame, operands, address == operands.begin());
      }
    }
  }

  static void pass_on(Frame& frame, const Instruction& instruction) {
    const auto is = [&](const char* start) { return instruction.opcode.starts_with(start); };
    const auto& operands = instruction.operands;
    if (operands.size() < 2 || operands[0].kind != Operand::reg) return;
    Value result = frame.value(operands[1]);
    if (is("selp") && operands.size() > 2) {
      result.add(frame.value(operands[2]));
    } else if (is("add") && result.address && operands.back().kind == Operand::integer) {
      result.address->offset += operands.back().value;
    } else if (!is("mov") && !is("cvta")) {
      return;
    }
    frame.registers[operands[0].value].add(result);
  }

  void transfer(Frame& frame, const std::vector<Operand>& operands, bool stores) {
    std::optional<Place> place = frame.value(operands[stores ? 0 : 1].parts[0]).address;
    if (!place) return;
    for (const Operand& word : parts_of(operands[stores ? 1 : 0])) {
      if (stores) memory_[*place].add(frame.value(word));
      if (!stores && word.kind == Operand::reg) frame.registers[word.value].add(memory_[*place]);
      place->offset += 8;
    }
  }

  void copy(Place from, Place to) {
    for (auto word = memory_.lower_bound(from);
         word != memory_.end() && word->first.frame == from.frame &&
         word->first.variable == from.variable;
         ++word)
      memory_[{to.frame, to.variable, word->first.offset}].add(word->second);
  }

  void call(const Frame& frame, const std::vector<Operand>& operands) {
    const std::size_t at = !operands.empty() && operands[0].kind == Operand::list ? 1 : 0;
    const auto found =
        at + 1 < operands.size() ? functions_.find(operands[at].name) : functions_.end();
    if (found == functions_.end() || frame.depth == deepest_call) return;
    const Function& callee = *found->second;
    const unsigned number = ++frames_;
    const std::vector<Operand>& arguments = operands[at + 1].parts;
    for (std::size_t i = 0; i < std::min(arguments.size(), callee.parameters.size()); ++i)
      copy({frame.number, arguments[i].value}, {number, callee.parameters[i]});
    follow({callee, number, frame.depth + 1});
    if (at == 1 && !operands[0].parts.empty() && !callee.results.empty())
      copy({number, callee.results[0]}, {frame.number, operands[0].parts[0].value});
  }

  std::vector<Input>& inputs_;
  std::map<std::string_view, const Function*> functions_;
  std::map<Place, Value> memory_;
  unsigned frames_ = 0, visits_ = 0;
};

}  // namespace

bool uses_images(const Module& module) {
  return std::ranges::any_of(module.functions, [](const Function& function) {
    return std::ranges::any_of(function.body, is_image_instruction);
  });
}

void find_images(std::vector<Input>& inputs, const Function& kernel, const Module& module) {
  Flow(inputs, module).start(kernel);
}

std::optional<Element> texel_named(std::string_view name) {
  constexpr Type::Kind plus = Type::unsigned_int, minus = Type::signed_int;
  constexpr std::pair<std::string_view, Type> channels[] = {
      {"float", f32},        {"half", f16},
      {"int", {minus, 4}},   {"uint", {plus, 4}},
      {"unsigned int", u32}, {"short", {minus, 2}},
      {"ushort", {plus, 2}}, {"unsigned short", {plus, 2}},
      {"char", {minus, 1}},  {"signed char", {minus, 1}},
      {"uchar", u8},         {"unsigned char", u8}};
  Element texel{std::string(name)};
  const std::uint64_t count = name.ends_with('4') ? 4 : name.ends_with('2') ? 2 : 1;
  if (count > 1 || name.ends_with('1')) name.remove_suffix(1);
  const auto* found =
      std::ranges::find(channels, name, [](const auto& each) { return each.first; });
  if (found == std::end(channels)) return std::nullopt;
  texel.size = count * found->second.size;
  texel.components.resize(count);
  for (std::uint64_t i = 0; i < count; ++i)
    texel.components[i] = {i * found->second.size, found->second};
  return texel;
}

Element texel_of(Type channel, unsigned channels) {
  constexpr const char* integers[] = {"char", "short", "int"};
  std::string name = channel.kind == Type::unsigned_int ? "u" : "";
  name += !channel.is_float() ? integers[channel.size / 2] : channel == f16 ? "half" : "float";
  if (channels > 1) name += std::to_string(channels);
  return texel_named(name).value_or(Element{});
}

}  // namespace dim3viz::ptx
