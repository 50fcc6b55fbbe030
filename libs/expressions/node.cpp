#include "expressions/node.hpp"

#include <weir/take.hpp>

namespace weir::expressions {
namespace {

class Constant : public Node {
 public:
  explicit Constant(Column value) : Node(value.type(), {}), value_(std::move(value)) {}

  Column evaluate(const Frame& /*frame*/) override { return value_; }
  const Column* constant() const override { return &value_; }

 private:
  Column value_;
};

class Sharing : public Node {
 public:
  Sharing(NodePtr value, std::shared_ptr<StandIn> stand_in, const NodePtr& body)
      : Node(body->type(), {std::move(value), body}), stand_in_(std::move(stand_in)) {}

  Column evaluate(const Frame& frame) override {
    stand_in_->value = argument(0, frame);
    Column result = argument(1, frame);
    stand_in_->value = {};
    return result;
  }

 private:
  std::shared_ptr<StandIn> stand_in_;
};

}  // namespace

Column Frame::spread(const Column& column) const {
  if (column.size() == rows) return column;
  if (column.is_null(0)) return Column::nulls(column.type(), rows);
  check_size(weight(column, {0, 1}) * rows);
  return take(column, std::vector<std::uint32_t>(rows));
}

void Node::raise(Needs& needs, Use use, const Part& /*part*/) const {
  for (const auto& arg : args_) arg->raise(needs, use, {});
}

void Node::locate(std::size_t at) {
  if (at_) return;
  at_ = at;
  for (const auto& arg : args_) arg->locate(at);
}

void Node::fail(const Frame& frame, std::size_t row, Error why) const {
  if (frame.live[row]) frame.failures.push_back({static_cast<std::uint32_t>(row), at(), std::move(why)});
}

NodePtr constant(Column value) { return std::make_shared<Constant>(std::move(value)); }

NodePtr folded(NodePtr node) {
  const Nodes& args = node->args();
  if (!std::all_of(args.begin(), args.end(), [](const NodePtr& arg) { return arg->constant(); })) return node;
  std::vector<Failure> failures;
  Column value = node->evaluate({Chunk{1, {}}, 1, Mask(1, true), failures});
  return failures.empty() ? constant(std::move(value)) : node;
}

NodePtr sharing(NodePtr value, const std::function<NodePtr(const NodePtr&)>& use) {
  if (value->constant()) return use(value);
  auto stand_in = std::make_shared<StandIn>(value->type());
  const NodePtr body = use(stand_in);
  return std::make_shared<Sharing>(std::move(value), std::move(stand_in), body);
}

}  // namespace weir::expressions
