#!/usr/bin/env bash
# Runs run.sh on a bundle of stand-in programs that pass, fail, hang and crash.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
mkdir -p bundle/{bin,lib,python} tools cuda/lib64 old/{bin,lib64} site/nvidia/cu13/lib
cp "$here"/{run,stages}.sh bundle
echo 13 >bundle/cuda-version
touch cuda/lib64/libcudart.so.13 old/lib64/libcudart.so.12
echo 'import os; print("python", os.environ["LD_LIBRARY_PATH"], os.sys.argv[-1], file=open(os.environ["CALLS"], "a"))' \
  >bundle/python/test_devices.py
python3 -m zipfile -c bundle/python/goku.whl bundle/cuda-version

# One script stands in for every program. Its cases are in $CASES, and each does as its name says.
cat >stand-in <<'END'
#!/usr/bin/env bash
program=${0##*/} filter=
case $program in
  nvcc) exit ;;
  nvidia-smi) echo 'Some GPU, 1.0' && exit ;;
  compute-sanitizer) exec "${@:5}" ;;
  goku) echo "check $LD_LIBRARY_PATH" >>"$CALLS" && exit ;;
esac
for argument in "$@"; do [[ $argument != --*_filter=* ]] || filter=${argument#*=}; done
if [[ $* == *_list_tests* ]]; then
  [[ $program == gpu_test ]] && echo Loops. && printf '  %s\n' $CASES || printf 'call/%s\n' $CASES
  exit
fi
status=0
for case in $CASES; do
  [[ $filter == *$case* ]] || continue
  [[ $program == goku_bench ]] || echo "[ RUN      ] Loops.$case"
  echo "$program $case $$" >>"$CALLS"
  result='      OK'
  case $case in
    Hangs) exec sleep 60 ;;
    Crashes) kill -SEGV $$ ;;
    Fails) result=' FAILED ' status=1 ;;
  esac
  [[ $program == gpu_test ]] && echo "[ $result ] Loops.$case (1 ms)" || echo "call/$case 1 ms 1 ms 9"
done
[[ $program == gpu_test ]] || printf '%s\n' 'rewire/grid/cuda:fused/real_time 7.5 ms 1 ms 9 steps=3' \
  'rewire/grid/cuda:device/real_time 2.5 ms 1 ms 9' \
  'product/grid/cpu:all/iterations:10/manual_time 40 ms 1 ms 10 GB/s=9 percent_of_copy=81.2'
exit $status
END
for program in bundle/bin/{goku,gpu_test,goku_bench} tools/{nvidia-smi,compute-sanitizer} old/bin/nvcc; do
  install stand-in "$program"
done
tar -czf bundle/files.tar.gz -C bundle bin lib --remove-files
export PATH=$folder/tools:$folder/old/bin:$PATH CUDA_HOME=$folder/cuda PYTHONPATH=$folder/site
export OUT=$folder/out CALLS=$folder/calls GOKU_PATIENCE=2

fail() {
  echo "FAILED: $*"
  cat printed
  exit 1
}

# start CASES PART...
start() {
  rm -rf out results
  : >calls
  CASES=$1 bundle/run.sh "${@:2}" >printed 2>&1 &
  runner=$!
}

# ends_with STATUS: it must leave one archive, which this unpacks into results/.
ends_with() {
  local status=0
  wait "$runner" || status=$?
  ((status == $1)) || fail "the status is $status, not $1"
  [[ $(ls -A out) =~ ^goku-results-[0-9-]+\.tar\.gz$ ]] || fail "it left: $(ls -A out)"
  mkdir results
  tar -xzf out/* -C results --strip-components=1
}

has() { grep -qE -- "$2" "$1" || fail "$1 lacks: $2"; }

# passed_in_time STAGE...
passed_in_time() {
  ends_with 0
  local order seconds
  order=$(sed -nE 's/^== (.*): passed.*/\1/p' results/summary.txt | xargs)
  [[ $order == "$*" ]] || fail "the stages were: $order"
  # Ending a stage may take 3 s more than its limit.
  seconds=$(awk '/^== / { total += $(NF - 1) + 3 } END { print total }' results/summary.txt)
  ((seconds < 475)) || fail "the stages may take $seconds s"
}

start "First Last"
passed_in_time check tests-fused tests-cusparse memcheck racecheck python-{torch,pyg,cupy}
classes=$(awk '$1 == "python" { print $NF }' calls | xargs)
[[ $classes == "TestCudaTensors TestCudaTransforms TestCuPy" ]] || fail "Python ran: $classes"
for class in $classes; do has "$here/../python/test_devices.py" "^class $class\("; done
has calls "^check .*$folder/cuda/lib64:.*$folder/site/nvidia/cu13/lib:.*$folder/old/lib64"
has calls "^python .*$folder/site/nvidia/cu13/lib:.*$folder/cuda/lib64"

start "First Last" benchmarks
passed_in_time bench-{product,cuda,cpu}
has results/performance.md "on Some GPU, 1.0"
has results/performance.md '^\| .rewire/grid. \| 2.5 \| 7.5 \|  \|  \|$'
has results/performance.md '^\| .product/grid. \|  \|  \|  \| 40 \(81%\) \|$'

start "First Hangs Fails Crashes Last" benchmarks tests
ends_with 1
for line in "tests-fused: Loops.Hangs hung" "tests-cusparse: Loops.Crashes crashed with SIGSEGV" \
  "FAILED +\] Loops.Fails" "bench-cuda: call/Hangs hung" "bench-cpu: call/Crashes crashed"; do
  has results/summary.txt "$line"
done
ran=$(awk '{ print $2 }' calls | xargs)
[[ $ran == "$(printf 'First Hangs Fails Crashes Last\n%.0s' 1 2 3 4 5 | xargs)" ]] || fail "it ran: $ran"
has results/tests-fused.3.log "OK \] Loops.Last"

start "First Fails" tests
ends_with 1

start "" benchmarks large
ends_with 1
has results/summary.txt "bench-product found no benchmarks"
has results/summary.txt "^FAILED: bench-product bench-methods;"

echo 'print("SKIPPED: no CuPy")' >bundle/cupy_fiedler.py
start "" cupy
ends_with 0
has results/summary.txt "^SKIPPED: no CuPy"

GOKU_PATIENCE=50 start "First Hangs Last" check tests
until grep -q Hangs calls; do
  kill -0 "$runner" || fail "it ended before the test that hangs"
  sleep 0.05
done
kill -TERM "$runner"
ends_with 143
has results/summary.txt "INTERRUPTED in tests-fused: Loops.Hangs"
has results/tests-fused.1.log "OK \] Loops.First"
! kill -0 "$(awk '$2 == "Hangs" { print $3 }' calls)" 2>/dev/null || fail "the test still runs"
echo "passed"
