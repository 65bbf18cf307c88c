

#include <cstdio>
#include <exception>
#include <new>

#include "app/command_line.h"

int main(int argc, char** argv) {
  try {
    return dim3viz::run_command_line(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("dim3viz: Out of memory. Close other programs, or use a smaller volume.\n", stderr);
  } catch (const std::exception& error) {
    std::fputs("dim3viz: ", stderr);
    std::fputs(error.what(), stderr);
    std::fputc('\n', stderr);
  }
  return 2;
}
