#include "cli/run_goku.hpp"

int main(int argc, char** argv) { return goku::cli::run_goku(argc, argv); }
