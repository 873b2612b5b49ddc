# shellcheck shell=bash
# A machine for one test: a copy of the set-up scripts with small package lists, and a PATH that
# holds only basic utilities and mocks. It starts as root, with apt-get and nothing installed.

tests=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
project=${tests%/tests/tools/setup}
SANDBOX=$(readlink -f "$(mktemp -d /tmp/setup-test.XXXXXX)")
trap 'rm -rf "$SANDBOX"' EXIT

checkout="$SANDBOX/mon cours é"
mkdir -p "$checkout/tools" "$SANDBOX"/{bin,installed,home}
cp "$project"/{course,environment.yml} "$checkout"
cp -r "$project/tools/setup" "$checkout/tools"
find "$checkout/tools/setup/packages" -name '*.txt' ! -name cuda.txt -delete
list() { cat >"$checkout/tools/setup/packages/$1.txt"; }
for group in core opencl bench git plot sandbox tex; do
    list $group <<<"file:$SANDBOX/installed/$group-pkg  apt-$group-pkg  conda-$group-pkg"
done
list hip <<<"file:$SANDBOX/installed/hip-pkg  apt-hip-pkg  -"
list sycl <<<"file:$SANDBOX/installed/sycl-pkg  -  conda-sycl-pkg"

for utility in bash cat chmod cksum cp date dirname env find flock grep ln mkdir mv nproc paste \
    readlink realpath rm rmdir script sed setsid sleep tee touch; do
    if path=$(command -v $utility); then ln -s "$path" "$SANDBOX/bin"; fi
done

unset "${!COURSE_@}" "${!CONDA_@}" "${!MAMBA_@}" "${!CMAKE_@}" XDG_DATA_HOME
export SANDBOX PATH=$SANDBOX/bin HOME=$SANDBOX/home CUDA_HOME=$SANDBOX/cuda SHELL=$SANDBOX/bin/bash
export MOCK_UID=0 MOCK_GROUPS=users MOCK_SUDO_NEEDS_PASSWORD=0
cd "$SANDBOX" || exit
touch calls out err
exec </dev/null

with() { for name in "$@"; do ln -s "$tests/mock" "bin/$name"; done; }
with id apt-get dpkg cmake

fail() {
    echo "FAILED: $1"
    for file in calls out err; do echo "--- $file" && cat $file; done
    exit 1
}

# exits STATUS COMMAND...: runs it afresh, leaving `calls`, `out` and `err`.
exits() {
    local status=0
    : >calls
    "${@:2}" >out 2>err || status=$?
    [[ $status == "$1" ]] || fail "${*:2} exited with $status, not $1"
}

install() { "$checkout/tools/setup/install" "$@"; }
course() { "$checkout/course" "$@"; }

# on_terminal ANSWER ARGUMENT...: the installer's stdout and stderr both arrive in `out`.
on_terminal() {
    command -v script >/dev/null || exit 77
    script -qec "$(printf '%q ' "$checkout/tools/setup/install" "${@:2}")" /dev/null <<<"$1"
}

# interrupted PROGRAM COMMAND...: everything is killed while PROGRAM runs.
interrupted() {
    touch "interrupt-$1"
    setsid --wait "${@:2}" >out 2>err || true
    [[ ! -e interrupt-$1 ]] || fail "$1 never ran"
}

has() { grep -qE -- "$2" "$1" || fail "$1 lacks: $2"; }
lacks() { ! grep -qE -- "$2" "$1" || fail "$1 has: $2"; }
has_once() { [[ $(grep -cE -- "$2" "$1") == 1 ]] || fail "$1 must have exactly once: $2"; }
is_empty() { [[ ! -s $1 ]] || fail "$1 is not empty"; }
exists() { [[ -e $1 ]] || fail "$1 does not exist"; }
