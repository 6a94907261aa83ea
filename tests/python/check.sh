#!/usr/bin/env bash
# check.sh BUILD VENV [PYTEST OPTION...]: builds the manylinux wheel, with CUDA if BUILD has it, and
# tests it and its command in VENV. Then it tests the package linked to the PTX executor. Last it
# installs from a git URL, without CUDA and with NumPy alone. Call it through ./dev.
set -euo pipefail

readonly checkout=$PWD venv=$PWD/$2 python=$PWD/$2/bin/python
cuda=$(sed -n 's/^GOKU_CUDA:BOOL=//p' "$1/CMakeCache.txt")
# pip would name the same compiler differently, which ccache takes for another.
CXX=$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' "$1/CMakeCache.txt")
export CXX
readonly executor=$checkout/$1/tests/ptx/lib
[[ $cuda == OFF ]] ||
  export GOKU_EXECUTOR_FLAGS=-Wl,--no-as-needed,$executor/libcudart.so,--disable-new-dtags,-rpath,$executor
export GOKU_BUILD=$checkout/$1 GOKU_COMMAND=$venv/bin/goku
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
# Several interpreters import PyTorch, which is slow without its bytecode.
unset PYTHONDONTWRITEBYTECODE

# The flags and the depth of build/release, so that ccache has the library's objects already.
readonly strict=--config-settings=cmake.define.GOKU_WARNINGS_AS_ERRORS=ON
readonly settings=(--config-settings=build-dir=build/wheel "$strict")

check_wheel() {
  "$checkout/python/wheel.sh" "$venv" "$scratch" $strict --config-settings=cmake.define.GOKU_CUDA="$cuda"
  "$python" -m pip install --quiet --no-deps --force-reinstall "$scratch"/goku_graph-*.whl
  "$python" -c "import goku; assert goku.built_with_cuda == ('$cuda' == 'ON')"
  # PyTorch's threads would otherwise spin on cores that other work needs.
  OMP_WAIT_POLICY=passive "$python" -m pytest --quiet "$checkout/tests/python" "$@"
  "$checkout/build/lint-venv/bin/mypy" --config-file "$checkout/pyproject.toml" --python-executable "$python" \
    --cache-dir /dev/null "$checkout/tests/python/typed_use.py"
  echo "The wheel works with GOKU_CUDA=$cuda"
}

check_on_executor() {
  "$python" -m pip wheel --quiet --no-deps --no-build-isolation --wheel-dir ptx "${settings[@]}" \
    --config-settings=cmake.define.GOKU_CUDA=ON \
    --config-settings=cmake.define.CMAKE_MODULE_LINKER_FLAGS="$GOKU_EXECUTOR_FLAGS" "$checkout"
  "$python" -m zipfile -e ptx/*.whl ptx
  PYTHONPATH=ptx "$python" "$checkout/tests/python/on_executor.py" --quiet "$executor/libcudart.so"
  echo "The wheel works on the PTX executor"
}

check_git_url() {
  mkdir repository temporary
  cp -R "$checkout"/{CMakeLists.txt,LICENSE,README.md,pyproject.toml,cmake,include,kernels,python,src} \
    repository
  git -C repository init -q -b main
  git -C repository add .
  git -C repository -c user.name=check -c user.email= -c commit.gpgsign=false commit -qm sources
  "$python" -m venv venv
  TMPDIR=$scratch/temporary CCACHE_BASEDIR=$scratch/temporary venv/bin/pip install --quiet \
    "${settings[@]}" --config-settings=cmake.define.GOKU_CUDA=OFF "git+file://$scratch/repository"
  venv/bin/python "$checkout/tests/python/numpy_alone.py"
  venv/bin/goku generate grid --rows 3 --columns 3 -o grid.mtx >/dev/null
  [[ -s grid.mtx ]]
  echo "A git URL works with GOKU_CUDA=OFF"
}

cd "$scratch"
check_wheel "$@"
[[ $cuda == OFF ]] || check_on_executor
check_git_url
