#include "trace/provenance.h"

#include <set>
#include <unordered_set>
#include "trace/timeline.h"
#include "trace/usage.h"

namespace dim3viz {
namespace {

using sim::Lanes;
using sim::Mask;

constexpr std::size_t most_nodes = 1U << 23U, most_acts = 1U << 19U;

}  // namespace

std::vector<Provenance::Read> Provenance::reads_in(Tag tag) const {
  std::vector<Read> found;
  std::unordered_set<Tag> seen;
  std::set<std::pair<Place, unsigned>> known;
  for (std::vector<Tag> rest{tag}; !rest.empty();) {
    const Tag next = rest.back();
    rest.pop_back();
    if (next == 0 || !seen.insert(next).second) continue;
    const Node node = nodes[next];
    if (node.right != 0) {
      rest.insert(rest.end(), {node.right, node.left});
    } else if (known.emplace(reads[node.left].place, reads[node.left].write).second) {
      found.push_back(reads[node.left]);
    }
  }
  return found;
}

ProvenanceRecorder::Tags& ProvenanceRecorder::WarpTags::row(const sim::Frame& frame,
                                                            sim::Slot slot) {
  const std::size_t index = frame.register_start + static_cast<unsigned>(slot);
  if (index >= registers.size()) registers.resize(index + 1);
  return registers[index];
}

Provenance::Tag& ProvenanceRecorder::WarpTags::word(unsigned lane, std::uint64_t offset) {
  if (offset / 4 >= local[lane].size()) local[lane].resize(offset / 4 + 1);
  return local[lane][offset / 4];
}

Provenance::Tag ProvenanceRecorder::joined(Tag a, Tag b) {
  if (a == 0 || b == 0 || a == b) return std::max(a, b);
  result.nodes.push_back({a, b});
  return static_cast<Tag>(result.nodes.size() - 1);
}

Provenance::Tag ProvenanceRecorder::leaf(const Provenance::Read& read) {
  result.reads.push_back(read);
  result.nodes.push_back({static_cast<Tag>(result.reads.size() - 1), 0});
  return static_cast<Tag>(result.nodes.size() - 1);
}

Provenance::Tag ProvenanceRecorder::read(const Provenance::Place& place) {
  const auto last = result.last_writes.find(place);
  return leaf({place, last == result.last_writes.end() ? Provenance::none : last->second});
}

Provenance::Act ProvenanceRecorder::act(unsigned warp, unsigned lane, unsigned line) const {
  return {thread_at(block_->index, warp * warp_size + lane, block_->launch.block), line,
          tags_->barriers};
}

Provenance::Tag ProvenanceRecorder::input(sim::Slot slot, unsigned lane) {
  return slot < 0 ? 0 : tags_->warps[warp_->index].row(warp_->frame, slot)[lane];
}

void ProvenanceRecorder::entered(const sim::Block& block) {
  block_ = &block;
  tags_ = nullptr;
  if (result.cut_short || block.grid != 0 || (only_ && *only_ != block.index)) return;
  const std::uint64_t number = only_ ? 0 : linear<std::uint64_t>(block.index, block.launch.grid);
  tags_ = &blocks_[number];
  tags_->number = number;
  tags_->warps.resize(block.launch.warps_per_block());
}

void ProvenanceRecorder::synchronised(const sim::Synchronisation& event) {
  if (tags_ != nullptr && event.kind == sim::Synchronisation::barrier) ++tags_->barriers;
}

void ProvenanceRecorder::copied(unsigned warp, unsigned lane, unsigned from, unsigned to,
                                unsigned size) {
  for (unsigned at = 0; tags_ != nullptr && at < size; at += 4) {
    const Tag tag = tags_->warps[warp].word(lane, from + at);
    tags_->warps[warp].word(lane, to + at) = tag;
  }
}

void ProvenanceRecorder::stepping(const sim::Warp& warp, const sim::Step& step, Mask lanes) {
  if (result.nodes.size() > most_nodes ||
      result.writes.size() + result.comparisons.size() > most_acts) {
    result.cut_short = true;
    tags_ = nullptr;
  }
  if (tags_ == nullptr) return;
  warp_ = &warp;
  step_ = &step;
  loaded_ = {};
  for (const unsigned lane : Lanes{lanes}) {
    address_[lane] = input(step.base, lane);
    for (std::size_t i = 0; i < inputs_.size(); ++i) inputs_[i][lane] = input(step.in[i], lane);
  }
  if (step.on_fragments) return gather_operands(step, lanes);
  if (step.flow != sim::Flow::next) return;
  compute(step, lanes);
  if (step.base != -1) move_locally(step, lanes);
}

/// A load's results start with the sources of its address.
void ProvenanceRecorder::compute(const sim::Step& step, Mask lanes) {
  if (step.out[0] < 0) return;
  for (const unsigned lane : Lanes{lanes}) {
    if (step.compares) note_comparison(lane, inputs_[0][lane], inputs_[1][lane]);
    Tag tag = address_[lane];
    for (const Tags& tags : inputs_) tag = joined(tag, tags[lane]);
    for (const sim::Slot slot : step.out) {
      if (slot >= 0) tags_->warps[warp_->index].row(warp_->frame, slot)[lane] = tag;
    }
  }
}

void ProvenanceRecorder::gather_operands(const sim::Step& step, Mask lanes) {
  for (const unsigned lane : Lanes{lanes}) {
    loaded_[lane] = address_[lane];
    for (const sim::Slot slot : block_->program.inputs(step))
      loaded_[lane] = joined(loaded_[lane], input(slot, lane));
  }
  spread_results(lanes);
}

/// A texture's results are its lane's own, and a fragment is the whole warp's.
void ProvenanceRecorder::spread_results(Mask lanes) {
  if (step_->flow == sim::Flow::collective) {
    result.has_fragments = true;
    lanes = sim::all_lanes;
    Tag whole = 0;
    for (const Tag tag : std::set(loaded_.begin(), loaded_.end())) whole = joined(whole, tag);
    loaded_.fill(whole);
  }
  for (const sim::Slot slot : block_->program.outputs(*step_)) {
    for (const unsigned lane : Lanes{slot < 0 ? 0 : lanes})
      tags_->warps[warp_->index].row(warp_->frame, slot)[lane] = loaded_[lane];
  }
}

void ProvenanceRecorder::note_comparison(unsigned lane, Tag a, Tag b) {
  if (a == 0 || b == 0 || result.nodes[a].right != 0 || result.nodes[b].right != 0) return;
  const std::array reads{result.reads[result.nodes[a].left], result.reads[result.nodes[b].left]};
  if (reads[0].place.array == reads[1].place.array && reads[0].place != reads[1].place)
    result.comparisons.push_back({act(warp_->index, lane, warp_->line), reads});
}

/// Local memory holds a thread's arrays, and the arguments of calls.
void ProvenanceRecorder::move_locally(const sim::Step& step, Mask lanes) {
  if (step.space == sim::Space::shared) return;
  WarpTags& tags = tags_->warps[warp_->index];
  for (const unsigned lane : Lanes{lanes}) {
    const std::uint64_t address = warp_->in(step.base)[lane] + step.number;
    if (!sim::address::Local::holds(address)) continue;
    const std::uint64_t start = sim::address::Local::place_of(address);
    for (std::uint64_t i = 0;
         start < warp_->frame.local_end && i < std::min<std::size_t>(step.components, 4); ++i) {
      for (std::uint64_t at = i * step.type.size; at < (i + 1) * step.type.size; at += 4) {
        Tag& word = tags.word(lane, start + at);
        if (step.out[i] < 0) {
          word = inputs_[i][lane];
        } else {
          Tag& out = tags.row(warp_->frame, step.out[i])[lane];
          out = joined(out, word);
        }
      }
    }
  }
}

void ProvenanceRecorder::accessed(const sim::Access& access) {
  if (tags_ == nullptr || step_ == nullptr) return;
  for (const unsigned lane : Lanes{access.lanes}) {
    if (const auto array = arrays_.of_region(access.regions[lane])) transfer(access, lane, *array);
  }
  if (step_->on_fragments && access.kind == sim::Access::load)
    spread_results(access.route == sim::Access::direct ? access.lanes : sim::all_lanes);
  // Each chunk of a bulk copy has its own source.
  if (access.route == sim::Access::bulk_copy && access.kind != sim::Access::load) loaded_ = {};
}

void ProvenanceRecorder::transfer(const sim::Access& access, unsigned lane, unsigned which) {
  const TracedArray& array = arrays_[which];
  const std::uint64_t offset = access.offsets[lane],
                      copy = array.shared ? tags_->number * array.count() : 0;
  const unsigned parts = std::min(4U, unsigned{step_->components}),
                 part_size = std::max(1U, access.size / parts);
  for (unsigned part = 0; part < parts; ++part) {
    const sim::Slot out = step_->on_fragments ? -1 : step_->out[part];
    array.for_each_in(
        offset + std::uint64_t{part} * part_size, part_size,
        [&](std::uint64_t index, std::uint64_t) {
          const Provenance::Place place{which, copy + index};
          const Tag old = access.kind == sim::Access::store ? 0 : read(place);
          if (out >= 0) {
            Tag& tag = tags_->warps[access.warp].row(warp_->frame, out)[lane];
            tag = joined(tag, old);
          } else if (access.kind == sim::Access::load) {
            loaded_[lane] = joined(loaded_[lane], old);
          }
          if (access.kind == sim::Access::load) return;
          const Tag given = joined(inputs_[part][lane], loaded_[lane]);
          result.last_writes[place] = static_cast<unsigned>(result.writes.size());
          result.writes.push_back({act(access.warp, lane, access.line), place,
                                   joined(joined(given, address_[lane]), old),
                                   array.value_in(bytes_of(*block_, access, lane), offset, index),
                                   access.kind == sim::Access::atomic});
        });
  }
}

/// A value that goes into a shuffle becomes a write, and stands for that write from then on, in
/// its own lane too.
Provenance::Tag ProvenanceRecorder::hand_over(const sim::Warp& warp, const sim::Step& step,
                                              unsigned lane, Tag tag) {
  if (tag == 0 || !step.shuffles) return tag;
  const Provenance::Place place{Provenance::registers,
                                tags_->number * block_->launch.threads_per_block() +
                                    std::uint64_t{warp.index} * warp_size + lane};
  const Provenance::Node before = result.nodes[tag];
  result.nodes.push_back(before);
  result.writes.push_back(
      {act(warp.index, lane, warp.line), place, static_cast<Tag>(result.nodes.size() - 1)});
  const Tag handed = leaf({place, static_cast<unsigned>(result.writes.size() - 1)});
  result.nodes[tag] = result.nodes[handed];
  return handed;
}

void ProvenanceRecorder::exchanging(const sim::Warp& warp, const sim::Step& kind,
                                    const sim::Exchange& exchange) {
  if (tags_ == nullptr || kind.exchange == nullptr) return;
  WarpTags& tags = tags_->warps[warp.index];
  const auto for_each_lane = [&](const auto& visit) {
    for (const sim::Path& path : warp.paths.at_collective) {
      for (const unsigned lane : Lanes{path.lanes & exchange.lanes})
        visit(path.frame, awaited(warp, path), lane);
    }
  };
  // The shuffle is run again, on the tags in place of the values.
  sim::Exchange moved = exchange;
  Tag everyones = 0;
  for_each_lane([&](const sim::Frame& frame, const sim::Step& step, unsigned lane) {
    const Tag tag = step.in[0] < 0 ? 0 : tags.row(frame, step.in[0])[lane];
    moved.in[0].set(lane, hand_over(warp, step, lane, tag));
    if (!kind.shuffles) everyones = joined(everyones, tag);
  });
  if (kind.shuffles) kind.exchange(kind, moved);
  for_each_lane([&](const sim::Frame& frame, const sim::Step& step, unsigned lane) {
    if (step.out[0] < 0) return;
    const auto from = static_cast<Tag>(moved.out[0][lane]);
    // A node of its own, since handing it on changes it.
    tags.row(frame, step.out[0])[lane] =
        kind.shuffles && from != 0 ? leaf(Provenance::Read(result.reads[result.nodes[from].left]))
                                   : (kind.shuffles ? 0 : everyones);
  });
}

}  // namespace dim3viz
