// The argument names a group. Its .out file is what an H200 printed, built with -arch=sm_90a.

#include <map>

#include "mma.cuh"
#include "moves.cuh"
#include "numbers.cuh"
#include "teams.cuh"
#include "tma.cuh"
#include "wgmma.cuh"

int main(int, char** argv) {
  const std::map<std::string, void (*)()> groups{
      {"mma", products},    {"moves", moves}, {"wgmma", group_products},
      {"numbers", numbers}, {"teams", teams}, {"refused_clusters", refused_clusters},
      {"tma", boxes}};
  groups.at(argv[1])();
}
