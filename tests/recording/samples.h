#pragma once

#include "recording/file.h"
#include "tests/support/needs.h"

namespace dim3viz::test {

/// What version 1 wrote for launches.cu. It must open, unchanged, in every later release.
inline std::string first_version_file() {
  return checkout() / "tests/recording/version1.recording";
}

/// The launches of that program, as `--launch` counts them.
enum SampleLaunch : std::uint8_t {
  first_saxpy = 1,
  second_saxpy,
  inside_a_buffer,
  pitched_rows,
  with_variables,
  through_a_table,
  from_a_texture,
  managed_volume,
  making_objects,
  calling_objects,
  refused_block,
  unset_input,
  overrun
};

}  // namespace dim3viz::test
