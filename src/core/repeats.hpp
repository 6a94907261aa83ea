#pragma once

// The rules by which the entries that list one edge give the edge its weight. Every device follows
// these rules, and so do the readers and the writer of files.

#include <optional>
#include <string>

#include "core/text.hpp"
#include "core/types.hpp"
#include "goku/error.hpp"
#include "goku/graph.hpp"

namespace goku {

/// A view's `duplicates`, in a form that a kernel can read.
struct RepeatRule {
  Duplicates rule;
  bool is_given;
  bool has_weights;

  template <class View>
  explicit RepeatRule(const View& view)
      : rule(view.duplicates.value_or(Duplicates::max)),
        is_given(view.duplicates.has_value()),
        has_weights(bool(view.weights)) {}

  /// Whether every edge that is accepted weighs as much as its heaviest entry.
  [[nodiscard]] GOKU_HOST_DEVICE bool takes_largest() const {
    return rule == Duplicates::max || rule == Duplicates::error ||
           (!has_weights && rule != Duplicates::sum);
  }
};

/// The entries of one edge that take part, added in the order in which the caller lists them.
struct EdgeEntries {
  double first = 0;
  double least = kInfinity;
  double most = 0;
  double mean = 0;
  /// The total weight and the number of the entries in each direction.
  double forward = 0;
  double backward = 0;
  int forwards = 0;
  int backwards = 0;

  GOKU_HOST_DEVICE void add(double weight, bool is_forward) {
    if (count() == 0) first = weight;
    least = smaller(least, weight);
    most = larger(most, weight);
    forward += is_forward ? weight : 0;
    backward += is_forward ? 0 : weight;
    forwards += int(is_forward);
    backwards += int(!is_forward);
    // A running mean leaves equal weights exactly as they are.
    if (weight != mean) mean += (weight - mean) / count();
  }

  [[nodiscard]] GOKU_HOST_DEVICE int count() const { return forwards + backwards; }
  [[nodiscard]] GOKU_HOST_DEVICE bool differ() const { return least < most; }
  [[nodiscard]] GOKU_HOST_DEVICE bool repeat() const { return forwards > 1 || backwards > 1; }

  [[nodiscard]] GOKU_HOST_DEVICE double weight(Duplicates rule) const {
    if (rule == Duplicates::min) return least;
    if (rule == Duplicates::mean) return mean;
    if (rule == Duplicates::first) return first;
    if (rule != Duplicates::sum) return most;
    // The weights may have been rounded to fp32 on their way, whatever their type is now.
    constexpr double kRounding = 1e-6;
    const double heavier = larger(forward, backward);
    const bool is_mirrored = heavier - smaller(forward, backward) <= kRounding * heavier;
    return is_mirrored ? heavier : forward + backward;
  }

  [[nodiscard]] GOKU_HOST_DEVICE bool are_refused(RepeatRule by) const {
    if (!by.is_given) return by.has_weights && repeat();
    return by.rule == Duplicates::error ? differ() : weight(by.rule) > kMaxWeight;
  }

  /// Throws InputError for entries for which are_refused() is true. `edge` names their edge.
  [[noreturn]] void refuse(RepeatRule by, const std::string& edge) const {
    if (!by.is_given) {
      throw InputError(edge +
                           " is listed more than once in one direction, with weights, and there is "
                           "no rule for such duplicates",
                       InputError::Code::repeats);
    }
    if (by.rule == Duplicates::error) {
      throw InputError(text(edge, " has different weights, ", first, " and ",
                            first == most ? least : most,
                            ", and the rule for duplicates is error"));
    }
    throw InputError(text(edge, " has duplicates that add up to more than ", kMaxWeight),
                     InputError::Code::weights);
  }
};

/// The name of an edge for refuse(), where the graph came from arrays.
inline std::string edge_between(Index u, Index v) {
  return text("the edge between ", u, " and ", v);
}

}  // namespace goku
