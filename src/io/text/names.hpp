#pragma once

// Words in a file that stand for a node or a class.

#include <string>
#include <string_view>

namespace goku::io {

/// Whether `field` is what pandas, R, a spreadsheet or a database writes for a missing value.
bool is_missing(std::string_view field);

/// `name` in Unicode's normal form C, in which an accent has one spelling. It must be UTF-8.
std::string normalized(std::string_view name);

/// The form by which two class labels are compared: normal form C, with a plain space for each
/// no-break space, and no blanks at either end.
std::string label_key(std::string_view label);

/// Puts an apostrophe before a name that a spreadsheet would run as a formula. A name that already
/// starts with apostrophes before such a formula gets one more, so that `unguarded` restores every
/// name.
std::string guarded(std::string_view name);
std::string_view unguarded(std::string_view field);

}  // namespace goku::io
