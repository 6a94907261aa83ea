#!/usr/bin/env bash
# pack.sh BUILD BUNDLE PYTHON: gathers what run.sh needs on a GPU host.
# Call it through ./dev gpu-bundle.
set -euo pipefail

readonly build=$1 bundle=$2 python=$3
readonly max_megabytes=50
readonly datasets=(nodes/texas nodes/cora graphs/pubmed.mtx graphs/github_social.csv graphs/wing.graph
  collections/Peptides-func/Peptides-func_{A,graph_indicator}.txt.gz)

rm -rf "$bundle"
mkdir -p "$bundle"/{bin,lib}
install -s "$build"/{goku,tests/gpu_test,bench/goku_bench} "$bundle/bin"
install "$(dirname "$0")"/{run.sh,stages.sh,../../bench/cupy_fiedler.py} "$bundle"
# run.sh prefers the host's libraries of this major version.
nvcc=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' "$build/CMakeCache.txt")
"$nvcc" --version | grep -oP 'release \K[0-9]+' >"$bundle/cuda-version"

# Python 3.12 or later builds the extension for the stable ABI of 3.12.
CXX=$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' "$build/CMakeCache.txt") \
  "$python" -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir "$bundle/python" \
  --config-settings=build-dir=build/bundle-wheel --config-settings=cmake.define.GOKU_CUDA=ON \
  --config-settings=cmake.define.GOKU_WARNINGS_AS_ERRORS=ON .
cp tests/python/{graphs,test_devices}.py "$bundle/python"

# The C and C++ runtimes are the host's own.
ldd "$bundle"/bin/* |
  awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so/ { print $3 }' |
  sort -u | xargs -r cp -L -t "$bundle/lib"

folders=(bin lib)
data=${GOKU_DATA_DIR:-$(sed -n 's/^GOKU_DATA_DIR:PATH=//p' "$build/CMakeCache.txt")}
if [[ -d $data ]]; then
  folders+=(data)
  mkdir "$bundle/data"
  destination=$(realpath "$bundle/data")
  (cd "$data" && cp -RL --parents --no-preserve=mode "${datasets[@]}" "$destination")
else
  echo "SKIPPED: the real graphs, as there is no $data"
fi

# Each program holds all the kernels, so without compression the bundle would exceed max_megabytes.
tar -czf "$bundle/files.tar.gz" -C "$bundle" "${folders[@]}" --remove-files

megabytes=$(du -s --block-size=MB "$bundle" | grep -o '^[0-9]*')
echo "$bundle holds $megabytes MB; on the GPU host, run $bundle/run.sh"
if ((megabytes >= max_megabytes)); then
  echo "error: the bundle must stay under $max_megabytes MB" >&2
  exit 1
fi
