# shellcheck shell=bash
# Sourced by the other scripts: creates the pinned environment if need be, and builds inside it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Outside the checkout, so that clones share it. Named after its contents, so that a change to
# environment.yml gets a fresh one.
prefix_for() { echo "${XDG_CACHE_HOME:-$HOME/.cache}/dim3viz/env-$(sha256sum <"$1" | cut -c1-12)"; }
prefix=$(prefix_for "$root/environment.yml")
# CUPTI, for `capture`, is of another CUDA version, so it has a small environment of its own.
cupti_list=$root/src/inject/cupti.yml
cupti_prefix=$(prefix_for "$cupti_list")

# create_environment PREFIX LIST WHAT
create_environment() {
  local prefix=$1 tool
  tool=$(type -P micromamba mamba conda | head -n 1) || true
  tool=${tool:-${MAMBA_EXE:-${CONDA_EXE:-}}}
  if [ -z "$tool" ]; then
    echo "dim3viz: none of micromamba, mamba and conda is on PATH. Install one (Miniforge has two)," \
      "or build with plain CMake as docs/building.md describes." >&2
    exit 2
  fi
  echo "dim3viz: installing $3 into $prefix (once)" >&2
  rm -rf "$prefix" # what an interrupted attempt left
  CONDA_CHANNELS=conda-forge CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$tool" env create --quiet --prefix "$prefix" --file "$2" >&2
  touch "$prefix/.complete"
}

# Runs a command with the environment's tools. The program itself runs without them.
in_environment() {
  local compiler=$prefix/bin/x86_64-conda-linux-gnu-g++
  PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix CXX=$compiler CUDAHOSTCXX=$compiler \
    CUDACXX=$prefix/bin/nvcc CUPTI_ROOT=$cupti_prefix/targets/x86_64-linux \
    env -u LIBRARY_PATH -u CUDA_HOME -u CUDA_PATH "$@"
}

# build TARGET...: configures build/ if need be, and brings the targets up to date. CI makes warnings
# errors. CI and the package compile the kernels for all GPUs; other builds only for this machine's.
build() {
  local strict=OFF all_gpus=${all_gpus:-OFF}
  [ -z "${CI:-}" ] || strict=ON all_gpus=ON
  local place="$prefix $root" stamp=$root/build/.configured configured='' fresh=()
  [ ! -f "$stamp" ] || configured=$(cat "$stamp")
  if [ "$configured" != "$place $strict $all_gpus" ]; then
    if [[ $configured != "$place "* ]]; then
      echo "dim3viz: the first build takes about six minutes on two cores" >&2
      fresh=(--fresh)
    fi
    in_environment cmake -S "$root" --preset default "${fresh[@]}" --log-level=WARNING \
      -DCMAKE_COMPILE_WARNING_AS_ERROR=$strict -DDIM3VIZ_ALL_GPUS="$all_gpus" >&2
    echo "$place $strict $all_gpus" >"$stamp"
  fi
  NINJA_STATUS='[%p done after %w] ' in_environment ninja -C "$root/build" -j "$(nproc)" "$@" |
    sed -u '/^ninja: Entering/d; /Re-checking globbed/d; /^ninja: no work/d' >&2
}

[ -f "$prefix/.complete" ] || create_environment "$prefix" "$root/environment.yml" "the compiler and libraries"
[ -f "$cupti_prefix/.complete" ] || create_environment "$cupti_prefix" "$cupti_list" "CUPTI"
