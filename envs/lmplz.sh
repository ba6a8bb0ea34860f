#!/bin/sh
# Builds KenLM's lmplz from its source package on PyPI, and installs it as PREFIX/bin/lmplz.
#
# Needs pip, a C++ compiler, CMake and Boost. On Debian and Ubuntu:
#   apt-get install g++ make cmake libboost-program-options-dev libboost-system-dev \
#     libboost-thread-dev libboost-test-dev
# PYTHON names the interpreter whose pip is used, and JOBS the compilers that run at once.
set -eu

VERSION=0.3.0
SHA256=c4628bb9fb63c8a6f9240035b8b037385cfc404cb72e933cf48878291edac1e8

if [ $# -ne 1 ]; then
    echo "usage: $0 PREFIX" >&2
    exit 2
fi
prefix=$1
python=${PYTHON:-python3}
for program in "$python" cmake; do
    if ! command -v "$program" >/dev/null; then
        echo "$0: $program is not on PATH; the top of this file lists what the build needs" >&2
        exit 1
    fi
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

echo "kenlm==$VERSION --hash=sha256:$SHA256" >"$work/requirements.txt"
"$python" -m pip download --quiet --no-deps --no-binary kenlm --dest "$work" \
    --requirement "$work/requirements.txt"
tar -xzf "$work/kenlm-$VERSION.tar.gz" -C "$work"

cmake -S "$work/kenlm-$VERSION" -B "$work/build" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_CXX_FLAGS=-w -DENABLE_INTERPOLATE=OFF
cmake --build "$work/build" --target lmplz --parallel "${JOBS:-$(getconf _NPROCESSORS_ONLN)}"

mkdir -p -- "$prefix/bin"
install -m 755 -- "$work/build/bin/lmplz" "$prefix/bin/lmplz"
echo "Installed $prefix/bin/lmplz"
