#!/usr/bin/env bash
# races.sh BUILD: runs a ThreadSanitizer build's tests, then its command on graphs that are large
# enough for every loop and reader to take threads. Call it through ./dev soak.
set -euo pipefail

build=$(realpath "$1")
export OMP_WAIT_POLICY=passive OMP_TOOL_LIBRARIES=/usr/lib/llvm-22/lib/libarcher.so
export TSAN_OPTIONS="ignore_noninstrumented_modules=1 halt_on_error=1"
"$build/tests/cpu_test" --variant=baseline --gtest_brief=1
"$build/tests/host_test" --gtest_filter='SeparateContexts.*:Arena.*' --gtest_brief=1

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
goku() {
  echo "goku $*"
  "$build/goku" "$@" --threads 3 >/dev/null
}
"$build/goku" generate blocks --nodes 17000 --edges 300000 -o large.txt --features x.npy >/dev/null
"$build/goku" generate geometric --nodes 20000 --degree 20 -o mesh.mtx >/dev/null
"$build/goku" generate rmat --scale 12 -o hubs.mtx >/dev/null
goku rewire large.txt --features x.npy --method goku-features -o out.txt
goku rewire large.txt --features x.npy --method delaunay -o out.txt
for method in goku-paper sdrf fosr; do goku rewire large.txt --method $method --no-verify -o out.txt; done
goku rewire mesh.mtx --guide resistance -o out.mtx
goku rewire mesh.mtx --method gtr --steps 2 --no-verify -o out.mtx
goku rewire hubs.mtx --method borf --no-verify -o out.mtx
goku rewire hubs.mtx --method laser --density 0.01 --no-verify -o out.mtx
goku fiedler mesh.mtx --count 3
goku sparsify mesh.mtx --epsilon 0.9 -o out.mtx
goku curvature large.txt -o out.txt

# Rings of 12 nodes, which take the dense path, and then of 300, which do not.
mkdir rings
awk 'BEGIN { for (g = 1; g <= 3020; g++) { size = g <= 3000 ? 12 : 300
  for (u = 0; u < size; u++) {
    print g >"rings/R_graph_indicator.txt"
    print n + u + 1 ", " n + (u + 1) % size + 1 >"rings/R_A.txt" }
  n += size } }'
goku rewire rings -o rewired
