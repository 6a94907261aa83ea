#include "page/document.hpp"

#include <fmt/format.h>

#include "page/escape.hpp"

namespace goku::page {
namespace {

constexpr const char* kPageStyle = R"(
body{font:15px/1.45 system-ui,sans-serif;color:#1c2430;background:#fff;max-width:62rem;margin:2rem auto;padding:0 1rem}
h1{font-size:1.5rem;overflow-wrap:anywhere}h2{font-size:1.05rem;margin:1.6rem 0 .3rem}
.row{display:grid;gap:0 1.5rem;grid-template-columns:repeat(auto-fit,minmax(min(100%,24rem),1fr))}
.headlines{gap:1rem;margin-bottom:.6rem;grid-template-columns:repeat(auto-fit,minmax(14rem,1fr))}
.headlines section{border:1px solid #d5dae1;border-radius:6px;padding:.8rem 1rem}.headlines h2{margin:0}
.headlines b{font-size:1.9rem}table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}
td,th{text-align:right;padding:.3rem .5rem;border-bottom:1px solid #e4e8ed}th:first-child{text-align:left;font-weight:400}
.goku .advice{font-size:1.1rem;color:#1c2430;margin:0 0 1rem}
)";

constexpr const char* kFigureStyle = R"(
.goku{background:#fff}.goku p{margin:.2rem 0;color:#505a68}
.goku svg{fill:none;overflow:visible;max-width:32rem}.goku text{font-size:11px;fill:#505a68}
.goku .middle{text-anchor:middle}.goku .end{text-anchor:end}
.goku .grid{stroke:#e4e8ed}.goku polyline{stroke-linejoin:round;stroke-linecap:round}
.goku .before{stroke:#a9b2bf;stroke-width:4}.goku .after{stroke:#0b63ce;stroke-width:1.8}
.goku .added{stroke:#0b63ce;stroke-width:1.2;opacity:.55}.goku .kept{stroke:#bcc3cd}
.goku .removed{stroke:#d9480f;stroke-width:1.6;stroke-dasharray:5 3}
.goku .cut{stroke:#b5179e;stroke-width:4;opacity:.85}.goku circle{fill:#1c2430}.goku .side{fill:#b5179e}
.goku .key{width:26px;height:10px;margin:0 .3em 0 .8em}
.goku .graph{display:block;max-width:52rem;margin:auto}.goku .graph text{font-size:13px;fill:#1c2430}
)";

}  // namespace

std::string fragment(const std::string& body) {
  return fmt::format(R"(<style>{}</style><div class="goku">{}</div>)", kFigureStyle, body);
}

std::string document(const std::string& title, const std::string& body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{0}</title><style>{1}{2}</style>
<body class="goku"><h1>{0}</h1>
{3}
</html>
)",
                     escape(title), kPageStyle, kFigureStyle, body);
}

std::string key(const char* kind) {
  return fmt::format(R"(<svg class="key"><path class="{0}" d="M0 5H26"/></svg>{0})", kind);
}

std::string headline(const std::string& name, const std::string& figure,
                     const std::string& meaning) {
  return fmt::format("<section><h2>{}</h2><b>{}</b><p>{}</p></section>", name, figure, meaning);
}

}  // namespace goku::page
