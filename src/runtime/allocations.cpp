#include "runtime/allocations.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include "launch/named_gpus.h"
#include "runtime/context.h"
#include "runtime/host_heap.h"
#include "runtime/names.h"
#include "runtime/results.h"
#include "runtime/scratch.h"

namespace dim3viz::runtime {
namespace {

using recorded::Buffer;

bool takes_device_memory(const Buffer& buffer) {
  return buffer.kind == Buffer::device || buffer.kind == Buffer::array;
}

void require_room(const Context& context, const Buffer& buffer, std::uint64_t in_use) {
  const std::uint64_t total = memory_of(context.gpu), left = total - std::min(total, in_use);
  constexpr std::uint64_t more_than_any_host = std::uint64_t{1} << 40U;
  if (takes_device_memory(buffer) ? buffer.bytes > left : buffer.bytes >= more_than_any_host) {
    throw Failure{
        cudaErrorMemoryAllocation,
        fmt::format("it asks for {} for {}, but the {} has {} left.", counted(buffer.bytes, "byte"),
                    buffer.name, context.gpu.name, grouped(left)),
        buffer.bytes >> 63U != 0
            ? "The size looks like an int that overflowed or is negative. Work it out as "
              "a size_t."
            : "Ask for less, or free what is no longer needed."};
  }
  if (buffer.bytes > sim::largest_region) throw Lacking{"an allocation of more than 4 GiB"};
}

/// Fills in the first and last bytes of a buffer.
void add_ends(recorded::Part& part, std::span<const std::byte> bytes, const ByteSet* set) {
  const std::size_t head = std::min(bytes.size(), recorded::Part::most_head),
                    tail = std::min(bytes.size(), recorded::Part::most_tail);
  part.head.assign(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(head));
  part.tail.assign(bytes.end() - static_cast<std::ptrdiff_t>(tail), bytes.end());
  part.head_set.assign(head, true);
  part.tail_set.assign(tail, true);
  if (set == nullptr) return;
  for (std::size_t i = 0; i < head; ++i) part.head_set[i] = set->has(i);
  for (std::size_t i = 0; i < tail; ++i) part.tail_set[i] = set->has(bytes.size() - tail + i);
  part.unset = bytes.size() - set->size();
}

/// The compiler's own tables and strings are not.
bool is_users_variable(const sim::Region& region) {
  return !region.name.starts_with('$') && !region.name.starts_with("__") &&
         !region.name.starts_with("_Z") && region.name.find(' ') == std::string::npos;
}

bool is_variable(const sim::Region& region) {
  return region.role == sim::Region::variable &&
         (region.space == sim::Space::global || region.space == sim::Space::constant);
}

}  // namespace

Allocation& Allocations::enter(unsigned region, Buffer buffer, Site made) {
  buffer.region = region;
  context_.log.journal.set(buffers_, buffer);
  return by_region_[region] = {.buffer = std::move(buffer),
                               .number = buffers_++,
                               .region = region,
                               .address = sim::address::of_region(region),
                               .made = std::move(made)};
}

Allocation& Allocations::add_region(Buffer buffer) {
  if (buffer.name.empty()) buffer.name = allocated_name(context_.site);
  require_room(context_, buffer, device_bytes_);
  if (const unsigned same = ++namesakes_[buffer.name]; same > 1)
    buffer.name += fmt::format("#{}", same);
  if (takes_device_memory(buffer)) device_bytes_ += buffer.bytes;
  if (const auto scratch = reuse_scratch(context_, buffer))
    return enter(*scratch, std::move(buffer), context_.site);
  const unsigned region = context_.device.memory.add_or_reuse(
      {.name = buffer.name, .role = sim::Region::buffer, .size = buffer.bytes});
  return enter(region, std::move(buffer), context_.site);
}

void Allocations::map_to_host(Allocation& allocation) {
  // A process has room for some thousands of wide margins, and for 65,530 mappings. Neighbours with
  // the same rights count as one mapping.
  constexpr unsigned most_wide = 2048, most_fenced = 8192, large_page = 2U << 20U;
  const std::uint64_t page = Guard::page_size(),
                      margin = ++mappings_ <= most_wide ? sim::largest_region : page;
  const std::uint64_t size = round_up(allocation.buffer.bytes, page);
  constexpr int usable = PROT_READ | PROT_WRITE;
  void* room = mmap(nullptr, size + 2 * margin, mappings_ <= most_fenced ? PROT_NONE : usable,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED) throw std::bad_alloc();
  std::byte* bytes = static_cast<std::byte*>(room) + margin;
  if (mprotect(bytes, size, usable) != 0) throw std::bad_alloc();
  if (size >= large_page) madvise(bytes, size, MADV_HUGEPAGE);
  sim::Memory& memory = context_.device.memory;
  if (allocation.buffer.kind == Buffer::variable)
    std::ranges::copy(memory.bytes(allocation.region), bytes);
  allocation.address = address_of(bytes);
  memory.map(allocation.region, allocation.address, margin, bytes);
}

std::optional<unsigned> Allocations::record(recorded::Event::Kind kind,
                                            const Allocation& allocation) {
  recorded::Event event = event_at(kind, context_.site);
  event.writes.push_back(part(allocation, 0, allocation.buffer.bytes, allocation.buffer.bytes));
  const auto number = context_.log.add(event);
  context_.time.spend_on(allocation.buffer, kind == recorded::Event::free, number);
  return number;
}

Allocation& Allocations::add(Buffer buffer) {
  Allocation& allocation = add_region(std::move(buffer));
  if (allocation.host_can_use()) {
    map_to_host(allocation);
  } else {
    allocation.set.emplace();
  }
  allocation.event = record(recorded::Event::allocate, allocation);
  return allocation;
}

Allocation& Allocations::add_registered(std::span<std::byte> bytes) {
  Allocation& allocation = add_region({.kind = Buffer::pinned, .bytes = bytes.size()});
  allocation.registered = true;
  allocation.address = address_of(bytes.data());
  context_.device.memory.map(allocation.region, allocation.address, 0, bytes.data());
  allocation.event = record(recorded::Event::allocate, allocation);
  return allocation;
}

void* Allocations::share_variable(unsigned region) {
  Allocation& variable = *find(sim::address::of_region(region));
  if (!variable.host_can_use()) {
    map_to_host(variable);
    variable.buffer.kind = Buffer::managed;
    variable.is_variable = true;
    context_.log.journal.set(variable.number, variable.buffer);
  }
  return pointer_to(variable.address);
}

void Allocations::remove(Allocation& allocation) {
  const Buffer& buffer = allocation.buffer;
  context_.hazards.forget(allocation.region);
  context_.part<Results>().close(context_, allocation);
  record(recorded::Event::free, allocation);
  sim::Memory& memory = context_.device.memory;
  if (!keep_scratch(context_, allocation)) memory.remove(allocation.region);
  if (allocation.registered) {
    memory.unmap(allocation.region);
  } else if (allocation.host_can_use()) {
    madvise(pointer_to(allocation.address), buffer.bytes, MADV_DONTNEED);
    mprotect(pointer_to(allocation.address), buffer.bytes, PROT_NONE);
  }
  if (takes_device_memory(buffer)) device_bytes_ -= buffer.bytes;
  // The numbers start again once the newest of a name has gone.
  const std::string stem = buffer.name.substr(0, buffer.name.find('#'));
  unsigned& same = namesakes_[stem];
  if (buffer.name == (same == 1 ? stem : fmt::format("{}#{}", stem, same))) --same;
  allocation.freed = context_.site;
  allocation.set.reset();
}

const Allocation* Allocations::known(unsigned region) const {
  const auto found = by_region_.find(region);
  return found == by_region_.end() ? nullptr : &found->second;
}

Allocation* Allocations::find(std::uint64_t address) {
  const sim::Memory& memory = context_.device.memory;
  const auto found = memory.find(address);
  if (!found) return nullptr;
  if (known(found->region) != nullptr) return &by_region_.at(found->region);
  const sim::Region& region = memory.regions()[found->region];
  if (!is_variable(region)) return nullptr;
  Allocation& variable = enter(
      found->region, {.kind = Buffer::variable, .name = region.name, .bytes = region.size}, {});
  variable.is_variable = true;
  return &variable;
}

Allocation* Allocations::of_region(unsigned region) {
  const bool is_named =
      known(region) != nullptr || is_users_variable(context_.device.memory.regions()[region]);
  return is_named ? find(sim::address::of_region(region)) : nullptr;
}

Allocation& Allocations::to_free(const void* pointer) {
  Allocation* allocation = find(address_of(pointer));
  if (allocation == nullptr || allocation->is_variable) {
    const std::string name = argument_name(context_.site, 0);
    throw Failure{cudaErrorInvalidValue,
                  fmt::format("{} was not allocated by CUDA.", name.empty() ? "that memory" : name),
                  "Free memory from malloc with free, and memory from new with delete."};
  }
  const std::string& name = allocation->buffer.name;
  if (allocation->freed) {
    throw Failure{cudaErrorInvalidValue,
                  fmt::format("{} was already freed at {}.", name,
                              name_of(allocation->freed->place, context_.site.place)),
                  "Free each allocation once.", Code::api_error, history_of(*allocation)};
  }
  if (address_of(pointer) == allocation->address) return *allocation;
  throw Failure{cudaErrorInvalidValue, fmt::format("the pointer is not the start of {}.", name),
                "Keep the pointer that the allocation gave, and free that.", Code::api_error,
                history_of(*allocation)};
}

void Allocations::learn_type(Allocation& allocation, const ptx::Element& element) {
  if (!allocation.buffer.element.name.empty() || element.name.empty() || element.name == "void")
    return;
  allocation.buffer.element = element;
  context_.device.memory.rename(allocation.region, allocation.buffer.name, element.size);
  context_.log.journal.set(allocation.number, allocation.buffer);
}

recorded::Part Allocations::part(const Allocation& allocation, std::uint64_t start,
                                 std::uint64_t end, std::uint64_t bytes) const {
  recorded::Part part{allocation.number, start, end, bytes};
  if (context_.log.is_listing() || context_.log.has_new_finding()) {
    add_ends(part, context_.device.memory.bytes(allocation.region),
             allocation.set ? &*allocation.set : nullptr);
  }
  return part;
}

recorded::Part Allocations::pageable_part(std::span<const std::byte> range, std::uint64_t bytes,
                                          const std::string& name, const ptx::Element& element) {
  const std::uint64_t start = address_of(range.data());
  // It goes on from an earlier part only under the same name, since addresses are used again.
  auto entry = pageable_.upper_bound(start);
  const bool goes_on = entry != pageable_.begin() && std::prev(entry)->second.buffer.name == name &&
                       start - std::prev(entry)->first <= std::prev(entry)->second.buffer.bytes &&
                       host_has(std::prev(entry)->first, start - std::prev(entry)->first);
  entry =
      goes_on
          ? std::prev(entry)
          : pageable_.insert_or_assign(start, Pageable{{Buffer::pageable, name}, buffers_++}).first;
  Buffer& buffer = entry->second.buffer;
  const std::uint64_t offset = start - entry->first, end = offset + range.size();
  if (!goes_on || end > buffer.bytes || (buffer.element.name.empty() && !element.name.empty())) {
    buffer.bytes = std::max(buffer.bytes, end);
    if (buffer.element.name.empty()) buffer.element = element;
    context_.log.journal.set(entry->second.number, buffer);
  }
  recorded::Part part{entry->second.number, offset, end, bytes};
  add_ends(part, {range.data() - offset, end}, nullptr);
  return part;
}

std::vector<Allocation*> Allocations::in_use() {
  std::vector<Allocation*> all;
  for (auto& [region, allocation] : by_region_) {
    if (!allocation.freed) all.push_back(&allocation);
  }
  return all;
}

std::vector<Finding::Related> history_of(const Allocation& allocation) {
  std::vector<Finding::Related> places;
  const std::string& name = allocation.buffer.name;
  if (allocation.made.place.line != 0)
    places.push_back(related(allocation.made.place, "the allocation of " + name));
  if (allocation.freed) places.push_back(related(allocation.freed->place, "the free of " + name));
  return places;
}

std::string name_of_byte(const Allocation& allocation, std::uint64_t offset) {
  const Buffer& buffer = allocation.buffer;
  if (buffer.element.name.empty()) return fmt::format("byte {} of {}", offset, buffer.name);
  if (allocation.is_variable && buffer.bytes == buffer.element.size) return buffer.name;
  return fmt::format("{}[{}]", buffer.name, offset / buffer.element.size);
}

}  // namespace dim3viz::runtime
