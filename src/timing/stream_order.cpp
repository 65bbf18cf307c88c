#include "timing/stream_order.h"

#include <algorithm>

namespace dim3viz::timed {
namespace {

/// Leaves one link for each piece of work, with its most telling reason.
void drop_repeats(std::vector<Link>& links) {
  const auto number_of = [](const Link& link) { return link.earlier->number; };
  std::ranges::sort(links, {},
                    [&](const Link& link) { return std::pair(number_of(link), link.reason); });
  links.erase(std::ranges::unique(links, {}, number_of).begin(), links.end());
}

}  // namespace

StreamOrder::Queue& StreamOrder::tied(Stream stream) {
  const Key key{stream.kind, stream.number};
  Queue& queue = queues_[key];
  const auto follow = [&](Key other) {
    for (const Link& link : queues_[other].front)
      queue.front.push_back({link.earlier, Wait::default_stream});
  };
  if (stream.kind == Stream::legacy) {
    ++legacy_changes_;
    for (const Key& other : std::exchange(ahead_of_legacy_, {})) follow(other);
  } else if (stream.kind == Stream::blocking) {
    if (std::exchange(queue.legacy_seen, legacy_changes_) != legacy_changes_)
      follow({Stream::legacy, 0});
    ahead_of_legacy_.insert(key);
  }
  return queue;
}

std::vector<Link> StreamOrder::take_links(Stream stream) {
  std::vector<Link> links = std::exchange(tied(stream).front, {});
  drop_repeats(links);
  return links;
}

std::shared_ptr<const Outcome> StreamOrder::continue_with(Stream stream,
                                                          std::shared_ptr<const Outcome> work) {
  Queue& queue = queues_[{stream.kind, stream.number}];
  queue.front.push_back({work});
  queue.recent.push_back(std::move(work));
  if (queue.recent.size() <= longest_queue) return nullptr;
  auto oldest = std::move(queue.recent.front());
  queue.recent.pop_front();
  return oldest;
}

void StreamOrder::await(Stream stream, Link link) {
  std::vector<Link>& front = tied(stream).front;
  front.push_back(std::move(link));
  // Streams that only wait for each other would otherwise double their links each time.
  if (front.size() > 1 && stream.kind != Stream::non_blocking && front.size() == front.capacity())
    drop_repeats(front);
}

std::vector<Link> StreamOrder::work_of(Stream stream) {
  std::vector<Link> links = queues_[{stream.kind, stream.number}].front;
  if (stream.kind == Stream::legacy) {
    for (const Key& other : ahead_of_legacy_)
      std::ranges::copy(queues_[other].front, std::back_inserter(links));
  }
  drop_repeats(links);
  return links;
}

std::vector<Link> StreamOrder::all_work() {
  std::vector<Link> links;
  for (const auto& [key, queue] : queues_)
    std::ranges::copy(queue.front, std::back_inserter(links));
  drop_repeats(links);
  return links;
}

void StreamOrder::forget_until(double time) {
  const auto is_past = [&](const Link& link) {
    return link.earlier->end && *link.earlier->end <= time;
  };
  std::erase_if(queues_,
                [&](const auto& each) { return std::ranges::all_of(each.second.front, is_past); });
  std::erase_if(ahead_of_legacy_, [&](const Key& key) { return !queues_.contains(key); });
}

}  // namespace dim3viz::timed
