#pragma once

// A graph is a value. Its executable form is a copy, whose nodes have the same handles.

#include "runtime/backlog.h"

namespace dim3viz::runtime {

struct Graph;
struct Pooled;

/// The attributes of a stream or a kernel node. They are hints, which change no result.
using Attributes = std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue>;

/// What a node, or the next step of a stream, can be besides `Work`.
namespace task {

struct Nothing {};
struct CallHost {
  cudaHostNodeParams call{};
};
struct RecordEvent {
  cudaEvent_t event = nullptr;
};
struct AwaitEvent {
  cudaEvent_t event = nullptr;
};
struct Allocate {
  std::shared_ptr<Pooled> memory;
};
struct Free {
  std::shared_ptr<Pooled> memory;
};
struct RunChild {};
struct Choose {
  cudaGraphConditionalHandle condition = 0;
  cudaGraphConditionalNodeType type = cudaGraphCondTypeIf;
};

}  // namespace task

using Task = std::variant<task::Nothing, Work, task::CallHost, task::RecordEvent, task::AwaitEvent,
                          task::Allocate, task::Free, task::RunChild, task::Choose>;

struct Node {
  Task task;
  Site site;
  std::vector<Graph> bodies;              ///< Of a child or a conditional node.
  std::optional<cudaMemcpy3DParms> copy;  ///< As the program described it, if it did.
  Attributes attributes;
  std::vector<cudaGraphNode_t> after;
  cudaGraphNode_t original = nullptr;  ///< If it is a clone.
  bool enabled = true;

  // What the program has been given pointers to.
  std::vector<void*> arguments;
  std::vector<cudaGraph_t> body_handles;
};

/// A word of device memory that kernels set, and whose address is its handle.
struct Condition {
  unsigned region = 0;
  std::optional<unsigned> initial;  ///< What each launch of the graph starts it with.
  bool has_node = false;
};

/// What one holder has of a user object, which is destroyed with its last pointer.
struct References {
  std::shared_ptr<void> object;
  std::uint64_t count = 0;
};

struct Graph {
  cudaGraph_t handle = nullptr;
  std::map<cudaGraphNode_t, Node> nodes;  ///< Oldest first.
  std::map<cudaGraphConditionalHandle, Condition> conditions;
  std::map<cudaUserObject_t, References> objects;
};

cudaGraphNodeType type_of(const Node& node);

/// Makes it do what `model` does, apart from its bodies.
void set_task(Node& node, const Node& model);

/// Each node comes after those that it depends on. It leaves out those that a cycle holds up.
std::vector<cudaGraphNode_t> in_order(const Graph& graph);

/// Visits the nodes of its bodies too.
template <class SomeGraph, class Visit>
void for_each_node(SomeGraph& graph, const Visit& visit) {
  for (auto& [handle, node] : graph.nodes) {
    visit(handle, node);
    for (auto& body : node.bodies) for_each_node(body, visit);
  }
}

/// Whether it or one of its bodies has a node of one of these types.
bool has_node(const Graph& graph, std::initializer_list<cudaGraphNodeType> types);

/// Throws a Failure if it has memory nodes or conditional nodes, which forbid `what`.
void check_copyable(const Graph& graph, std::string_view what);

/// A copy in which it and all its parts have new handles.
Graph clone_of(const Graph& graph);

/// The graphs that the program has handles of. Its functions throw Failure for any other handle.
class Graphs {
 public:
  Graph& add(Graph graph);

  /// Not for the body of a node.
  Graph remove(cudaGraph_t handle);

  Graph& graph(cudaGraph_t handle);
  bool has(cudaGraph_t handle) const { return known_.contains(handle); }

  /// `node.after` must name other nodes of this graph, each once.
  cudaGraphNode_t add_node(Graph& graph, Node node);
  void remove_node(cudaGraphNode_t handle);

  Graph& graph_of(cudaGraphNode_t handle);
  Node& node(cudaGraphNode_t handle) { return graph_of(handle).nodes.at(handle); }

  void replace_bodies(Node& node, std::vector<Graph> bodies);

  /// Which graph each was made for.
  std::map<cudaGraphConditionalHandle, cudaGraph_t> conditions;

 private:
  void publish(Graph& graph);
  void withdraw(const Graph& graph);

  std::map<cudaGraph_t, Graph> owned_;
  std::map<cudaGraph_t, Graph*> known_;  ///< Bodies too.
  std::map<cudaGraphNode_t, Graph*> homes_;
};

/// Throws a Failure unless all these nodes are in this graph.
void check_nodes(const Graph& graph, std::span<const cudaGraphNode_t> nodes);

/// A list that the program has given. Throws a Failure if it is null but not empty.
std::span<const cudaGraphNode_t> nodes_at(const cudaGraphNode_t* first, std::size_t count);

}  // namespace dim3viz::runtime
