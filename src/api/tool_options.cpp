#include "api/tool_options.hpp"

namespace goku {

std::string_view name(CurvatureKind kind) {
  if (kind == CurvatureKind::forman) return "forman";
  return kind == CurvatureKind::ollivier ? "ollivier" : "forman-code";
}

bool runs_on(CurvatureKind kind, Device device) {
  return device != Device::reference && (device != Device::cuda || kind != CurvatureKind::ollivier);
}

std::string_view name(Sampling sampling) { return sampling == Sampling::uss ? "uss" : "iss"; }

std::string_view name(Network network) {
  if (network == Network::both) return "both";
  return network == Network::gcn ? "gcn" : "relational";
}

// The least tolerance is 1e-14, since fp64 reaches no smaller residual on an ordinary graph.
OptionList options_of(SolveOptions& o) {
  return {{"tolerance", &o.tolerance, "the largest relative residual of a column", {1e-14, 0.1}},
          {"max_iterations",
           &o.max_iterations,
           "stop after this many steps, with a warning",
           {1, 1e6}}};
}

OptionList options_of(FiedlerOptions& o) {
  return {{"count", &o.count, "how many pairs to find, after every component's zero", {1, 1024}},
          {"normalized", &o.normalized, "use the normalized Laplacian"},
          {"tolerance", &o.tolerance, "the relative error of each eigenvalue", {1e-10, 0.1}},
          seed_info(o.seed),
          {"mass", NodeArray{&o.mass, 1}, "a positive mass for each node"},
          {"zeros", &o.zeros, "begin with each component's null vector, as part of the count"}};
}

OptionList options_of(LaplacianEncodingOptions& o) {
  return {{"count", &o.count, "how many eigenvectors each component gets", {1, 1024}},
          {"normalized", &o.normalized, "use the normalized Laplacian"},
          {"null_vector", &o.null_vector, "begin with the null vector, as part of the count"},
          {"eigenvalues", &o.eigenvalues, "give each node its component's eigenvalues"}};
}

OptionList options_of(RandomWalkOptions& o) {
  return {{"walk_length", &o.walk_length, "the most steps of a walk", {1, 1024}},
          {"error", &o.error, "the RMS relative error that estimates may have", {0, 0.5}},
          seed_info(o.seed),
          {"both_directions", &o.both_directions, "refuse arcs that are not symmetric"}};
}

OptionList options_of(ResistanceOptions& o) {
  return {
      {"error", &o.error, "the RMS relative error; pairs are exact unless it is given", {0, 0.5}},
      seed_info(o.seed)};
}

OptionList options_of(CurvatureOptions& o) {
  using enum CurvatureKind;
  return {{"kind", Choice(o.kind, {forman, forman_code, ollivier}),
           "the curvature: forman, ollivier, or forman-code, as SDRF's authors compute it"},
          {"idleness", &o.idleness, "for ollivier, the mass that stays on an edge's ends", {0, 1}}};
}

OptionList options_of(DiagnoseOptions& o) {
  return {{"layers", &o.layers, "how many hops a network sees", {1, 64}}, seed_info(o.seed)};
}

OptionList options_of(RecommendOptions& o) {
  return {
      {"network", Choice(o.network, {Network::both, Network::gcn, Network::relational}),
       "the network: gcn, relational if it reads edge types, or both"},
      {"layers", &o.layers, "the network's depth (default 2 for gcn, 4 for relational)", {1, 64}},
      seed_info(o.seed)};
}

OptionList options_of(SparsifyOptions& o) {
  return {{"epsilon",
           &o.epsilon,
           "keep the Laplacian's quadratic form within 1 +/- epsilon",
           {.least = 0, .most = 1, .excludes_least = true, .excludes_most = true}},
          {"edges", &o.edges, "keep this many edges, but at least a spanning forest", {0}},
          {"sampling", Choice(o.sampling, {Sampling::iss, Sampling::uss}),
           "how to sample: iss, by resistance and features, or uss, by the Fiedler vector"},
          seed_info(o.seed)};
}

OptionList options_of(LikelihoodOptions& o) {
  return {{"samples",
           &o.samples,
           "edges sampled with replacement (default enough to expect the shared edges)",
           {1, 1e100}},
          seed_info(o.seed)};
}

}  // namespace goku
