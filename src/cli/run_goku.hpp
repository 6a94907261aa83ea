#pragma once

#include "cli/program.hpp"

namespace goku::cli {

/// Runs the command `goku`, for the program of that name and for the Python package.
inline int run_goku(int argc, char** argv) {
  return run_program(
      {.name = "goku",
       .example = rewire_command().example,
       .commands = {info_command(), diagnose_command(), recommend_command(), rewire_command(),
                    sparsify_command(), compare_command(), likelihood_command(), fiedler_command(),
                    resistance_command(), curvature_command(), solve_command(), check_command()},
       .groups = {generate_commands()}},
      argc, argv);
}

}  // namespace goku::cli
