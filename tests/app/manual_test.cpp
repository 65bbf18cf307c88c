// Runs the commands that the README and docs/ show.

#include <regex>
#include <sstream>

#include "tests/support/files.h"
#include "tests/support/needs.h"
#include "tests/support/programs.h"
#include "tests/volume/samples.h"

namespace dim3viz::test {
namespace {

namespace fs = std::filesystem;

/// Those of `sh` blocks, and indented lines that start with the program.
Words commands_in(const std::string& page) {
  static const std::regex indented(R"(    +(dim3viz|scripts/)\S* .*)");
  Words commands;
  std::istringstream lines(page);
  std::string fence;
  bool continued = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      fence = fence.empty() ? line : "";
    } else if (continued) {
      commands.back() += "\n" + line;
    } else if ((fence == "```sh" && !line.empty()) ||
               (fence.empty() && std::regex_match(line, indented))) {
      commands.push_back(line);
    } else {
      continue;
    }
    continued = line.ends_with('\\');
  }
  return commands;
}

/// The shell's functions that stand in for the commands. Pictures are small, and the window's
/// options are tried by `export`. What builds or installs is checked only for what it names: the
/// test run itself and the package's test are its proof.
constexpr const char* stand_ins = R"sh(
set -e -o pipefail
dim3viz() {
  [[ $can_run = 1 || ! $* =~ example-program|first-program|unified-memory ]] || return 0
  case ${1:-} in
    check | trace) "$program" "$@" || [ $? = 1 ] ;;
    run) if [ "$can_run" = 1 ]; then "$program" "$@"; else "$program" run --help; fi ;;
    info | doctor | lessons | --help | --version) "$program" "$@" ;;
    export) case "$*" in *.gif*) set -- "$@" --frames 2 ;; esac; "$program" "$@" --size 160x90 ;;
    *) "$program" "$@" --help >/dev/null
       local options=()
       while [ $# -gt 0 ]; do
         case $1 in --pictures | --stay-in) shift ;; *) options+=("$1") ;; esac
         shift
       done
       "$program" export "${options[@]}" --size 160x90 -o window.png ;;
  esac
}
scripts/run() { dim3viz "$@"; }
build/dim3viz() { dim3viz "$@"; }
build/dim3viz_bench() { [[ $("${program}_bench" "$1" --help) = *"_bench $1 "* ]]; }
build/dim3viz_bench_timing() { [ -f "$checkout/$1" ]; }
for script in "$checkout"/scripts/*; do
  [ "${script##*/}" = run ] || eval "scripts/${script##*/}() { :; }"
done
cmake() {
  while [ $# -gt 0 ]; do
    [ "$1" != --preset ] || grep -q "\"name\": \"$2\"" "$checkout/CMakePresets.json"
    shift
  done
}
ctest() { cmake "$@"; }
tar() { [[ "$*" = *dim3viz-*-linux-x86_64.tar.gz* ]]; }
)sh";

/// The sample's header and first voxels, with this size and number of frames.
std::string nifti_of(std::array<std::int16_t, 4> lengths) {
  constexpr std::size_t header = 352, lengths_at = 42;
  std::string bytes = nifti(1, false);
  put(bytes, lengths_at, lengths);
  bytes.resize(header + sizeof(std::int16_t) * lengths[0] * lengths[1] * lengths[2] * lengths[3]);
  return bytes;
}

/// The reader's own files, as the pages name them.
void set_up_files(const Scratch& folder) {
  folder.write("scan.nii.gz", nifti_of({12, 24, 32, 4}));
  folder.write("head.nii.gz", nifti_of({96, 128, 48, 1}));
  folder.write("dump.bin", std::string(std::size_t{512} * 80 * 60, 'a'));
  create_directory(folder.path() / "talk");
  run_headless({"export", "--size", "160x90", "-o", folder / "talk/1.png"});
  folder.write("saxpy.cu", R"(
    __global__ void saxpy(int n, float a, const float* x, float* y) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) y[i] += a * x[i];
    }
    int main() {
      float* v;
      cudaMallocManaged(&v, 2000 * sizeof(float));
      for (int round = 0; round < 2; ++round) saxpy<<<16, 64>>>(1000, 2, v, v + 1000);
      return cudaFree(v);
    })");
  folder.write("product.cuh",
               "template <int N> __global__ void tiled_product(int* c) { c[threadIdx.x] = N; }");
  folder.write("tiled.cu", R"(
    template <class T, int N> __global__ void product(T* c) { c[threadIdx.y * N + threadIdx.x] = 1; }
    template __global__ void product<float, 16>(float*);)");
}

Outcome try_command(const std::string& command, const Scratch& folder) {
  return run({"env", "--chdir", folder.path(), "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY",
              "HOME=" + folder.path().string(), "XDG_DATA_HOME=" + folder.path().string(),
              "program=" + program({}).front(), "checkout=" + checkout().string(),
              std::string("can_run=") + (has_runtime() ? "1" : "0"), "bash", "-c",
              stand_ins + command});
}

TEST_CASE("the commands in the manual work") {
  std::vector<fs::path> pages{checkout() / "README.md"};
  for (const auto& entry : fs::directory_iterator(checkout() / "docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry);
  }
  const Scratch folder;
  set_up_files(folder);
  int tried = 0;
  for (const fs::path& page : pages) {
    for (const std::string& command : commands_in(read_file(page))) {
      const Outcome outcome = try_command(command, folder);
      CHECK_MESSAGE(outcome.status == 0, page.filename().string(), ": ", command, "\n",
                    outcome.err);
      ++tried;
    }
  }
  CHECK(tried > 30);
}

TEST_CASE("a wrong command in the manual would fail") {
  const Scratch folder;
  const Words commands = commands_in(
      "    dim3viz --blocks 3\n```sh\nscripts/run check \\\n  --block x\nscripts/tests\n"
      "cmake --preset none\ndim3viz export --lesson none -o a.pdf\n```\n");
  CHECK(commands.size() == 5);
  for (const std::string& command : commands)
    CHECK_MESSAGE(try_command(command, folder).status != 0, command);
}

}  // namespace
}  // namespace dim3viz::test
