#include "linalg/direct/fronts.hpp"

#include <algorithm>

namespace goku::cpu {
namespace {

/// The elimination tree, by Liu's algorithm. A node's parent is the first later node that the node
/// is joined to when it is eliminated.
std::vector<Id> elimination_tree(const Core& graph, const std::vector<Id>& order,
                                 const Id* position) {
  const Id n = Id(order.size());
  std::vector<Id> parent(n, kNone);
  std::vector<Id> ancestor(n, kNone);
  for (Id j = 0; j < n; ++j) {
    for (const Arc arc : graph.arcs(order[j])) {
      for (Id i = position[arc.node]; i != kNone && i < j;) {
        if (ancestor[i] == kNone) parent[i] = j;
        i = std::exchange(ancestor[i], j);
      }
    }
  }
  return parent;
}

/// New numbers that put each subtree just before its root. Siblings keep their order.
std::vector<Id> postorder(const std::vector<Id>& parent) {
  const Id n = Id(parent.size());
  std::vector<Id> size(n, 1);
  for (Id j = 0; j < n; ++j) {
    if (parent[j] != kNone) size[parent[j]] += size[j];
  }
  std::vector<Id> number(n);
  // From here on, a numbered node's `size` is where its next child's subtree ends.
  for (Id j = n - 1, end_of_roots = n; j >= 0; --j) {
    Id& end = parent[j] == kNone ? end_of_roots : size[parent[j]];
    number[j] = end - 1;
    end -= size[j];
    size[j] = number[j];
  }
  return number;
}

/// Takes the columns in turn. Each joins its last child's front, or starts one.
class FrontBuilder {
 public:
  explicit FrontBuilder(Fronts& out) : out_(out), row_of_(out.position.size(), kNone) {}

  /// Adds column j, and returns the degree that node j has when it is eliminated.
  Index add(Id j) {
    // The open front's rows are marked. Its columns are behind j, so they cannot come up again.
    const bool is_parent = !open_.empty() && row_of_[j] != kNone;
    if (!is_parent) close();
    const Index known = std::ssize(open_);
    for (Id k = out_.first_edge[j]; k < out_.first_edge[j + 1]; ++k) note(out_.edge_row[k]);
    Index children = std::ssize(waiting_) - children_;
    for (; children > 0; --children) {
      const Front& child = out_.all[waiting_[children - 1]];
      if (out_.rows[child.rows] != j) break;
      for (Index i = 1; i < child.later(); ++i) note(out_.rows[child.rows + i]);
    }
    Index siblings = std::ssize(waiting_) - children_ - children;
    const Index zeros = zeros_ + columns_ * (std::ssize(open_) - known);
    // A few zeros cost less than another front's copying and bookkeeping.
    if (is_parent && zeros > 3 && 8 * zeros > columns_ * known) {
      split(known);
      ++siblings;
    } else {
      zeros_ = zeros;
    }
    note(j);
    if (columns_++ == 0) first_ = j;
    children_ += siblings;
    return std::ssize(open_) - columns_;
  }

  /// Ends the open front.
  void close() {
    if (open_.empty()) return;
    finish(std::ssize(open_));
    for (const Id node : open_) row_of_[node] = kNone;
    open_.clear();
  }

 private:
  void note(Id node) {
    if (row_of_[node] != kNone) return;
    row_of_[node] = 0;
    open_.push_back(node);
  }

  /// Ends the open front with its first `size` rows, and opens its parent's with all but its
  /// columns.
  void split(Index size) {
    const Index columns = columns_;
    finish(size);
    open_.erase(open_.begin(), open_.begin() + columns);
  }

  void finish(Index size) {
    std::sort(open_.begin(), open_.begin() + size);
    for (Id i = 0; i < size; ++i) row_of_[open_[i]] = i;
    for (Id k = out_.first_edge[first_]; k < out_.first_edge[first_ + columns_]; ++k) {
      out_.edge_row[k] = row_of_[out_.edge_row[k]];
    }
    Id descendants = 0;
    for (; children_ > 0; --children_, waiting_.pop_back()) {
      const Front& child = out_.all[waiting_.back()];
      descendants += child.descendants + 1;
      for (Index i = child.rows; i < child.rows + child.later(); ++i)
        out_.row_in_parent[i] = row_of_[out_.rows[i]];
    }
    if (size > columns_) waiting_.push_back(Id(out_.all.size()));
    out_.all.push_back(
        {first_, Id(columns_), Id(size), descendants, std::ssize(out_.rows), out_.entries});
    out_.rows.insert(out_.rows.end(), open_.begin() + columns_, open_.begin() + size);
    out_.row_in_parent.resize(out_.rows.size());
    out_.entries += size * columns_;
    out_.flops += double(columns_) * double(size) * double(size);
    columns_ = zeros_ = 0;
  }

  Fronts& out_;
  /// Anything but kNone for the open front's rows.
  std::vector<Id> row_of_;
  std::vector<Id> open_;
  Id first_ = 0;
  Index columns_ = 0;
  Index zeros_ = 0;
  /// The fronts whose parents are not finished. The last `children_` of them are the open front's
  /// children.
  std::vector<Id> waiting_;
  Index children_ = 0;
};

}  // namespace

std::optional<Fronts> find_fronts(Backend& backend, const Core& graph, const std::vector<Id>& order,
                                  double most_flops, double most_entries) {
  const Index n = graph.nodes();
  const Index m = graph.offsets[n] / 2;
  Fronts out;
  out.position = allocate<Id>(backend, n);
  for (Id j = 0; j < n; ++j) out.position[order[j]] = j;
  const std::vector<Id> number = postorder(elimination_tree(graph, order, out.position.data()));
  std::vector<Id> node(n);
  for (Id j = 0; j < n; ++j) node[out.position[order[j]] = number[j]] = order[j];

  out.first_edge = allocate<Id>(backend, n + 1);
  out.edge = allocate<Id>(backend, m + 1);
  out.edge_row = allocate<Id>(backend, m + 1);
  out.first_edge[0] = 0;
  for (Id j = 0, k = 0; j < n; out.first_edge[++j] = k) {
    for (const Arc arc : graph.arcs(node[j])) {
      out.edge[k] = arc.edge;
      out.edge_row[k] = out.position[arc.node];
      k += Id(out.edge_row[k] > j);
    }
  }
  out.all.reserve(n);
  FrontBuilder builder(out);
  double flops = 0;
  for (Id j = 0; j < n; ++j) {
    const auto degree = double(builder.add(j));
    flops += degree * (degree + 1);
    if (flops > most_flops || double(out.entries) > most_entries) return {};
  }
  builder.close();
  return out;
}

}  // namespace goku::cpu
