#!/usr/bin/env bash
# run.sh [tests] [sanitizer] [benchmarks] [python] [large] [cupy]: runs the bundle on a GPU host.
# The default is the first four parts, whose time limits add up to under 8 minutes. So do those of
# the last two: a rewiring of 100 million edges with the other methods, and the Fiedler pair against CuPy.
# Logs go to $OUT, or to results/.
set -uo pipefail

here=$(dirname "$(realpath "$0")")
out=${OUT:-$here/results}
mkdir -p "$out"
unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT
tar -xzf "$here/programs.tar.gz" -C "$unpacked"
export GOKU_DATA_DIR=$here/data NCCL_DEBUG=WARN
export PATH=$PATH:/usr/local/cuda/bin
export LD_LIBRARY_PATH=$unpacked/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# A host without the toolkit's cuSOLVER and cuSPARSE, or without NCCL, may have NVIDIA's Python wheels.
packages=$(python3 -c 'import sysconfig; print(sysconfig.get_path("purelib"))' 2>/dev/null)
if [[ $(ldconfig -p) != *"libcusolver.so.12 "* && ! -e /usr/local/cuda/lib64/libcusolver.so.12 ]]; then
  for folder in "$packages"/nvidia/*/lib; do LD_LIBRARY_PATH+=:$folder; done
fi
[[ $(ldconfig -p) == *"libnccl.so.2 "* ]] || LD_LIBRARY_PATH+=:$packages/nvidia/nccl/lib

failed=()

# stage NAME SECONDS COMMAND...
stage() {
  local name=$1 limit=$2 start=$SECONDS status=0
  shift 2
  timeout --kill-after=2 "$limit" "$@" >"$out/$name.log" 2>&1 || status=$?
  echo "== $name: status $status after $((SECONDS - start)) of $limit s"
  if ((status == 0)); then
    tail -n 3 "$out/$name.log"
  else
    tail -n 25 "$out/$name.log"
    failed+=("$name")
  fi
}

run_tests() {
  for product in fused cusparse; do
    stage "tests-$product" 70 "$unpacked/bin/gpu_test" --required --variant=$product --gtest_brief=1
  done
}

run_sanitizer() {
  local sanitize=(compute-sanitizer --error-exitcode 1) tests=("$unpacked/bin/gpu_test" --required)
  stage memcheck 70 "${sanitize[@]}" --tool memcheck "${tests[@]}" --gtest_brief=1 \
    --gtest_filter='Loops.*:Arrays.*:Agreement.WithTheCpu*:DeviceView.Gives*:Batch.DrawsWhat*:NeighbourSearch.Desc*'
  # Only the column sums and a batch's teams use shared memory, which is all that racecheck watches.
  stage racecheck 50 "${sanitize[@]}" --tool racecheck "${tests[@]}" --gtest_brief=1 \
    --gtest_filter='Loops.SumColumns:Loops.SumRowsOfEveryLength:Batch.DrawsWhat*'
}

# benchmark NAME SECONDS FILTER. A filter that matches nothing fails, as cuda's does with no GPU.
benchmark() {
  stage "$1" "$2" "$unpacked/bin/goku_bench" --benchmark_filter="$3" --benchmark_min_time=0.2 \
    --benchmark_out="$out/$1.json"
  awk '$3 == "ms" { print $1, $2, $3, ($1 ~ /^product/ ? $NF : "") }' "$out/$1.log"
}

run_benchmarks() {
  benchmark bench-cuda 100 '^[^m].*/cuda:fused/|^(product|rewire)/.*/cuda:cusparse/'
  benchmark bench-cpu 70 '^(product|rewire|fiedler)/.*/cpu:all/'
}

run_python() {
  python3 -m zipfile -e "$here"/python/*.whl "$unpacked/python"
  stage python 45 env GOKU_REQUIRE_GPU=1 PYTHONPATH="$unpacked/python${PYTHONPATH:+:$PYTHONPATH}" \
    python3 "$here/python/test_devices.py" --verbose
}

run_large() {
  benchmark bench-large 300 rmat-100M
  benchmark bench-methods 60 '^method/.*/cuda:fused/'
}

run_cupy() {
  stage cupy 110 python3 "$here/cupy_fiedler.py" "$unpacked/bin/goku"
  grep '^|' "$out/cupy.log"
}

nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
(($#)) || set -- tests sanitizer benchmarks python
for part in "$@"; do
  case $part in
    tests) run_tests ;;
    sanitizer) run_sanitizer ;;
    benchmarks) run_benchmarks ;;
    python) run_python ;;
    large) run_large ;;
    cupy) run_cupy ;;
    *)
      echo "usage: run.sh [tests] [sanitizer] [benchmarks] [python] [large] [cupy]" >&2
      exit 2
      ;;
  esac
done
if ((${#failed[@]})); then
  echo "FAILED: ${failed[*]}; the logs are in $out"
  exit 1
fi
echo "All passed in $SECONDS s; the logs are in $out"
