# shellcheck shell=bash
# Sourced by the other scripts: creates the pinned environment if need be, and builds inside it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Outside the checkout, so that clones share it. Named after its contents, so that a change to
# environment.yml gets a fresh one.
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/dim3viz/env-$(sha256sum <"$root/environment.yml" | cut -c1-12)

create_environment() {
  local tool
  tool=$(type -P micromamba mamba conda | head -n 1) || true
  tool=${tool:-${MAMBA_EXE:-${CONDA_EXE:-}}}
  if [ -z "$tool" ]; then
    echo "dim3viz: none of micromamba, mamba and conda is on PATH. Install one (Miniforge has two)," \
      "or build with plain CMake as docs/building.md describes." >&2
    exit 2
  fi
  echo "dim3viz: installing the compiler and libraries into $prefix (once)" >&2
  rm -rf "$prefix" # what an interrupted attempt left
  CONDA_CHANNELS=conda-forge CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$tool" env create --quiet --prefix "$prefix" --file "$root/environment.yml" >&2
  touch "$prefix/.complete"
}

# Runs a command with the environment's tools. The program itself runs without them.
in_environment() {
  local compiler=$prefix/bin/x86_64-conda-linux-gnu-g++
  PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix CXX=$compiler CUDAHOSTCXX=$compiler \
    CUDACXX=$prefix/bin/nvcc env -u LIBRARY_PATH -u CUDA_HOME -u CUDA_PATH "$@"
}

# build TARGET...: configures build/ if need be, and brings the targets up to date.
build() {
  local strict=OFF
  [ -z "${CI:-}" ] || strict=ON
  local wanted="$prefix $root $strict" stamp=$root/build/.configured
  if [ ! -f "$stamp" ] || [ "$(cat "$stamp")" != "$wanted" ]; then
    in_environment cmake -S "$root" --preset default --fresh \
      -DCMAKE_COMPILE_WARNING_AS_ERROR=$strict >&2
    echo "$wanted" >"$stamp"
  fi
  in_environment ninja -C "$root/build" "$@" |
    sed -u '/^ninja: Entering/d; /Re-checking globbed/d; /^ninja: no work/d' >&2
}

[ -f "$prefix/.complete" ] || create_environment
