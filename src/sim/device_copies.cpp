#include "sim/device_copies.h"

#include <fmt/format.h>

#include "ptx/parser.h"
#include "sim/program.h"

namespace dim3viz::sim {
namespace {

/// Each thread of its 16 blocks moves words if the addresses and the size allow it, and else bytes.
constexpr std::string_view copying_code = R"(.version 9.0
.entry {kernel}(.param .b64 to, .param .b64 from, .param .b64 bytes) {{
  .reg .b64 %to, %from, %bytes, %at, %unit, %place;
  .reg .b32 %value;
  .reg .pred %words, %done;
  ld.param.b64 %to, [to]; ld.param.b64 %from, [from]; ld.param.b64 %bytes, [bytes];
  lop3.b32 %value, %to, %bytes, {source_alignment}, 0xfe;
  and.b32 %value, %value, 3;
  setp.eq.u32 %words, %value, 0;
  selp.b64 %unit, 4, 1, %words;
  mad.lo.u32 %value, %ctaid.x, 256, %tid.x;
  mul.wide.u32 %at, %value, %unit;
next:
  setp.ge.u64 %done, %at, %bytes;
  @%done bra end;
  {read}
  add.u64 %place, %to, %at;
  @%words st.b32 [%place], %value;
  @!%words st.b8 [%place], %value;
  mad.lo.u64 %at, %unit, 4096, %at;
  bra next;
end:
  ret;
}}
.func (.param .b32 status) {function}(.param .b64 to, .param {source_type} from, .param .b64 bytes,
                                      {direction} .param .b64 stream) {{
  .reg .b64 %buffer, %value;
  .param .b64 kernel, buffer;
  .param .b32 grid[3], block[3], shared;
  st.param.b64 [kernel], {kernel};
  st.param.b32 [grid], 16; st.param.b32 [grid+4], 1; st.param.b32 [grid+8], 1;
  st.param.b32 [block], 256; st.param.b32 [block+4], 1; st.param.b32 [block+8], 1;
  st.param.b32 [shared], 0;
  call (buffer), __cudaCDP2GetParameterBufferV2, (kernel, grid, block, shared);
  ld.param.b64 %buffer, [buffer];
  ld.param.b64 %value, [to]; st.b64 [%buffer], %value;
  ld.param{source_type} %value, [from]; st.b64 [%buffer+8], %value;
  ld.param.b64 %value, [bytes]; st.b64 [%buffer+16], %value;
  call (status), __cudaCDP2LaunchDeviceV2, (buffer, stream);
  ret;
}})";

std::vector<ptx::Function> copying_functions(bool fills, const std::string& function,
                                             const std::string& kernel) {
  using fmt::literals::operator""_a;
  const std::string text = fmt::format(
      copying_code, "function"_a = function, "kernel"_a = kernel,
      "source_type"_a = fills ? ".b32" : ".b64", "source_alignment"_a = fills ? "0" : "%from",
      "direction"_a = fills ? "" : ".param .b32 kind,",
      "read"_a = fills ? "prmt.b32 %value, %from, 0, 0;"
                       : "add.u64 %place, %from, %at; @%words ld.b32 %value, [%place]; @!%words "
                         "ld.b8 %value, [%place];");
  return ptx::parse(text, kernel).functions;
}

}  // namespace

void define_device_copies(ptx::Module& module) {
  std::vector<ptx::Function> added;
  for (ptx::Function& function : module.functions) {
    for (ptx::Instruction& instruction : function.body) {
      if (instruction.operands.size() != 3 || !instruction.opcode.starts_with("call")) continue;
      std::string& callee = instruction.operands[1].name;
      if (!callee.starts_with(runtime_prefix)) continue;
      const std::string name =
          callee.substr(runtime_prefix.size(), callee.rfind("_ptsz") - runtime_prefix.size());
      if (name != "MemcpyAsync" && name != "MemsetAsync") continue;
      const std::string kernel = fmt::format("cuda{}${}", name, added.size() / 2);
      callee = kernel + "$launch";
      for (ptx::Function& part : copying_functions(name == "MemsetAsync", callee, kernel)) {
        for (ptx::Instruction& each : part.body) each.line = instruction.line;
        added.push_back(std::move(part));
      }
    }
  }
  std::ranges::move(added, std::back_inserter(module.functions));
}

}  // namespace dim3viz::sim
