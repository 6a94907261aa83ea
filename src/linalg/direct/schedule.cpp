#include "linalg/direct/schedule.hpp"

#include "backend/team.hpp"

namespace goku::cpu {

FrontSchedule::FrontSchedule(const Fronts& fronts) : places_(fronts.all.size()) {
  divide(fronts);
  place_squares(fronts);
}

void FrontSchedule::divide(const Fronts& fronts) {
  const auto& all = fronts.all;
  // The limit gives enough runs to balance the threads, and to let a call be cancelled between
  // runs. A run's work is estimated by the number of its entries.
  const Index most = larger<Index>(fronts.entries / 64, 50'000);
  for (Index root = std::ssize(all) - 1; root >= 0; --root) {
    const Index begin = root - all[root].descendants;
    const auto entries_up_to = [&](Index end) { return all[end - 1].entries - all[begin].entries; };
    if (entries_up_to(root + 1) + Index{all[root].size} * all[root].columns > most) {
      top_.push_back(root);
      continue;
    }
    const bool joins = !subtrees_.empty() && subtrees_.back().begin == root + 1 &&
                       entries_up_to(subtrees_.back().end) <= most;
    if (!joins) subtrees_.push_back({root + 1, root + 1});
    root = subtrees_.back().begin = begin;
  }
}

void FrontSchedule::place_squares(const Fronts& fronts) {
  const Index count = std::ssize(fronts.all);
  std::vector<bool> is_top(count);
  for (const Index front : top_) is_top[front] = true;
  for (Index front = count - 1; front >= 0; --front) {
    const auto other =
        places_[front].area == SquarePlace::rising ? SquarePlace::falling : SquarePlace::rising;
    fronts.each_child(front, [&](Index child) {
      places_[child].area = is_top[front] && !is_top[child] ? SquarePlace::shared : other;
    });
  }
  // The heights of the stacks: those of the subtrees, and those of the fronts above them.
  Index heights[2][2] = {};
  for (Index front = 0; front < count; ++front) {
    const Index size = fronts.all[front].size;
    const Index own = square(fronts.all[front].later());
    SquarePlace& place = places_[front];
    Index* height = heights[Index(is_top[front])];
    Index& end = place.area == SquarePlace::shared ? shared_cells_ : height[place.area];
    place.offset = place.area == SquarePlace::falling ? -(end + own) : end;
    end += own;
    Cells& most = is_top[front] ? top_cells_ : subtree_cells_;
    most = {larger(most.scratch, size * (size + 1)), larger(most.stacks, height[0] + height[1])};
    fronts.each_child(front, [&](Index child) {
      if (places_[child].area != SquarePlace::shared)
        height[places_[child].area] -= square(fronts.all[child].later());
    });
  }
}

Index FrontSchedule::cells(Index threads) const {
  return shared_cells_ + larger(top_cells_.total(), threads * subtree_cells_.total());
}

double FrontSchedule::bytes(Index threads) const {
  return 8 * double(cells(threads)) + double(sizeof(SquarePlace) * places_.size());
}

Index FrontSchedule::threads_within(double most_bytes) const {
  return partition_point(0, larger<Index>(1, std::ssize(subtrees_)),
                         [&](Index threads) { return bytes(threads + 1) <= most_bytes; });
}

void FrontSchedule::visit(Backend& backend, const Fronts& fronts, Index most_threads, bool upward,
                          const Visit& visit) const {
  const Index threads = smaller(most_threads, backend.threads_for(4 * fronts.entries));
  const auto memory = allocate<double>(backend, cells(threads));
  const auto workspace = [&](Index thread, bool alone) {
    const Cells own = alone ? top_cells_ : subtree_cells_;
    double* scratch = memory.data() + shared_cells_ + thread * own.total();
    return FrontWorkspace{places_.data(),
                          {scratch + own.scratch, scratch + own.total(), memory.data()},
                          scratch,
                          alone};
  };
  const auto visit_subtrees = [&] {
    share_out(backend, std::ssize(subtrees_), threads, [&](Index thread, Index i) {
      visit(subtrees_[i].begin, subtrees_[i].end, workspace(thread, false));
    });
  };
  if (upward) visit_subtrees();
  for (Index i = 0, count = std::ssize(top_); i < count; ++i) {
    const Index front = top_[upward ? count - 1 - i : i];
    if (fronts.all[front].size > 100) backend.progress.tick();
    visit(front, front + 1, workspace(0, true));
  }
  if (!upward) visit_subtrees();
}

}  // namespace goku::cpu
