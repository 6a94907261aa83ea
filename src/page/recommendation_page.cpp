#include <fmt/format.h>

#include "page/chart.hpp"
#include "page/document.hpp"
#include "page/escape.hpp"
#include "page/pages.hpp"

namespace goku::page {

std::string candidate_text(const Trial& trial) {
  std::string out = trial.name;
  // The virtual node's only option says how the library builds it, which is of no use to a reader.
  if (trial.name == "virtual-node") return out;
  for (const auto& [option, value] : trial.options) out += fmt::format(", {} {:g}", option, value);
  return out;
}

std::string gain_text(const Trial& trial) {
  return gain_text(Gain{trial.name, trial.gain, trial.low, trial.high});
}

std::string render(const std::string& title, const Recommendation& found) {
  std::vector<Gain> gains;
  gains.reserve(found.gains.size());
  for (const Trial& own : found.gains) gains.push_back({own.name, own.gain, own.low, own.high});
  std::string rows;
  for (const Trial& own : found.trials) {
    rows += fmt::format("<tr><th>{}<td>{}<td>{:.1f}<td>{}", escape(candidate_text(own)),
                        name(own.network), own.score, own.name == "none" ? "" : gain_text(own));
  }
  std::string skipped = found.skipped.empty() ? "" : "<h2>Not tried</h2>";
  for (const std::string& reason : found.skipped) skipped += "<p>" + escape(reason) + "</p>";
  return document(
      title, fmt::format(R"(<p class="advice">{}</p><h2>Gains with the {} network</h2>{}
<p>No network was trained. Each score is that of a ridge regression on features that were propagated
over the candidate's graph, with each of the {} labelled nodes left out in turn. The intervals hold
together with a confidence of 95%.</p>
<h2>Every trial</h2><table><tr><th>Candidate<th>Network<th>{}, in percent<th>Gain{}</table>{})",
                         escape(found.advice), name(found.network), gain_chart(gains, found.best),
                         found.labelled, found.metric == "r2" ? "R²" : "Accuracy", rows, skipped));
}

}  // namespace goku::page
