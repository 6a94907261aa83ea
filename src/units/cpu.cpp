#include "cpu/arrays.cpp"
#include "cpu/backend.cpp"
#include "cpu/grouping.cpp"
#include "cpu/sort.cpp"
