#pragma once

// The build reads the version from here. They are macros, so that #if can test them.
#define GOKU_VERSION_MAJOR 0
#define GOKU_VERSION_MINOR 2
#define GOKU_VERSION_PATCH 0

#define GOKU_DETAIL_TEXT(major, minor, patch) #major "." #minor "." #patch
#define GOKU_DETAIL_VERSION(...) GOKU_DETAIL_TEXT(__VA_ARGS__)
/// As text, such as "0.2.0".
#define GOKU_VERSION GOKU_DETAIL_VERSION(GOKU_VERSION_MAJOR, GOKU_VERSION_MINOR, GOKU_VERSION_PATCH)
