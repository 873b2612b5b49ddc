# shellcheck shell=bash
# A scratch folder and assertions, for the tests of export, init and installation.

project=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
project=${project%/tests/tools/export}
scratch=$(readlink -f "$(mktemp -d)")
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
out=$scratch/out err=$scratch/err
touch "$out" "$err"
cd "$scratch" || exit
exec </dev/null
unset "${!COURSE_@}" "${!WARPSIM_@}"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 XDG_DATA_HOME=$scratch/data

fail() {
    echo "FAILED: $1"
    tail -n 60 "$out" "$err"
    exit 1
}

# exits STATUS COMMAND...: leaves its output in $out and $err.
exits() {
    local status=0
    "${@:2}" >"$out" 2>"$err" || status=$?
    [[ $status == "$1" ]] || fail "${*:2} exited with $status, not $1"
}

has() { grep -qE -- "$2" "$1" || fail "$1 lacks: $2"; }
lacks() { ! grep -qE -- "$2" "$1" || fail "$1 has: $2"; }
exists() { [[ -e $1 ]] || fail "$1 does not exist"; }
is_absent() { [[ ! -e $1 ]] || fail "$1 exists"; }

commit() {
    git -C "$1" add --all
    git -C "$1" -c user.name=Test -c user.email=test@example.invalid commit -qm Test
}

# copy_checkout FOLDER: the project as it now stands, as a repository that a test may spoil.
copy_checkout() {
    mkdir -- "$1"
    if [[ -e $project/.git ]]; then
        git -C "$project" ls-files -z |
            tar -C "$project" --create --null --ignore-failed-read --files-from=-
    else
        tar -C "$project" --create --anchored --exclude='./build*' --exclude=./.toolchains \
            --exclude=./.course .
    fi | tar -C "$1" --extract
    git -C "$1" init -q -b main
    commit "$1"
}
