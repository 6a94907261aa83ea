#pragma once

// Whole HTML files. Titles and names may be any text.

#include <string>

#include "goku/compare.hpp"
#include "goku/diagnose.hpp"
#include "goku/recommend.hpp"
#include "goku/resistance.hpp"
#include "page/drawing.hpp"

namespace goku::page {

struct Change {
  std::string title;
  Comparison comparison;
  Resistances before;
  Resistances after;
  Diagnosis diagnosis_before;
  Diagnosis diagnosis_after;
  Names name;
};

std::string render(const Change& change);

std::string render(const std::string& title, const GraphView& graph, const Diagnosis& found,
                   std::int64_t layers, const Names& name);

/// Nodes and graphs count from 1, as in a data set's files.
std::string render(const std::string& title, const BatchView& batch, const BatchDiagnosis& found,
                   std::int64_t layers);

std::string render(const std::string& title, const Recommendation& found);

/// Up to ten of the graphs that have a cut, in increasing order of conductance.
std::vector<std::int32_t> worst_graphs(const BatchDiagnosis& diagnosis);

// The words that a page and the terminal share.
/// With its standard error, if it is an estimate.
std::string total_text(const TotalResistance& total);
std::string hops_text(std::int64_t hops);
std::string diameter_text(const Diagnosis& found);
std::string share_text(const Diagnosis& found);
std::string conductance_text(const Diagnosis& found);
/// As in "hierarchy, ratio 8".
std::string candidate_text(const Trial& trial);
std::string gain_text(const Trial& trial);

}  // namespace goku::page
