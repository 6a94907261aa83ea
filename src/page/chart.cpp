#include "page/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace goku::page {
namespace {

constexpr double kLeft = 62;
constexpr double kRight = 445;
constexpr double kTop = 12;
constexpr double kBottom = 232;
constexpr const char* kNothing = "<p>There is nothing to plot.</p>";

struct Point {
  double x;
  double y;
};

using Lines = std::array<std::vector<Point>, 2>;

struct Axis {
  double low;
  double high;
  bool logarithmic;
  std::string title;

  [[nodiscard]] double share(double value) const {
    if (!logarithmic) return (value - low) / (high - low);
    return (std::log(value) - std::log(low)) / (std::log(high) - std::log(low));
  }

  /// A few round numbers for the axis's marks. Linear axes count things, so their marks are whole
  /// numbers.
  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    if (!logarithmic) {
      const double step = round_step(high);
      for (int i = 0; i * step <= high; ++i) values.push_back(i * step);
      return values;
    }
    const int first = static_cast<int>(std::floor(std::log10(low)));
    const int last = static_cast<int>(std::floor(std::log10(high)));
    for (int power = first; power <= last; power += 1 + (last - first) / 7) {
      for (const double lead : {1, 2, 5}) {
        const double value = lead * std::pow(10, power);
        if (value >= low && value <= high && (lead == 1 || high < 300 * low))
          values.push_back(value);
      }
    }
    return values;
  }
};

/// An axis that spans the positive values, and at least a factor of 4. If no value is positive, the
/// axis is empty, with low > high.
Axis logarithmic_axis(const Samples& values, const std::string& title) {
  double low = std::numeric_limits<double>::infinity();
  double high = 0;
  for (const auto& side : values) {
    for (const double value : side) {
      if (value > 0) low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  const double margin = high > 4 * low ? 1.1 : 2;
  return {low / margin, high * margin, true, title};
}

std::string plot(const Axis& across, const Axis& up, const Lines& lines) {
  const auto x = [&](double value) { return kLeft + (kRight - kLeft) * across.share(value); };
  const auto y = [&](double value) { return kBottom - (kBottom - kTop) * up.share(value); };
  std::string svg =
      fmt::format(R"(<svg viewBox="0 0 470 275" role="img" aria-label="{} against {}">)", up.title,
                  across.title);
  for (const double tick : across.ticks()) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}" class="middle">{4:.7g}</text>)",
        x(tick), kTop, kBottom, kBottom + 16, tick);
  }
  for (const double tick : up.ticks()) {
    svg += fmt::format(
        R"(<path class="grid" d="M{1} {0:.1f}H{2}"/><text x="{3}" y="{0:.1f}" dy="4" class="end">{4:.6g}</text>)",
        y(tick), kLeft, kRight, kLeft - 5, tick);
  }
  svg += fmt::format(
      R"svg(<text x="{}" y="270" class="middle">{}</text><text transform="translate(11 {})rotate(-90)" class="middle">{}</text>)svg",
      (kLeft + kRight) / 2, across.title, (kTop + kBottom) / 2, up.title);
  for (const int side : {0, 1}) {
    if (lines[side].empty()) continue;
    svg += fmt::format(R"(<polyline class="{}" points=")", side == 0 ? "before" : "after");
    for (const Point point : lines[side])
      svg += fmt::format("{:.1f},{:.1f} ", x(point.x), y(point.y));
    svg += R"("/>)";
  }
  return svg + "</svg>";
}

}  // namespace

double round_step(double span) {
  const double unit = std::pow(10, std::floor(std::log10(std::max(span / 5, 1.0))));
  return unit * (span <= 5 * unit ? 1 : span <= 10 * unit ? 2 : span <= 25 * unit ? 5 : 10);
}

std::string rank_chart(const Samples& sorted, std::array<std::int64_t, 2> skipped,
                       const std::string& quantity) {
  constexpr std::int64_t kPoints = 400;
  Samples shown;
  Lines lines;
  for (const int side : {0, 1}) {
    const std::int64_t count = std::ssize(sorted[side]) - skipped[side];
    for (std::int64_t i = 0; i < std::min(count, kPoints); ++i) {
      const std::int64_t rank =
          skipped[side] + (count > kPoints ? i * (count - 1) / (kPoints - 1) : i);
      if (sorted[side][rank] <= 0) continue;
      lines[side].push_back({static_cast<double>(rank + 1), sorted[side][rank]});
      shown[side].push_back(sorted[side][rank]);
    }
    // A polyline needs two points, so a single point is repeated.
    if (lines[side].size() == 1) lines[side].push_back(lines[side][0]);
  }
  const Axis up = logarithmic_axis(shown, quantity);
  if (up.low > up.high) return kNothing;
  return plot({0, static_cast<double>(sorted[0].size()), false, "rank"}, up, lines);
}

std::string histogram(const Samples& values, const std::string& quantity,
                      const std::string& items) {
  constexpr int kBins = 30;
  const Axis across = logarithmic_axis(values, quantity);
  if (across.low > across.high) return kNothing;
  const auto edge = [&](int bin) {
    return across.low * std::pow(across.high / across.low, bin * 1.0 / kBins);
  };
  Lines lines;
  double most = 1;
  for (const int side : {0, 1}) {
    if (values[side].empty()) continue;
    std::array<double, kBins> counts{};
    for (const double value : values[side]) {
      if (value > 0) ++counts[static_cast<int>(across.share(value) * kBins)];
    }
    lines[side].push_back({across.low, 0});
    for (int bin = 0; bin < kBins; ++bin) {
      lines[side].insert(lines[side].end(),
                         {{edge(bin), counts[bin]}, {edge(bin + 1), counts[bin]}});
      most = std::max(most, counts[bin]);
    }
    lines[side].push_back({across.high, 0});
  }
  return plot(across, {0, 1.05 * most, false, items}, lines);
}

}  // namespace goku::page
