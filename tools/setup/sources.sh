# shellcheck shell=bash disable=SC2154  # `here`, `root` and `course_*` come from the sourcing script
# The three places that software comes from: the distribution, PyPI and conda-forge.

# Succeeds if apt-get can be run, and sets `as_root` to what must precede it. Someone outside the
# administrators' groups is never asked for a password: on a cluster, sudo reports the attempt.
find_apt() {
    as_root=()
    command -v apt-get >/dev/null || return 1
    [[ $(id -u) != 0 ]] || return 0
    as_root=(sudo)
    command -v sudo >/dev/null || return 1
    [[ -t 0 && " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]] || sudo -n true 2>/dev/null
}

# Sets `conda` to the program. In a shell these are often functions, whose hooks export *_EXE.
find_conda() {
    local name
    for name in micromamba mamba "${MAMBA_EXE:-}" conda "${CONDA_EXE:-}"; do
        conda=$(command -v -- "$name") && return
    done
    return 1
}

run_as_root() { "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive "$@"; }

apt_options=(-qq -o DPkg::Lock::Timeout=600 -o Acquire::Retries=1 -o Acquire::http::Timeout=20)

# apt_offers PACKAGE
apt_offers() {
    # A broken third-party source fails the update without affecting our packages.
    [[ -n ${apt_updated:-} ]] || run_as_root apt-get "${apt_options[@]}" update || true
    apt_updated=1
    [[ $(LC_ALL=C apt-cache policy -- "$1") == *'Candidate: '[0-9]* ]]
}

# apt-get refuses the whole list if one name is unknown, so those names are left out.
apt_install() {
    local name offered=()
    for name in "$@"; do
        if apt_offers "$name"; then offered+=("$name"); else echo "apt-get cannot find $name."; fi
    done
    # Every distribution has `hello`. If apt-get cannot find that either, it has no package lists.
    ((${#offered[@]} > 0)) || { apt_offers hello; return; }
    run_as_root apt-get "${apt_options[@]}" install --yes --no-install-recommends --no-remove \
        "${offered[@]}"
}

# Installs the newest g++ that nvcc accepts, if its refusal named one.
apt_install_host_compiler() {
    local version
    for ((version = ${newest_gxx:-0}; version >= 11; version--)); do
        ! apt_offers "g++-$version" || { apt_install "g++-$version" && return; }
    done
    return 1
}

# pypi_install NAME FOLDER_IN_THE_WHEELS PIP_ARGUMENT...: that folder becomes .toolchains/NAME,
# but only when it is whole.
pypi_install() {
    local download=$course_toolchains/$1.download
    command -v pip3 >/dev/null || apt_install python3-pip || return
    rm -rf -- "$download"
    PIP_ROOT_USER_ACTION=ignore pip3 install --no-user --only-binary :all: --retries 1 \
        --target "$download" "${@:3}" || return
    if [[ $1 == cuda ]]; then
        # The wheels hold no links, but nvcc looks in lib64 and the linker for an unversioned name.
        ln -s lib "$download/$2/lib64" && ln -s libcudart.so.13 "$download/$2/lib/libcudart.so" ||
            return
    fi
    rm -rf -- "${course_toolchains:?}/$1" && mv -- "$download/$2" "$course_toolchains/$1" &&
        rm -rf -- "$download"
}

# The headers of CUDA 13.0 clash with those of glibc 2.42 and later, over rsqrt.
nvcc_requirements() {
    if [[ $(getconf GNU_LIBC_VERSION 2>/dev/null) =~ \ 2\.([0-9]+) ]] && ((BASH_REMATCH[1] >= 42)); then
        echo "$here/nvcc-requirements-new-glibc.txt"
    else
        echo "$here/nvcc-requirements.txt"
    fi
}

# Tries the smallest download first: a host compiler for the nvcc that is already here.
pypi_install_nvcc() {
    local requirements installed=$course_toolchains/cuda/requirements.txt
    if [[ -n $has_apt ]] && apt_install_host_compiler && choose_compilers; then return; fi
    requirements=$(nvcc_requirements)
    if [[ ! -x $course_toolchains/cuda/bin/nvcc || ! -e $installed ||
        $(<"$installed") != "$(<"$requirements")" ]]; then
        pypi_install cuda nvidia/cu13 --requirement "$requirements" || return
        cp -- "$requirements" "$installed"
    fi
    choose_compilers || { [[ -n $has_apt ]] && apt_install_host_compiler; }
}

pypi_install_cmake() {
    echo "This system's CMake is older than 3.25, so a newer one comes from PyPI."
    pypi_install cmake cmake/data 'cmake==3.31.*'
}

# conda_prefix NAME: where environment NAME lives. Conda's compilers do not work from a path with
# a space, so such a checkout holds only a link to it.
conda_prefix() {
    local checksum
    if [[ $course_toolchains != *[[:space:]]* ]]; then
        echo "$course_toolchains/$1"
    else
        read -r checksum _ < <(cksum <<<"$root")
        echo "${XDG_DATA_HOME:-$HOME/.local/share}/thinking-in-warps/$1-$checksum"
    fi
}

# conda_create NAME ARGUMENT...: makes the environment with that conda command, unless it is ready.
conda_create() {
    local link=$course_toolchains/$1 prefix
    [[ ! -e $link/.ready ]] || return 0
    prefix=$(conda_prefix "$1")
    if [[ $prefix == *[[:space:]]* ]]; then
        echo "Conda's compilers cannot run from '$prefix'."
        echo "Set XDG_DATA_HOME to a folder with no space in its path."
        return 1
    fi
    rm -rf -- "$prefix" "$link"
    "$conda" "${@:2}" --yes --prefix "$prefix" || return
    [[ $prefix == "$link" ]] || ln -s -- "$prefix" "$link"
    touch -- "$prefix/.ready"
}

# conda_install GROUP
conda_install() {
    local channel=(--override-channels --channel conda-forge) name=conda
    if [[ $1 == sycl ]]; then
        # SYCL brings a compiler and an OpenCL driver, which must not displace the others.
        name=sycl
        conda_create sycl create "${channel[@]}" "${conda_packages[@]}" || return
    else
        conda_create conda env create --file "$root/environment.yml" || return
        # shellcheck source=tools/setup/environment.sh
        source "$here/environment.sh"
    fi
    # The new environment has changed what is missing.
    rm -f -- "$course_toolchains/$1.unfinished"
    read_missing "$1"
    ((${#conda_packages[@]} > 0)) || return 0
    touch -- "$course_toolchains/$1.unfinished"
    "$conda" install --yes --prefix "$(readlink -f -- "$course_toolchains/$name")" \
        "${channel[@]}" "${conda_packages[@]}"
}
