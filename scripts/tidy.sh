# shellcheck shell=bash
# Sourced by the lint scripts, after environment.sh: how clang-tidy reads our code.
#
# Reading the standard library again for each file would take most of the time, so each CMake target
# is read as one unit. The unit holds its files' text, not includes of them, because the analyzer
# and some checks look only at the file that they are given.

target=x86_64-conda-linux-gnu
toolchain=("--target=$target" "--sysroot=${prefix:?}/$target/sysroot" "--gcc-toolchain=$prefix")

# Makes build-lint/, and prints what CMake would compile there, with the unity files among it.
list_units() {
  in_environment cmake --preset lint --fresh >/dev/null
  sed -n 's/^ *"file": "\(.*\)",$/\1/p' build-lint/compile_commands.json
}

# join_files UNIT FILE...: the #undef names each file, and lets it repeat earlier files' includes.
join_files() {
  local unit=$1 file
  shift
  for file; do
    echo "#undef DIM3VIZ_NEXT_FILE  // $file"
    cat "$file"
  done >"$unit"
}

# Turns each place in UNIT that the input names into the place in the file that it came from.
name_places() {
  UNIT=$1 awk '
    BEGIN {
      unit = ENVIRON["UNIT"]
      while ((getline text < unit) > 0) {
        if (sub(/^#undef DIM3VIZ_NEXT_FILE  \/\/ /, "", text)) { file = text; line = -1 }
        place[++n] = file ":" ++line
      }
    }
    index($0, unit ":") == 1 {
      rest = substr($0, length(unit) + 2)
      if ((rest + 0) in place) $0 = place[rest + 0] substr(rest, index(rest, ":"))
    }
    { print }'
}

tidy_unit() {
  in_environment clang-tidy --quiet -p build-lint --config-file=.clang-tidy \
    "${toolchain[@]/#/--extra-arg=}" "$1" 2>&1 | name_places "$1"
}

# Clang does not take nvcc's flags, so those for kernels are spelled out. Its CUDA prelude includes
# a header of cuRAND, which we neither use nor install.
tidy_kernels() {
  touch build-lint/curand_mtgp32_kernel.h
  in_environment clang-tidy --quiet "$1" -- "${toolchain[@]}" \
    -x cuda -fgpu-rdc --cuda-host-only --cuda-path="$prefix/targets/x86_64-linux" -nocudalib \
    -Wno-unknown-cuda-version -D_CG_CLUSTER_INTRINSICS_AVAILABLE \
    -std=c++20 -I. -Isrc -Ibuild-lint -isystem "$prefix/include" \
    -isystem "$prefix/targets/x86_64-linux/include/cccl"
}
