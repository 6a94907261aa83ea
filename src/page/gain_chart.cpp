#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "page/chart.hpp"
#include "page/escape.hpp"

namespace goku::page {

std::string gain_chart(const std::vector<Gain>& gains, const std::string& best) {
  constexpr double kStart = 110;
  constexpr double kEnd = 440;
  constexpr double kRow = 20;
  double low = -1;
  double high = 1;
  for (const Gain& gain : gains) {
    low = std::min(low, gain.low);
    high = std::max(high, gain.high);
  }
  const auto x = [&](double value) {
    return kStart + (kEnd - kStart) * (value - low) / (high - low);
  };
  const double bottom = kRow * double(gains.size());
  std::string svg = fmt::format(
      R"(<svg viewBox="0 0 470 {}" role="img" aria-label="Each candidate's gain, with its interval">)",
      bottom + 40);
  const double step = round_step(high - low);
  for (auto i = int(std::ceil(low / step)); i * step <= high; ++i) {
    svg += fmt::format(
        R"(<path class="{3}" d="M{0:.1f} 0V{1}"/><text x="{0:.1f}" y="{1}" dy="14" class="middle">{2:g}</text>)",
        x(i * step), bottom, i * step, i == 0 ? "kept" : "grid");
  }
  double y = kRow / 2;
  for (const Gain& gain : gains) {
    svg += fmt::format(
        R"(<g><title>{0}: {1}</title><text x="{2}" y="{3}" dy="4" class="end">{0}</text>)"
        R"(<path class="{4}" d="M{5:.1f} {3}H{6:.1f}"/><circle cx="{7:.1f}" cy="{3}" r="3"{8}/></g>)",
        escape(gain.name), gain_text(gain), kStart - 10, y, gain.name == best ? "cut" : "before",
        x(gain.low), x(gain.high), x(gain.value), gain.name == best ? R"( class="side")" : "");
    y += kRow;
  }
  return svg +
         fmt::format(R"(<text x="{}" y="{}" class="middle">points over no rewiring</text></svg>)",
                     (kStart + kEnd) / 2, bottom + 34);
}

std::string gain_text(const Gain& gain) {
  // Adding 0 turns the −0 of a rounded gain into 0.
  const auto rounded = [](double value) { return std::round(10 * value) / 10 + 0.0; };
  return fmt::format("{:+.1f} ({:+.1f} to {:+.1f})", rounded(gain.value), rounded(gain.low),
                     rounded(gain.high));
}

}  // namespace goku::page
