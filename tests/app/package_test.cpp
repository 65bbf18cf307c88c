#include <regex>
#include <set>
#include <sstream>

#include "base/system.h"
#include "tests/support/desktop.h"
#include "tests/support/needs.h"
#include "tests/support/programs.h"
#include "tests/volume/slices.h"

namespace dim3viz::test {
namespace {

namespace fs = std::filesystem;

/// Makes the archive, and unpacks it in `scratch`. Returns its top folder.
fs::path unpacked(const Scratch& scratch) {
  const Scratch made;
  const Outcome packed =
      run({DIM3VIZ_CPACK, "-D", "CPACK_COMPRESSION_LEVEL=1", "--config",
           program_path().replace_filename("CPackConfig.cmake"), "-B", made.path()});
  REQUIRE_MESSAGE(packed.status == 0, packed.out, packed.err);
  const std::string archive = made.names().back();
  REQUIRE(run({"tar", "-xf", made / archive, "-C", scratch.path()}).status == 0);
  return scratch / archive.substr(0, archive.find(".tar"));
}

/// Every path that the command and its children name in a system call, whether it is there or not.
std::set<std::string> paths_named_by(const Words& command, const Scratch& home) {
  const Outcome outcome =
      run(Words{"env", "--chdir", home.path(), "strace", "-f", "-qq", "-e", "trace=%file", "-o",
                home / "calls", "env", "-i", "PATH=/usr/bin:/bin", "HOME=" + home.path().string(),
                "DISPLAY=" + environment("DISPLAY"), "LSAN_OPTIONS=detect_leaks=0"} +
          command);
  CHECK_MESSAGE(outcome.status == 0, command.at(1), ": ", outcome.err);
  static const std::regex quoted("\"(/[^\"]*)\"");
  std::set<std::string> paths;
  std::istringstream calls(read_file(home / "calls"));
  for (std::string call; std::getline(calls, call);) {
    if (std::smatch match; std::regex_search(call, match, quoted)) paths.insert(match[1]);
  }
  return paths;
}

bool can_trace() {
  if (!has_program("strace")) return false;
  const bool allowed = run({"strace", "-qq", "-e", "trace=none", "true"}).status == 0;
  if (!allowed) MESSAGE("SKIPPED: strace is not allowed here");
  return allowed;
}

/// The program lists the files that are loaded into it.
void check_runs_programs(const fs::path& top, const Scratch& home) {
  home.write("maps.cu", R"(
    #include <cstdio>
    __global__ void greet() { printf("from the device\n"); }
    int main() {
      greet<<<1, 1>>>();
      cudaDeviceSynchronize();
      FILE* maps = fopen("/proc/self/maps", "r");
      for (int c; (c = getc(maps)) != EOF;) putchar(c);
    })");
  const Outcome outcome =
      run({"env", "-i", "--chdir", home.path(), "PATH=/usr/bin:/bin",
           "HOME=" + home.path().string(), top / "bin/dim3viz", "run", "maps.cu"});
  CHECK_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(outcome.out.starts_with("from the device\n"));
  CHECK(mentions(outcome.out, (top / "lib/dim3viz/libdim3viz_runtime.so").string()));
  const fs::path build_libraries = fs::path(DIM3VIZ_IMGUI).parent_path();
  if (!build_libraries.string().starts_with("/usr"))
    CHECK_FALSE_MESSAGE(mentions(outcome.out, build_libraries.string()), outcome.out);
}

TEST_CASE("the built program loads no library from the current folder") {
  const Scratch folder;
  for (const char* name : {"libGL.so.1", "libimgui.so", "libc.so.6"})
    folder.write(name, "not a library");
  CHECK(run(Words{"env", "--chdir", folder.path()} + program({"--version"})).status == 0);
}

TEST_CASE("the unpacked archive takes nothing from the environment or the checkout") {
  NEEDS(has_desktop() && can_trace());
  const Desktop desktop;
  const Scratch home;
  const fs::path top = unpacked(home);
  for (const char* file :
       {"applications/dim3viz.desktop", "icons/hicolor/scalable/apps/dim3viz.svg",
        "doc/dim3viz/LICENSE", "doc/dim3viz/licences/README.md"})
    CHECK_MESSAGE(exists(top / "share" / file), file);

  // An implicit syntax needs DCMTK's dictionary.
  const std::string dicom =
      write_dicom(home / "a.dcm", std::string(24, 'a'), {.syntax = "1.2.840.10008.1.2"});
  std::set<std::string> paths;
  for (const Words& arguments :
       {Words{"info", dicom},
        {"export", "--lesson", "pitch", "--size", "320x180", "-o", "a.pdf"},
        {"export", "--view", "interop", "--size", "320x180", "-o", "a.png"}})
    paths.merge(paths_named_by(Words{top / "bin/dim3viz"} + arguments, home));

  if (can_run_programs()) check_runs_programs(top, home);

  const fs::path build_libraries = fs::path(DIM3VIZ_IMGUI).parent_path();
  if (build_libraries.string().starts_with("/usr")) return;  // Then nothing is bundled.
  CHECK(mentions(read_file(top / "share/doc/dim3viz/licences/README.md"), "| cairo |"));
  CHECK(paths.contains(top / "lib/dim3viz/dicom.dic"));
  CHECK(file_size(top / "lib/dim3viz/libstdc++.so.6") < 5U << 20U);
  CHECK(std::ranges::any_of(paths,
                            [](const std::string& path) { return mentions(path, "/libGLX_"); }));
  for (const std::string& path : paths) {
    for (const fs::path& folder :
         {build_libraries.parent_path(), checkout(), program_path().parent_path()})
      CHECK_FALSE_MESSAGE(path.starts_with(folder.string() + "/"), path);
    CHECK_FALSE_MESSAGE(mentions(path, "/headless/libGL."),
                        "The host has OpenGL of its own: ", path);
  }
}

}  // namespace
}  // namespace dim3viz::test
