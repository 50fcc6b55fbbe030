// Whose turn it is. A step reads its inputs one after another, and destinations in one store go one after
// another; rows that come before their turn wait on disk. All of this happens on the ordering thread.
#pragma once

#include "running/lane.hpp"
#include "running/spill.hpp"

namespace weir::core {

/// The sources, in an order that makes few rows wait.
std::vector<Node*> sources_in_order(Plan& plan);

class Turns {
 public:
  /// `finish` is called once for each transform and destination, when all its inputs have ended.
  Turns(Plan& plan, Lane& lane, std::function<void(Node&)> finish);

  /// Whether rows can go straight along an edge.
  bool is_open(const Edge& edge) const;

  /// Marks the edges below `node` that workers can carry rows across. Gives how many workers their steps
  /// allow.
  std::size_t mark_parallel(const Node& node, std::size_t threads);

  void deliver(Edge& edge, const Traced& rows);

  /// A source has ended: passes the turn on, and finishes whatever that ends, upstream first.
  void end(Node& node);

  /// For a commit in mid-stream: gives a destination the rows that wait only for the one before it in its
  /// store.
  void catch_up(Node& destination);

 private:
  struct Step {
    std::size_t input = 0;     // The one being read.
    Node* previous = nullptr;  // In its store.
    Node* next = nullptr;
    bool is_finished = false;
  };
  struct Line {
    Spill spill;
    bool has_ended = false;
  };

  bool waits_for_store(const Node& node) const;
  void advance(Node& node);
  void replay(Edge& edge);

  Lane& lane_;
  std::function<void(Node&)> finish_;
  std::vector<Step> steps_;
  std::vector<Line> lines_;
};

}  // namespace weir::core
