# shellcheck shell=bash
# A machine for one test: a copy of the set-up scripts with small package lists, and a PATH that
# holds only basic utilities and mocks. It starts as root, with apt-get and nothing installed.

tests=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
project=${tests%/tests/tools/setup}
real_path=$PATH

setup() {
    local group utilities
    # conda refuses a path with a space, and $TMPDIR may have one.
    SANDBOX=$(readlink -f "$(mktemp -d /tmp/setup-test.XXXXXX)")
    checkout="$SANDBOX/mon cours é"
    mkdir -p "$checkout/tools" "$SANDBOX"/{bin,installed,home}
    cp "$project"/{course,environment.yml} "$checkout"
    cp -r "$project/tools/setup" "$checkout/tools"
    mkdir "$checkout"/tools/{course,export,plot,publish}
    cp "$project/tools/course/commands.txt" "$checkout/tools/course"
    ln -s "$tests/program" "$checkout/tools/export/export"
    ln -s "$tests/program" "$checkout/tools/export/init"
    ln -s "$tests/program" "$checkout/tools/plot/course-plot"
    ln -s "$tests/program" "$checkout/tools/publish/publish"
    find "$checkout/tools/setup/packages" -name '*.txt' ! -name cuda.txt -delete
    for group in core opencl bench git plot sandbox tex; do
        list $group <<<"file:$SANDBOX/installed/$group-pkg  apt-$group-pkg  conda-$group-pkg"
    done
    list hip <<<"file:$SANDBOX/installed/hip-pkg  apt-hip-pkg  -"
    list sycl <<<"file:$SANDBOX/installed/sycl-pkg  -  conda-sycl-pkg"

    mapfile -t utilities < <(type -P awk bash cat chmod cksum cp date dirname env find flock grep \
        ln mkdir mktemp mv nproc paste readlink realpath rm rmdir script sed setsid sleep stat tee touch)
    ln -s "${utilities[@]}" "$SANDBOX/bin"

    unset "${!COURSE_@}" "${!CONDA_@}" "${!MAMBA_@}" "${!CMAKE_@}" "${!CUDA@}" "${!NVCC_@}" \
        CXX XDG_DATA_HOME
    export SANDBOX PATH=$SANDBOX/bin HOME=$SANDBOX/home CUDA_HOME=$SANDBOX/cuda
    export SHELL=$SANDBOX/bin/bash MOCK_UID=0 MOCK_GROUPS=users MOCK_SUDO_NEEDS_PASSWORD=0
    cd "$SANDBOX" || return
    touch calls
    exec </dev/null
    with id apt-get apt-cache dpkg cmake g++ getconf
}

# bats shows this output only if the test fails.
teardown() {
    PATH=$real_path
    echo "Calls to the mocks:" && cat "$SANDBOX/calls"
    rm -rf "$SANDBOX"
}

# list GROUP: replaces the group's package list with stdin.
list() { cat >"$checkout/tools/setup/packages/$1.txt"; }

# with PROGRAM...: puts a mock of each on PATH.
with() { for name in "$@"; do ln -s "$tests/mock" "bin/$name"; done; }

# own_nvcc FOLDER: a CUDA toolkit that the user installed.
own_nvcc() { mkdir -p "$1/bin" && ln -s "$tests/mock" "$1/bin/nvcc"; }

# chosen NVCC HOST: these are the compilers that set-up recorded.
chosen() { [[ $(<"$checkout/.toolchains/compilers") == "$1"$'\n'"$2" ]]; }

# logged COMMAND...: afterwards, the file `calls` holds only this command's calls to the mocks.
logged() { : >calls && "$@"; }
install() { logged "$checkout/tools/setup/install" "$@"; }
course() { logged "$checkout/course" "$@"; }

needs_terminal() { command -v script >/dev/null || skip "needs script, to make a terminal"; }

# on_terminal ANSWER ARGUMENT...: the installer's stdout and stderr both arrive on stdout.
on_terminal() {
    logged script -qec "$(printf '%q ' "$checkout/tools/setup/install" "${@:2}")" /dev/null <<<"$1"
}

# interrupted PROGRAM COMMAND...: everything is killed while PROGRAM runs.
interrupted() {
    touch "interrupt-$1"
    setsid --wait "${@:2}" || true
    [[ ! -e interrupt-$1 ]]
}
