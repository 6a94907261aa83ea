#pragma once

// The options of every call but rewire, described once.

#include "core/options.hpp"
#include "goku/goku.hpp"

namespace goku {

OptionList options_of(SolveOptions& options);
OptionList options_of(FiedlerOptions& options);
OptionList options_of(LaplacianEncodingOptions& options);
OptionList options_of(RandomWalkOptions& options);
OptionList options_of(ResistanceOptions& options);
OptionList options_of(DiagnoseOptions& o);
OptionList options_of(RecommendOptions& options);
OptionList options_of(CurvatureOptions& options);
OptionList options_of(SparsifyOptions& options);
OptionList options_of(LikelihoodOptions& options);

}  // namespace goku
