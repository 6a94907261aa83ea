#include "cli/program.hpp"

int main(int argc, char** argv) {
  using namespace goku::cli;
  return run_program(
      {.name = "goku",
       .example = rewire_command().example,
       .commands = {info_command(), diagnose_command(), recommend_command(), rewire_command(),
                    sparsify_command(), compare_command(), likelihood_command(), fiedler_command(),
                    resistance_command(), curvature_command(), solve_command(), check_command()},
       .groups = {generate_commands()}},
      argc, argv);
}
