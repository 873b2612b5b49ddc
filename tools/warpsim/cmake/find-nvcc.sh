#!/usr/bin/env bash
# Prints the path of an nvcc that suits the installed warpsim. The runtime's functions and
# structures change from one major version to the next. CMake fills in the version.
set -euo pipefail

major='@CUDAToolkit_VERSION_MAJOR@'
own=${XDG_DATA_HOME:-${HOME:-}/.local/share}/thinking-in-warps/toolchains
# A user may have put warpsim-nvcc on PATH under the name nvcc. That must not start itself.
[[ -z ${WARPSIM_IS_FINDING_NVCC:-} ]] || exit 2
export WARPSIM_IS_FINDING_NVCC=1
mapfile -t on_path < <(type -aP nvcc)
for nvcc in "${on_path[@]}" "${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}/bin/nvcc" \
    "$own"/{cuda,conda}/bin/nvcc '@built_with@'; do
    if [[ $("$nvcc" --version 2>/dev/null) == *"release $major."* ]]; then
        echo "$nvcc"
        exit
    fi
done
echo "This warpsim needs nvcc $major, and there is none on PATH or in \$CUDA_HOME." >&2
exit 2
