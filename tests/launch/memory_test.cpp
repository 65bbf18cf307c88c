#include <doctest/doctest.h>
#include "launch/gpu_model.h"
#include "launch/named_gpus.h"
#include "launch/occupancy.h"
#include "launch/pitch.h"
#include "tests/support/files.h"
#include "tests/support/needs.h"
#include "tests/support/random.h"
#include "views/memory/memory_view.h"

namespace dim3viz::test {
namespace {

unsigned argument(const std::string& arguments, const std::string& name) {
  return std::stoul(arguments.substr(arguments.find(name + "=") + name.size() + 1));
}

TEST_CASE("sectors and wavefronts are the H100's") {
  NEEDS(has_shared_data());
  int compared = 0;
  for (const auto& row : read_table(shared() / "h100/traffic.tsv")) {
    const std::string& arguments = row.at("args");
    const bool global = row.at("kernel") == "gather";
    if (!global && row.at("kernel") != "shared_stride") continue;
    CAPTURE(arguments);
    const auto requests = element_requests(
        element_types[0],
        lane_indices(argument(arguments, "stride"), global ? argument(arguments, "offset") : 0));
    CHECK((global ? requested_sectors(requests) : serve_from_banks(requests[0]).wavefronts) ==
          std::stoul(row.at(global ? "load_sectors" : "shared_load_wavefronts")));
    ++compared;
  }
  CHECK(compared == 10);
}

TEST_CASE("wide and three-part types cost what Nsight Compute counted on an H100") {
  const auto requests = [](std::string_view type, unsigned stride, unsigned offset) {
    return element_requests(*std::ranges::find(element_types, type, &ElementType::name),
                            lane_indices(stride, offset));
  };
  for (const auto& [type, stride, sectors] : {std::tuple{"uchar3", 1, 12},
                                              {"uchar3", 3, 30},
                                              {"float3", 1, 37},
                                              {"float3", 3, 96},
                                              {"double2", 1, 17}})
    CHECK(requested_sectors(requests(type, stride, 3)) == sectors);
  for (const auto& [type, stride, wavefronts] : {std::tuple{"char", 17, 2},
                                                 {"double", 0, 1},
                                                 {"double", 2, 4},
                                                 {"double", 17, 2},
                                                 {"float3", 2, 6},
                                                 {"float4", 0, 2},
                                                 {"float4", 2, 8},
                                                 {"float4", 17, 4}}) {
    unsigned total = 0;
    for (const Request& request : requests(type, stride, 0))
      total += serve_from_banks(request).wavefronts;
    CHECK(total == wavefronts);
  }
}

TEST_CASE("a stride of words conflicts as many ways as it has in common with 32") {
  Random random(33);
  for (int round = 0; round < 500; ++round) {
    const unsigned stride = random.between(1, 4096);
    const auto requests =
        element_requests(element_types[0], lane_indices(stride, random.between(0, 128)));
    CHECK(serve_from_banks(requests[0]).wavefronts == std::gcd(stride, 32U));
  }
}

TEST_CASE("the modelled pitch is the H100's") {
  NEEDS(has_shared_data());
  const auto rows = read_table(shared() / "h100/pitch.tsv");
  REQUIRE(rows.size() >= 8);
  for (const auto& row : rows) {
    for (const char* call : {"cudaMallocPitch", "cudaMalloc3D"})
      CHECK(modelled_pitch(std::stoul(row.at("width_bytes"))) == std::stoul(row.at(call)));
  }
}

TEST_CASE("each pitch error lands where its pointer arithmetic does") {
  using Float3 = std::array<float, 3>;
  const PitchedAllocation memory{{10, 4, 2}, sizeof(Float3), 512};
  const std::vector<Float3> buffer(1U << 13U);
  const Float3* p = buffer.data();
  const auto bytes = [&](const Float3* at) {
    return static_cast<std::uint64_t>(at - p) * sizeof(Float3);
  };
  const std::size_t row = 1 * 4 + 3, x = 2;
  CHECK(memory.address({2, 3, 1}) == 2048 + 3 * 512 + 24);
  CHECK(memory.address({2, 3, 1}, PitchMistake::wrong_sizeof) ==
        bytes(p + row * (512 / sizeof(void*)) + x));
  CHECK(memory.address({2, 3, 1}, PitchMistake::as_elements) == bytes(p + row * 512 + x));
  CHECK(memory.address({2, 3, 1}, PitchMistake::indivisible) ==
        bytes(p + row * (512 / sizeof(Float3)) + x));
}

TEST_CASE("an invented GPU gives the exam's answers") {
  const Arch arch = parse_gpu("threads=1536, blocks=4, regs=16384, shared=16K", arch_for(90)).arch;
  const auto held = [&](unsigned threads, unsigned regs, unsigned shared) {
    const Occupancy found =
        *occupancy({.block = {threads, 1, 1}, .shared = shared, .regs = regs}, arch);
    return std::pair{found.blocks_per_sm, found.limiters.front()};
  };
  using Answer = std::pair<unsigned, std::string_view>;
  CHECK(held(256, 0, 0) == Answer{4, "blocks"});
  CHECK(held(1024, 0, 0) == Answer{1, "warps"});
  CHECK(held(512, 10, 0) == Answer{3, "warps"});
  CHECK(held(512, 11, 0) == Answer{2, "registers"});
  CHECK(held(256, 0, 5461) == Answer{3, "shared-memory"});
}

TEST_CASE("a GPU reads the same however it is typed and reads back as it prints") {
  for (const char* text : {"RTX 4090", "rtx4090", "NVIDIA GeForce RTX-4090"})
    CHECK(parse_gpu(text, arch_for(90)).sms == 128);
  const GpuModel exam = parse_gpu("sms=4, regs=65536, blocks=8", arch_for(90));
  CHECK(parse_gpu(" SMs = 4; Regs=64K blocks=8", arch_for(90)) == exam);
  for (const GpuModel& gpu : {exam, named_gpus().back(), GpuModel{"Lab: a = b", 7, arch_for(75)}})
    CHECK(parse_gpu(print_gpu(gpu), arch_for(10)) == gpu);
  for (const char* text : {"A1000", "sms=0", "regs=65,536", "threads=1000", "cores=4", "sms=2.5"})
    CHECK_THROWS_AS(parse_gpu(text, arch_for(90)), std::invalid_argument);
}

}  // namespace

}  // namespace dim3viz::test
