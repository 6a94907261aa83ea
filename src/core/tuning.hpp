#pragma once

// Every size at which goku changes from one algorithm to another, with the reason for its value.
// These thresholds decide how long a call takes, and never whether its result keeps its promises.
// The CPU's values were timed on the graphs of ./dev bench. The GPU's values are estimates from
// counts of launches, and have not been timed.

#include "core/types.hpp"

namespace goku {

/// The thresholds that differ between the CPU and a GPU. A launch on a GPU costs as much as a pass
/// over a million items, so a GPU prefers larger dense problems and fewer reads.
struct Tuning {
  /// Multigrid ends in a dense inverse once a level has at most this many nodes.
  Index coarsest_nodes;
  /// A component of at most this many nodes gets its eigenpairs from a dense matrix, unless
  /// bisection has found them.
  Index dense_eigen_nodes;
  /// Dense eigenproblems whose sizes are within this ratio are padded to one size, and form a
  /// batch. A GPU waits once for each batch, and has at most 11 of them up to 512 nodes.
  double dense_padding;
  /// A graph of a batch with at most this many nodes is rewired or measured densely, by one team.
  Index dense_batch_nodes;
  /// The fixed cost of a visit to a multigrid level, counted in passes over one arc.
  Index level_overhead;
  /// The host reads whether conjugate gradients have converged after this many Jacobi steps, or
  /// after this many multigrid cycles.
  int jacobi_steps_per_read;
  int cycles_per_read;
  /// How many steps pass between such reads in the bounded solves of a rough verification, which
  /// take few steps in all.
  int bounded_steps_per_read;
  /// Below this many edges, a round of elimination sorts all the edges again. That is more work
  /// than merging in the new edges, but takes a third of the launches.
  Index resorted_edges;
};

inline constexpr Tuning kCpuTuning{.coarsest_nodes = 64,
                                   .dense_eigen_nodes = 64,
                                   .dense_padding = 1,
                                   .dense_batch_nodes = 256,
                                   .level_overhead = 0,
                                   .jacobi_steps_per_read = 1,
                                   .cycles_per_read = 1,
                                   .bounded_steps_per_read = 1,
                                   .resorted_edges = 0};

/// A GPU's cache holds the inverse of 1,024 nodes, and should find it in about a millisecond.
/// Iterating instead would cost a thousand launches for each small graph or component.
inline constexpr Tuning kGpuTuning{.coarsest_nodes = 1024,
                                   .dense_eigen_nodes = 512,
                                   .dense_padding = 1.6,
                                   .dense_batch_nodes = 1024,
                                   .level_overhead = 1'000'000,
                                   .jacobi_steps_per_read = 8,
                                   .cycles_per_read = 2,
                                   .bounded_steps_per_read = 4,
                                   .resorted_edges = 1'000'000};

// When a sparse factor is quicker than iterating. Only the CPU has one.

/// The most that a factor may cost.
struct FactorBudget {
  /// A bound on s³/n, where s is the widest level of a breadth-first search. The search takes a
  /// twentieth of an ordering's time, and refuses most graphs that fill in. The ratio is 700 to
  /// 10,000 on roads and surfaces, 50,000 on Cora, and over 150,000 on large solids and social
  /// graphs.
  double cubes_per_node;
  /// A bound on the flops for each edge, as the ordering counts them. 20,000 flops take about a
  /// microsecond.
  double flops_per_edge;
};

/// Each budget is about where multigrid and the factor take equally long, for the number of solves
/// in its name. The first budget is for a graph that has just been given random edges, which fill a
/// factor more than the breadth-first search predicts.
inline constexpr FactorBudget kFactorForFewSolves{500, 8'000};
inline constexpr FactorBudget kFactorForDozensOfSolves{70'000, 15'000};
inline constexpr FactorBudget kFactorForHundredsOfSolves{1'500'000, 100'000};
/// The budget for `count` eigenpairs. Lanczos needs one factorisation, and the proof of its result
/// another, whatever the number of pairs. LOBPCG's cost grows with the number of pairs, and so the
/// budget grows too.
constexpr FactorBudget factor_for_eigenpairs(Index count) {
  const double effort = smaller(larger(1.0, double(count) / 6), 7.0);
  return {(3 * effort - 2) * kFactorForDozensOfSolves.cubes_per_node,
          effort * kFactorForDozensOfSolves.flops_per_edge};
}
/// The four probes of a rough rewiring repay a factor only where it has next to no fill, as on many
/// small components or on a thin strip. A sparse graph keeps the budget for dozens of solves, since
/// its factor also gives resistances that no local estimate can.
inline constexpr FactorBudget kFactorForProbes{100, 2'000};
/// A sketch of resistances to this relative error takes dozens of solves. Its cost grows as the
/// inverse square of the error, and so does the budget of a factor that would replace it.
inline constexpr double kErrorOfDozensOfSolves = 0.05;
/// The solves for one pair's resistance cost about as much as this many flops an edge.
inline constexpr double kFlopsOfAPair = 1000;
/// Past this many flops an edge, and the allowance, inverting a factor for the exact total
/// resistance takes longer than the probes that a verification needs.
inline constexpr double kInversionFlopsPerEdge = 2000;
inline constexpr double kInversionFlopsAllowance = 1e8;
/// The endpoints of random new edges form one dense block in a factor, so a rewired graph is
/// factored only if it has at most this many new edges.
inline constexpr Index kMostFactoredNewEdges = 200;

// When Jacobi's preconditioner is enough, and how far multigrid goes where it is not.

/// With the spectrum of D⁻¹L above a gap, conjugate gradients need up to ½·√(2/gap)·ln(2/tolerance)
/// steps: 60 at a gap of 0.05 and a tolerance of 1e-8. A rough solve needs a quarter of that
/// logarithm, so it can bear a smaller gap.
inline constexpr double kJacobiGapOfPreciseSolves = 0.05;
inline constexpr double kJacobiGapOfRoughSolves = 0.01;
/// Coarsening stops when the levels together hold this many times the first level's edges. The
/// second value applies where memory is short.
inline constexpr Index kMostEdgeGrowth = 5;
inline constexpr Index kLeanEdgeGrowth = 2;

/// LOBPCG leaves Chebyshev steps for multigrid after this many iterations, or once its block's
/// eigenvalues are below this share of the degrees where their vectors live.
inline constexpr int kMostChebyshevIterations = 60;
inline constexpr double kLeastChebyshevGap = 2e-3;
/// In a smaller graph LOBPCG's basis may nearly fill the space, which fp32 could not resolve.
inline constexpr Index kLeastFp32EigenNodes = 500;

/// A solver that is given new weights keeps its aggregates, or its test for Jacobi, up to this
/// drift. The drift is the largest ratio of an edge's new weight to its weight at that choice, over
/// the least such ratio. A drift of κ can cost √κ times the steps, and random changes of this size
/// cost a solve about as much time as a fresh set-up takes.
inline constexpr double kMostWeightDrift = 20;

/// Where Lanczos fails, bisection takes about 25 factorisations for each eigenvalue. It is tried
/// before LOBPCG if a factorisation for each costs at most this for each edge, plus the allowance.
inline constexpr double kSlicingFlopsPerEdge = 20'000;
inline constexpr double kSlicingFlopsAllowance = 1e8;

// When a small component gets its eigenpairs by bisection, with a lane for each eigenvalue.

/// A dense matrix is quicker below the first size. Above the second, the lanes' factors no longer
/// fit in a core's cache. Each step compares every lane with every other, which limits the pairs.
inline constexpr Index kLeastBisectedNodes = 5;
inline constexpr Index kMostBisectedNodes = 512;
inline constexpr Index kMostBisectedPairs = 63;
/// Bisection factors some twenty times, so it suits only a factor with little fill. A component
/// may have this many independent cycles for each node. Its factor may have two entries and two
/// updates for each node, which is enough for a ring, and so many more for each cycle.
inline constexpr double kMostBisectedCyclesPerNode = 1.5;
inline constexpr int kBisectedEntriesPerCycle = 4;
inline constexpr int kBisectedUpdatesPerCycle = 32;
/// Inverse iteration takes over once each eigenvalue's bracket is this many times narrower than its
/// distance from the others. Three solves then usually reach the limit of rounding.
inline constexpr double kBracketIsolation = 32;

// When rewiring takes its rough steps, and how it then solves.

/// Above this many edges the rough steps match the precise ones in quality. A smaller graph has too
/// few edges to average out their noise, and takes only tens of milliseconds anyway.
inline constexpr Index kMostPreciseEdges = 50'000;
/// Past this spread of the weights, rewiring keeps to the precise steps. At 1e5, the rough ones
/// left a social graph 13% more total resistance.
inline constexpr double kMaxRoughSpread = 1e3;
/// A graph is sparse below this many edges a node, as roads and power grids are. Many of its nodes
/// can be eliminated, and its edges' resistances depend on cycles that no local estimate sees.
inline constexpr double kSparseEdgesPerNode = 1.7;
/// Below this β so many edges go that the errors of local resistances cost about 2% in total
/// resistance.
inline constexpr double kLeastLocalBeta = 0.9;
/// A graph's thinness is its total resistance over what its degrees alone would give: 1 to 2 on
/// social graphs, 2 to 6 on meshes, about 20 on roads and molecules, and hundreds on rings. Local
/// resistances miss which edges hold a thin graph together, and cost the graph up to 30% in total
/// resistance. When they are averaged with a factor's exact resistances, they are good enough up to
/// the second value.
inline constexpr double kMostThinness = 10;
inline constexpr double kMostThinnessWithAFactor = 100;
/// Bounded Jacobi steps are tried in place of multigrid where a breadth-first search reaches
/// nine in ten nodes within this many hops: first for any graph, and then for a graph with random
/// new edges, which conjugate gradients cross quickly even where the search is slow.
inline constexpr int kSmallWorldHops = 8;
inline constexpr int kRewiredWorldHops = 64;
/// A graph counts as having random new edges if they are at least one in this many. With fewer,
/// rewiring keeps to the precise steps, since their small gain is lost in the rough steps' noise.
inline constexpr Index kEdgesPerRandomEdge = 100;
/// This many Jacobi steps cost about as much as setting up multigrid and solving with it.
inline constexpr int kMostBoundedSteps = 80;
/// Above this many edges the first probes nearly always settle a verification, so the input's
/// solver is freed before the draws. Reusing its memory is quicker than touching fresh pages.
inline constexpr Index kMostKeptSolverEdges = 2'000'000;
/// The candidates that the rough steps draw for each new edge.
inline constexpr Index kRoughCandidatesPerEdge = 4;

/// A panel of up to this many bytes stays in cache, so fetching its rows ahead only costs.
inline constexpr Index kCachedPanelBytes = 16 << 20;

// When the weights allow a quicker arithmetic. A spread is the largest weight over the least.

/// fp32 holds weights between these, with their squares and their sums.
inline constexpr double kLeastFp32Weight = 1e-8;
inline constexpr double kMostFp32Weight = 1e8;
/// Past this spread, a graph with weak cuts has solutions whose differences fp32 would lose.
inline constexpr double kMaxFp32Spread = 1e4;
/// Past this spread, a dense factorisation loses too many digits to be called exact.
inline constexpr double kMaxDenseSpread = 1e7;
/// Past this spread, differences of a dense inverse's entries are not good to 1e-9.
inline constexpr double kMaxPreciseSpread = 1e4;

// When an exact or dense answer is quicker than an estimate.

/// A solve to 1e-9 costs about as much as this many rough ones, such as the columns of a sketch.
inline constexpr double kRoughSolvesPerExactSolve = 4;
/// A panel of 16 columns costs about as much as this many single columns.
inline constexpr Index kColumnsPerPanel = 3;
/// Fewer pairs than this have their resistances solved one at a time, and not in a panel.
inline constexpr Index kLeastPairsInAPanel = 5;
/// Up to this many nodes, a dense inverse costs no more than a sketch of the resistances.
inline constexpr Index kDenseResistanceNodes = 96;
/// A dense inverse of this many nodes takes some milliseconds, and gives an exact total resistance.
inline constexpr Index kMaxExactNodes = 256;
/// A table with an entry for each pair of this many nodes takes half a gigabyte.
inline constexpr Index kMaxTableNodes = 8192;
/// Up to this many nodes, a dense eigenproblem gives rewiring its guide sooner than solves do.
inline constexpr Index kDenseGuideNodes = 24;
/// A component gets its eigenpairs from a dense matrix if it has at most this many nodes for each
/// pair that is wanted, up to the second value in all.
inline constexpr Index kDenseNodesPerPair = 6;
inline constexpr Index kMaxDenseEigenNodes = 2048;
/// A component's whole spectrum is computed densely up to this many nodes, which takes seconds.
/// Where a quick answer is wanted the second value applies, which takes a tenth of a second.
inline constexpr Index kMaxExactSpectrum = 3000;
inline constexpr Index kMaxQuickSpectrum = 500;
/// GTR scores every pair up to this many nodes, unless it is told otherwise. Its sketch becomes
/// the quicker at about that size.
constexpr Index usually_exact_gtr(Index steps) { return steps < 16 ? 200 + 50 * steps : 1000; }

// When random walks are followed exactly. A visit is one step along one arc, or at one node, for a
// panel of 16 walks. It takes a few nanoseconds.

/// The first workspace for a block's walks is large enough for any molecule. Each later workspace
/// is kBallGrowth times as large, so that the searches that did not fit cost a fraction of the
/// search that does.
inline constexpr Index kFirstBallNodes = 512;
inline constexpr Index kFirstBallArcs = 2560;
inline constexpr Index kBallGrowth = 4;
/// Exact walks count as quadratic past this many visits for each arc and node, plus the allowance.
/// Walks of twenty steps stay below the limit on roads and meshes, and on any graph of 8,000 nodes.
inline constexpr double kMostWalkVisitsPerArc = 5000;
inline constexpr double kWalkVisitsAllowance = 4e9;

// Which candidates a recommendation leaves out, unless they are asked for.

/// SDRF, FoSR, BORF and GTR change a few dozen edges, which is about a thousandth of this many. On
/// a larger graph, that is too few to repay the time of their rewirings and trials.
inline constexpr Index kMostEdgesForLocalTrials = 50'000;
/// A candidate may have this many edges for each of the input's nodes and edges. Around hubs, LASER
/// gives far more, and a trial's time goes with its edges.
inline constexpr Index kMostTrialGrowth = 10;

// Among several problems, a problem of at least this size gets all of the CPU's threads. A smaller
// problem gets a single thread.

inline constexpr Index kThreadedComponentNodes = 50'000;
inline constexpr Index kThreadedMemberEdges = 200'000;

}  // namespace goku
