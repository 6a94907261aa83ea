#!/usr/bin/env bash
# run.sh [PART...]: runs the bundle on a GPU host, and leaves one archive in $OUT, or in results/.
# Each stage has a time limit of its own, and those add up to under 8 minutes for each of three runs:
# the default parts, which are check, tests, sanitizer and python; benchmarks; and large with cupy,
# which are a rewiring of 100 million edges with the other methods, and the Fiedler pair against CuPy.
# A test or a benchmark has hung after $GOKU_PATIENCE seconds without output.
set -uo pipefail

here=$(dirname "$(realpath "$0")")
readonly here patience=${GOKU_PATIENCE:-25}
(($#)) || set -- check tests sanitizer python
for part in "$@"; do
  if [[ ! $part =~ ^(check|benchmarks|tests|sanitizer|python|large|cupy)$ ]]; then
    echo "usage: run.sh [check] [benchmarks] [tests] [sanitizer] [python] [large] [cupy]" >&2
    exit 2
  fi
done

run_check() { stage check 40 "$bin/goku" check --device cuda; }

# The CPU's benchmarks take minutes, and are only there to stand beside the GPU's.
found_benchmarks() { [[ -e $logs/$1.1.log ]]; }

run_benchmarks() {
  suite benchmarks bench-product 90 "$patience" '^product/.*/cuda:'
  found_benchmarks bench-product || return
  suite benchmarks bench-cuda 240 "$patience" \
    '^[^mp].*/cuda:(fused|device)/|^rewire/.*/cuda:cusparse/'
  suite benchmarks bench-cpu 130 "$patience" \
    '^(product/.*/alone/fp32|(rewire|fiedler|.*_pe|recommend)/.*|batch/Peptides-func)/cpu:all/'
}

run_tests() {
  for variant in fused cusparse; do suite tests "tests-$variant" 70 "$patience" '*'; done
}

run_sanitizer() {
  local variant=fused sanitize=(compute-sanitizer --error-exitcode 1 --tool)
  suite tests memcheck 45 "$patience" \
    'Loops.*:Arrays.*:Agreement.WithTheCpu*:DeviceView.Gives*:Batch.DrawsWhat*:NeighbourSearch.Desc*' \
    "${sanitize[@]}" memcheck
  # Only the column sums and a batch's teams use shared memory, which is all that racecheck watches.
  suite tests racecheck 30 30 'Loops.SumColumns:Loops.SumRowsOfEveryLength:Batch.DrawsWhat*' \
    "${sanitize[@]}" racecheck
}

# python_tests NAME LIMIT CLASS
python_tests() {
  stage "$1" "$2" env GOKU_REQUIRE_GPU=1 LD_LIBRARY_PATH="$python_libraries" \
    PYTHONPATH="$scratch/python${PYTHONPATH:+:$PYTHONPATH}" \
    python3 "$here/python/test_devices.py" --verbose "$3"
}

# Each limit allows for a cold import, and CuPy's for the compiling of its kernels.
run_python() {
  python3 -m zipfile -e "$here"/python/*.whl "$scratch/python"
  python_tests python-torch 80 TestCudaTensors
  python_tests python-pyg 45 TestCudaTransforms
  python_tests python-cupy 60 TestCuPy
}

run_large() {
  suite benchmarks bench-methods 60 "$patience" '^method/.*/cuda:fused/'
  found_benchmarks bench-methods || return
  suite benchmarks bench-large 290 290 rmat-100M
}

run_cupy() {
  stage cupy 110 env LD_LIBRARY_PATH="$python_libraries" python3 "$here/cupy_fiedler.py" "$bin/goku"
}

joined() {
  local IFS=$1
  shift
  echo "$*"
}

# CUDA 12 and 13 give cuSPARSE one file name, so a toolkit of another version than the bundle's
# goes after NVIDIA's Python wheels. For PyTorch and CuPy the wheels go before every toolkit.
find_libraries() {
  local nvcc root folder wheels matching=() others=()
  nvcc=$(command -v nvcc) && nvcc=$(realpath "$nvcc")
  for root in "${CUDA_HOME:-}" "${nvcc%/bin/nvcc}" /usr/local/cuda; do
    [[ -d $root ]] || continue
    PATH+=:$root/bin
    for folder in "$root"/lib64 "$root"/targets/*/lib; do
      if [[ -e $folder/libcudart.so.$(<"$here/cuda-version") ]]; then
        matching+=("$folder")
      elif compgen -G "$folder/libcu*.so.*" >/dev/null; then
        others+=("$folder")
      fi
    done
  done
  mapfile -t wheels < <(python3 -c 'import glob, sys
for path in filter(None, sys.path):
    for folder in sorted(glob.glob(path + "/nvidia/*/lib")): print(folder)' 2>/dev/null)
  local first=("$scratch/lib" ${LD_LIBRARY_PATH:+"$LD_LIBRARY_PATH"})
  python_libraries=$(joined : "${first[@]}" "${wheels[@]}" "${matching[@]}" "${others[@]}")
  libraries=$(joined : "${first[@]}" "${matching[@]}" "${wheels[@]}" "${others[@]}")
}

# shellcheck source=tests/gpu/stages.sh
source "$here/stages.sh"
begin "${OUT:-$here/results}"
readonly bin=$scratch/bin
tar -xzf "$here/files.tar.gz" -C "$scratch" || exit
find_libraries
export GOKU_DATA_DIR=$scratch/data NCCL_DEBUG=WARN
echo "LD_LIBRARY_PATH=$libraries" >"$logs/host.log"
supervise "$logs/host.log" 5 5 nvidia-smi
supervise "$logs/gpu.log" 2 2 nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
for part in "$@"; do "run_$part"; done
finish
