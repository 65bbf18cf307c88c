#pragma once

// The fields of each struct in a recording, for writing and for reading. A struct that gains a
// field no longer compiles here. Any change to this file needs a new `recording_version`.

#include "recording/encoding.h"
#include "recording/recording.h"

namespace dim3viz::recorded {

void describe(auto& io, Is<Place> auto& value) {
  auto& [file, line] = value;
  io(file, line);
}

void describe(auto& io, Is<ptx::Type> auto& value) {
  auto& [kind, size, pair] = value;
  io(UpTo{kind, ptx::Type::predicate}, size, pair);
}

void describe(auto& io, Is<ptx::Element::Component> auto& value) {
  auto& [offset, type] = value;
  io(offset, type);
}

void describe(auto& io, Is<ptx::Element> auto& value) {
  auto& [name, size, components] = value;
  io(name, size, components);
}

void describe(auto& io, Is<Buffer> auto& value) {
  auto& [kind, name, bytes, pitch, row_bytes, element, region] = value;
  io(UpTo{kind, Buffer::variable}, name, bytes, pitch, row_bytes, element, region);
}

void describe(auto& io, Is<Part> auto& value) {
  auto& [buffer, start, end, bytes, head, tail, head_set, tail_set, unset] = value;
  io(buffer, start, end, bytes, head, tail, head_set, tail_set, unset);
}

void describe(auto& io, Is<Dim3> auto& value) { io(value.x, value.y, value.z); }

void describe(auto& io, Is<Launch> auto& value) {
  auto& [grid, block, shared, regs, opt_in, cluster] = value;
  io(grid, block, shared, regs, opt_in);
  if (io.has_clusters) io(cluster);
}

void describe(auto& io, Is<sim::Region> auto& value) {
  auto& [name, space, role, size, element_size, shared_offset, host_address, margin] = value;
  io(name, UpTo{space, sim::Space::parameter}, UpTo{role, sim::Region::reserved_shared}, size,
     element_size, shared_offset, host_address, margin);
}

void describe(auto& io, Is<sim::Image::Edge> auto& value) { io(UpTo{value, sim::Image::border}); }

void describe(auto& io, Is<sim::Image> auto& value) {
  auto& [region, offset, padding, size, layered, type, channels, edges, border_colour, linear,
         normalised, scaled, levels, blends_levels, level_bias, least_level, greatest_level] =
      value;
  io(region, offset, padding, size, layered, type, channels, edges, border_colour, linear,
     normalised, scaled, levels, blends_levels, level_bias, least_level, greatest_level);
}

void describe(auto& io, Is<KeptRegion> auto& value) {
  auto& [index, region, pages] = value;
  io(index, region, pages);
}

void describe(auto& io, Is<Snapshot> auto& value) {
  auto& [region_count, regions, images, heap_size] = value;
  io(region_count, regions, images, heap_size);
}

void describe(auto& io, Is<KernelLaunch> auto& value) {
  auto& [kernel, symbol, module, launch, parameters, arguments, instructions, repeated, before] =
      value;
  io(kernel, symbol, module, launch, parameters, arguments, instructions, repeated, before);
}

void describe(auto& io, Is<Event> auto& value) {
  auto& [kind, call, place, stream, error, reads, writes, launched] = value;
  io(UpTo{kind, Event::other_call}, call, place, stream, error, reads, writes, launched);
}

void describe(auto& io, Is<Finding::Related> auto& value) {
  auto& [file, line, what] = value;
  io(file, line, what);
}

void describe(auto& io, Is<Finding> auto& value) {
  auto& [severity, code, cause, fix, file, line, related] = value;
  io(UpTo{severity, Severity::note}, code, cause, fix, file, line, related);
}

void describe(auto& io, Is<Remark> auto& value) {
  auto& [finding, event, count] = value;
  io(finding, event, count);
}

void describe(auto& io, Is<Module> auto& value) {
  auto& [ptx, described, first_region] = value;
  io(ptx, described, first_region);
}

void describe(auto& io, Is<Counts> auto& value) {
  auto& [launches, copies, memsets] = value;
  io(launches, copies, memsets);
}

void describe(auto& io, Is<timed::Span> auto& value) {
  auto& [start, end, bytes, name, track, parent, shape, recorded, kind, direction, pageable] =
      value;
  io(start, end, bytes, name, track, parent, shape, recorded, UpTo{kind, timed::Span::event},
     UpTo{direction, timed::Direction::within_host}, pageable);
}

void describe(auto& io, Is<timed::Track> auto& value) {
  auto& [kind, number, device, branch] = value;
  io(UpTo{kind, timed::Track::stream}, number, device, branch);
}

void describe(auto& io, Is<timed::Shape> auto& value) {
  auto& [launch, bound, bound_name, file, line] = value;
  io(launch, bound, bound_name, file, line);
}

void describe(auto& io, Is<timed::Wait> auto& value) {
  auto& [earlier, later, reason] = value;
  io(earlier, later, UpTo{reason, timed::Wait::full_gpu});
}

void describe(auto& io, Is<timed::Race> auto& value) {
  auto& [first, second, buffer] = value;
  io(first, second, buffer);
}

void describe(auto& io, Is<timed::GraphLaunch> auto& value) {
  auto& [call, edges_known] = value;
  io(call, edges_known);
}

void describe(auto& io, Is<Activity> auto& value) {
  auto& [origin, gpu, names, tracks, shapes, spans, waits, races, graphs, notes] = value;
  io(UpTo{origin, Activity::Origin::pytorch}, gpu, names, tracks, shapes, spans, waits, races,
     graphs, notes);
}

/// Its packed pages are left out, since a file does not compress them again. So is `has_run`.
void describe(auto& io, Is<Recording> auto& value) {
  auto& [files, arguments, sources, gpu, races_checked, modules, buffers, events, remarks, counts,
         pages, modelled, measured, output, ending, exit_status, refusal, has_run] = value;
  io(files, arguments, sources, gpu, races_checked, modules, buffers, events, remarks, counts,
     pages.regions, output, UpTo{ending, Ending::refused}, exit_status, refusal, modelled,
     measured);
}

}  // namespace dim3viz::recorded
