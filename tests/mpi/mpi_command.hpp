#pragma once

#include "tests/cli/command_test.hpp"

namespace goku::cli {

inline constexpr const char* kProgram = " '" GOKU_COMMAND "-mpi' ";

/// Runs goku-mpi in a folder of its own.
class RanksCommandTest : public CommandTest {
 protected:
  Outcome mpirun(const std::string& rest) {
    Outcome outcome = shell("timeout 100 " GOKU_MPIRUN " " + rest);
    EXPECT_NE(outcome.status, 124) << "it hung: " << rest;
    return outcome;
  }

  Outcome on_ranks(int ranks, const std::string& arguments) {
    return mpirun("-q -n " + std::to_string(ranks) + kProgram + arguments);
  }

  void expect_one_error(const Outcome& outcome, int status, const std::string& message) {
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, testing::HasSubstr(message));
    EXPECT_EQ(outcome.err.find("goku: error"), outcome.err.rfind("goku: error")) << outcome.err;
    EXPECT_EQ(outcome.out, "");
  }
};

}  // namespace goku::cli
