#include "recording/modules.h"

#include "ptx/parser.h"

namespace dim3viz {

ModuleCode read_module(const recorded::Module& module) {
  ModuleCode read{ptx::parse(module.ptx.at(0), "program.ptx")};
  read.kernels = ptx::list_kernels(
      read.code, module.described.empty() ? read.code : ptx::parse(module.described[0], "program.ptx"));
  return read;
}

}  // namespace dim3viz
