#include <doctest/doctest.h>

#include "program/nvcc_flags.h"
#include "program/program.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace dim3viz::test {
namespace {

BuildFlags flags_for(const Words& typed, int capability = 90) {
  return {typed, arch_for(capability)};
}

TEST_CASE("nvcc's options mean the same in all their spellings") {
  for (const Words& typed : {Words{"-Ia b"},
                             {"-I", "a b"},
                             {"-I=a b"},
                             {"--include-path", "a b"},
                             {"--include-path=a b"}}) {
    CHECK(nvcc_flag_length(typed + Words{"a.cu"}) == typed.size());
    CHECK(flags_for(typed).compile == Words{"-I", "a b"});
  }
  const BuildFlags flags =
      flags_for({"-DN=4", "-O3", "-lineinfo", "-lm", "-l", "z,cudart", "-o", "out", "-rdc", "true",
                 "-Xcompiler=-fopenmp", "-Llib", "--std=c++20"});
  CHECK(flags.compile == Words{"-D", "N=4", "-O", "3", "-Xcompiler", "-fopenmp", "-std", "c++20"});
  CHECK(flags.link == Words{"-Xcompiler", "-fopenmp", "-L", "lib"});
  CHECK(flags.libraries == Words{"m", "z", "cudart"});
  CHECK(flags.relocatable);
  for (const char* other : {"a.cu", "--report", "--gpu", "--fast", "-h", "-c", "-", ""})
    CHECK(nvcc_flag_length(Words{other}) == 0);
  for (const char* wrong : {"-I", "-arch=hopper", "-rdc=yes", "-ptx"})
    CHECK_THROWS_AS(flags_for({wrong}), std::invalid_argument);
}

TEST_CASE("a program is compiled for what the modelled GPU would take from it") {
  const auto target = [](const Words& typed, int capability) {
    const auto [source, machine, misfit, too_old] = flags_for(typed, capability).target;
    return source + " " + machine + (misfit.empty() ? "" : " misfit") +
           (too_old.empty() ? "" : " old");
  };
  CHECK(target({}, 90) == "compute_90 sm_90");
  CHECK(target({}, 80) == "compute_80 sm_80");
  CHECK(target({}, 70) == "compute_75 sm_75");
  CHECK(target({"-arch=native"}, 120) == "compute_120 sm_120");
  CHECK(target({"-arch=sm_80"}, 90) == "compute_80 sm_90");
  CHECK(target({"-arch=sm_60"}, 90) == "compute_75 sm_90 old");
  CHECK(target({"-arch=sm_90"}, 80) == "compute_90 sm_90 misfit");
  CHECK(target({"-arch=sm_90a"}, 90) == "compute_90a sm_90a");
  CHECK(target({"-arch=compute_80", "-code=sm_80"}, 86) == "compute_80 sm_86");
  CHECK(target({"-gencode", "arch=compute_80,code=sm_80"}, 90) == "compute_80 sm_90 misfit");
  CHECK(target({"-gencode=arch=compute_80,code=[sm_80,compute_80]"}, 90) == "compute_80 sm_90");
  CHECK(target({"-gencode=arch=compute_75,code=sm_75", "-gencode=arch=compute_86,code=sm_86",
                "-gencode=arch=compute_90,code=sm_90"},
               89) == "compute_86 sm_89");
}

TEST_CASE("a file has main only if it defines it") {
  const Scratch folder;
  const auto has = [&](const std::string& text) { return has_main(folder.write("a.cu", text)); };
  CHECK(has("int main() {}"));
  CHECK(has("\xEF\xBB\xBFint\r\nmain(int argc, char* argv[])\r\ntry {} catch (...) {}"));
  CHECK(has("auto main() -> int {}"));
  CHECK_FALSE(has("// int main() {}\nconst char* text = \"int main() {}\";"));
  CHECK_FALSE(has("int main(); int domain() {} void f() { if (main()) {} }"));
  CHECK_FALSE(has_main(folder / "missing.cu"));
}

}  // namespace
}  // namespace dim3viz::test
