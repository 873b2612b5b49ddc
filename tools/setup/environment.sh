# shellcheck shell=bash
# Puts the toolchains that set-up installed into this shell's environment. ./course does this by
# itself; to use them with plain cmake or nvcc, run `source tools/setup/environment.sh` in bash.

course_toolchains=$(readlink -f -- "${BASH_SOURCE[0]}")
course_toolchains=${course_toolchains%/tools/setup/environment.sh}/.toolchains
# An installed course is shared and read-only, so there each user has a folder for them.
if [[ -e ${course_toolchains%/*}/.installed ]]; then
    course_toolchains=${XDG_DATA_HOME:-$HOME/.local/share}/thinking-in-warps/toolchains
fi

course_prepend() {
    [[ :${!1:-}: == *":$2:"* ]] || export "$1=$2${!1:+:${!1}}"
}

# The nvcc and the host compiler that set-up chose: see compilers.sh.
course_nvcc='' course_nvcc_host=''
if [[ -e $course_toolchains/compilers ]]; then
    # shellcheck disable=SC2034  # compilers.sh uses it
    { read -r course_nvcc && read -r course_nvcc_host; } <"$course_toolchains/compilers"
fi

# Conda's compiler has a C library of its own, so once its environment exists it serves everything.
course_conda=
if [[ -e $course_toolchains/conda/.ready ]]; then
    course_conda=$(readlink -f -- "$course_toolchains/conda")
    course_prepend PATH "$course_conda/bin"
    course_prepend CMAKE_PREFIX_PATH "$course_conda"
    export CC=$course_conda/bin/gcc CXX=$course_conda/bin/g++
else
    [[ ! -d $course_toolchains/cmake ]] || course_prepend PATH "$course_toolchains/cmake/bin"
    # Set-up itself must see the user's PATH, to notice another nvcc at its front.
    if [[ -z ${course_is_choosing:-} && -x $course_nvcc ]]; then
        course_prepend PATH "${course_nvcc%/*}"
    fi
fi
