#include "runtime/guard.h"

#include <sys/mman.h>
#include <unistd.h>

namespace dim3viz::runtime {
namespace {

constexpr std::uint8_t all_rights = PROT_READ | PROT_WRITE;

}  // namespace

std::uint64_t Guard::page_size() { return static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)); }

Guard::Guard(const Allocation& allocation)
    : address_(allocation.address), first_page_(ceil_div(address_, page_size())) {
  // Registered memory shares its first and last pages with the program's other data.
  const std::uint64_t end = address_ + allocation.buffer.bytes;
  const std::uint64_t end_page =
      allocation.registered ? end / page_size() : ceil_div(end, page_size());
  rights_.assign(std::max(end_page, first_page_) - first_page_, all_rights);
}

void Guard::restrict(const ByteSet& bytes, std::uint8_t rights) {
  const std::uint64_t size = page_size();
  bytes.for_each_run(bytes.hull(), [&](ByteSet::Range run) {
    const std::uint64_t end =
        std::min(ceil_div(address_ + run.end, size), first_page_ + rights_.size());
    for (std::uint64_t page = std::max((address_ + run.start) / size, first_page_); page < end;
         ++page)
      rights_[page - first_page_] &= rights;
  });
}

void Guard::restrict(const Touched& touched) {
  restrict(touched.read, PROT_READ);
  restrict(touched.written, PROT_NONE);
  restrict(touched.signalled, PROT_NONE);
}

void Guard::set_rights(std::size_t first, std::size_t count, int rights) const {
  // It fails only if the process has too many mappings, and then those pages go unwatched.
  mprotect(pointer_to((first_page_ + first) * page_size()), count * page_size(), rights);
}

void Guard::apply() const {
  for (auto start = rights_.begin(); start != rights_.end();) {
    const auto end = std::find_if(start, rights_.end(), [&](int each) { return each != *start; });
    if (*start != all_rights) set_rights(start - rights_.begin(), end - start, *start);
    start = end;
  }
}

void Guard::lift() const { set_rights(0, rights_.size(), all_rights); }

bool Guard::relax(std::uint64_t address) {
  const std::size_t page = address / page_size() - first_page_;
  if (page >= rights_.size()) return false;
  const bool was_readable = rights_[page] != PROT_NONE;
  rights_[page] = was_readable ? all_rights : PROT_READ;
  set_rights(page, 1, rights_[page]);
  return was_readable;
}

}  // namespace dim3viz::runtime
