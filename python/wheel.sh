#!/usr/bin/env bash
# wheel.sh VENV FOLDER [PIP OPTION...]: leaves in FOLDER a manylinux wheel that carries its shared
# libraries, and the licences of all the code in it. VENV must hold python/requirements.txt. The
# licences are read from Debian's packages. Call it through ./dev wheel.
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/..")
PATH=$(realpath "$1")/bin:$PATH
readonly checkout folder=$2 build=$checkout/build/wheel
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

# The licence of a header that has it in its opening comment.
opening_comment() { sed '\|\*/|q' "$1"; }

add_debian_licences() {
  local library package packages=(libcli11-dev libeigen3-dev libspectra-dev nlohmann-json3-dev)
  for library in "$unpacked"/*.libs/*; do
    # auditwheel has put a hash into the file's name.
    package=$(dpkg-query --search "*/$(basename "$library" | sed -E 's/-[0-9a-f]{8}//')")
    packages+=("${package%%:*}")
  done
  for package in "${packages[@]}"; do
    cp "/usr/share/doc/$package/copyright" "$licences/$package.txt"
  done
  # Those files refer to these texts, and do not repeat them.
  cp -RL /usr/share/common-licenses "$licences"
  {
    echo "The wheel holds code from these Debian packages, whose sources Debian publishes:"
    dpkg-query --show "${packages[@]}"
  } >"$licences/SOURCES.txt"
}

add_nanobind_licences() {
  local nanobind
  nanobind=$(dirname "$(cached nanobind_DIR)")
  cp "$nanobind"-*.dist-info/licenses/LICENSE "$licences/nanobind.txt"
  opening_comment "$nanobind/ext/robin_map/include/tsl/robin_map.h" >"$licences/robin-map.txt"
}

add_cuda_licences() {
  local toolkit
  toolkit=$(realpath "$(cached CMAKE_CUDA_COMPILER)")
  toolkit=${toolkit%/bin/nvcc}
  in_toolkit() {
    find -L "$toolkit" \( "$@" \) -print -quit | grep . || { echo "$toolkit has no $2" >&2 && false; }
  }
  cp "$(in_toolkit -name EULA.txt -o -path '*cuda_runtime*/License.txt')" "$licences/cuda-runtime.txt"
  opening_comment "$(in_toolkit -name cub.cuh)" >"$licences/cub.txt"
  opening_comment "$(in_toolkit -path '*/nvtx3/nvToolsExt.h')" >"$licences/nvtx.txt"
}

# The linker flag replaces any that an earlier build left in the folder.
python -m pip wheel --quiet --disable-pip-version-check --no-deps --no-build-isolation \
  --wheel-dir "$scratch/plain" --config-settings=build-dir="$build" \
  --config-settings=cmake.define.CMAKE_MODULE_LINKER_FLAGS=-Wl,--as-needed "$@" "$checkout"
auditwheel repair --zip-compression-level 0 --wheel-dir "$scratch" "$scratch"/plain/*.whl \
  2>"$scratch/log" || { cat "$scratch/log" >&2 && false; }
wheel unpack --dest "$scratch/unpacked" "$scratch"/*.whl >/dev/null

unpacked=$(echo "$scratch"/unpacked/*)
licences=$(echo "$unpacked"/*.dist-info/licenses)
add_debian_licences
add_nanobind_licences
[[ $(cached GOKU_CUDA) == OFF ]] || add_cuda_licences
mkdir -p "$folder"
wheel pack --dest-dir "$folder" "$unpacked"
