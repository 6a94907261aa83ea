#pragma once

#include <string>
#include <string_view>

namespace goku::page {

/// A user's text, as the content of an HTML element.
inline std::string escape(std::string_view text) {
  std::string out;
  for (const char letter : text) {
    if (letter == '<') {
      out += "&lt;";
    } else if (letter == '>') {
      out += "&gt;";
    } else if (letter == '&') {
      out += "&amp;";
    } else {
      out += letter;
    }
  }
  return out;
}

}  // namespace goku::page
