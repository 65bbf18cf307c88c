#include "app/commands/trace.h"
#include "app/flags.h"

namespace dim3viz {

void add_kernel_options(CLI::App& command, KernelOptions& options) {
  const auto repeated = [&](const char* name, std::vector<std::string>& values, const char* help) {
    return command.add_option(name, values, help)
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  };
  command.get_option("FILE")->description("A .cu or .ptx file");
  command.add_flag("--list", options.list, "List the kernels and their arguments, and run nothing");
  command.add_option("--kernel", options.kernel, "Which kernel: name, or name<float, 8>")
      ->type_name("NAME");
  add_parsed(command, "--mode", options.source.mode, parse_mode,
             "Branches as in the source (the default), or as compiled for speed")
      ->type_name("written|optimised");
  repeated(
      "--arg", options.trace.arguments,
      "A number; a buffer's size with :zeros, :ones, :iota, :modK or :random; [3,1,4]; or @FILE")
      ->type_name("NAME=VALUE");
  repeated("-I", options.source.include_folders, "A folder of headers")->type_name("DIR");
  repeated("-D", options.source.definitions, "A macro")->type_name("NAME[=VALUE]");
  command.add_flag("--all-blocks", options.trace.all_blocks,
                   "Run every block, even above 2^20 threads");
  command
      .add_option("--budget", options.trace.budget,
                  "Warp instructions after which a block counts as endless")
      ->check(CLI::Range(1.0, 1e18).description(""))
      ->capture_default_str()
      ->type_name("N");
  command.add_option("--dump", options.dump, "Write each buffer's final bytes to DIR/NAME.bin")
      ->type_name("DIR");
  command.add_flag("--on-gpu", options.on_gpu, "Also run it on the GPU, time it and compare");
}

}  // namespace dim3viz
