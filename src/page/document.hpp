#pragma once

// What all pages share. A page has no script, and no link to anything else.

#include <string>

namespace goku::page {

/// A whole file. `title` may be any text, and `body` is HTML.
std::string document(const std::string& title, const std::string& body);

/// `body` with its own styles, for embedding in another page, such as a notebook.
std::string fragment(const std::string& body);

/// An entry of a legend: a short line in the style `kind`, followed by that name.
std::string key(const char* kind);

/// One of the large figures at the top of a page.
std::string headline(const std::string& name, const std::string& figure,
                     const std::string& meaning);

}  // namespace goku::page
