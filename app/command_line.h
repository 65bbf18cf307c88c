#pragma once

namespace dim3viz {

/// Returns the exit status: 0, or 1 if the launch has an error. Throws if the command cannot be
/// carried out, which is status 2.
int run_command_line(int argc, char** argv);

}  // namespace dim3viz
