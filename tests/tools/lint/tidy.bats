#!/usr/bin/env bats
# When .ci/tidy.py takes a result from the cache, and when clang-tidy runs.

bats_require_minimum_version 1.7.0

setup() {
    type clang-tidy-14 clang++-14 python3 || skip "needs clang-tidy 14: run .ci/install-linters"
    local project=$BATS_TEST_DIRNAME/../../..
    cd "$BATS_TEST_TMPDIR" || return
    unset COURSE_CACHE_MIB
    mkdir -p bin first/{.ci,tools/x/include}
    printf '#!/bin/sh\necho "$*" >>"%s"\nexec "%s" "$@"\n' "$PWD/calls" "$(type -P clang-tidy-14)" \
        >bin/clang-tidy-14
    chmod +x bin/clang-tidy-14
    export XDG_CACHE_HOME=$PWD/cache PATH=$PWD/bin:$PATH
    cd first || return
    cp "$project"/.ci/{tidy.py,tidy-unit} .ci
    cp "$project/.clang-tidy" .
    install -D "$project/tools/core/build/cached" tools/core/build/cached
    echo 'inline int* none() { return nullptr; }' >tools/x/include/x.hpp
    printf '%s\n' '#include "x.hpp"' 'int* a() { return none(); }' >tools/x/a.cpp
    printf '%s\n' '#ifdef FAULT' 'int* b() { return 0; }' '#endif' >tools/x/b.cpp
}

# tidy STATUS [FLAG]: sets $runs to the number of times that clang-tidy checked something.
tidy() {
    mkdir -p build
    local entry='{"file": "%s", "command": "g++ %s"}' flags="'-I$PWD/tools/x/include' ${2:-}"
    # shellcheck disable=SC2059
    printf "[$entry, $entry]" "$PWD/tools/x/a.cpp" "$flags" "$PWD/tools/x/b.cpp" "$flags" \
        >build/compile_commands.json
    : >"$BATS_TEST_TMPDIR/calls"
    run "-$1" python3 .ci/tidy.py build tools/x/{a,b}.cpp
    runs=$(grep -c config-file "$BATS_TEST_TMPDIR/calls" || true)
}

@test "a copy in another folder hits" {
    tidy 0
    ((runs == 1))
    cp -r . '../a cöpy' && cd '../a cöpy' && rm -r ../first
    tidy 0
    ((runs == 0))
    [[ $output == 'clang-tidy checked 2 of 2 sources' ]]
}

@test "each changed input misses" {
    tidy 0
    for file in tools/x/{a.cpp,include/x.hpp} .clang-tidy .ci/tidy{.py,-unit} ../bin/clang-tidy-14; do
        echo >>"$file"
        tidy 0
        ((runs == 1))
    done
    tidy 1 -DFAULT
    [[ $output == *"$(pwd -P)/tools/x/b.cpp:2:"*modernize-use-nullptr* ]]
}

@test "a finding fails every time" {
    tidy 0
    sed -i s/nullptr/0/ tools/x/include/x.hpp
    for _ in 1 2; do
        tidy 1
        [[ $output == *"$(pwd -P)/tools/x/include/x.hpp:1:"*modernize-use-nullptr* ]]
    done
}

@test "sources that clash are checked apart" {
    echo 'static int same;' | tee -a tools/x/{a,b}.cpp
    tidy 0
    ((runs == 2))
    tidy 0
    ((runs == 0))
    echo 'int divide(int n) { int zero = 0; return n / zero; }' >>tools/x/b.cpp
    tidy 1
    [[ $output == *core.DivideZero* ]]
}

@test "a source that does not parse fails until it does" {
    echo '#include "later.hpp"' >>tools/x/a.cpp
    echo 'int x = ;' >>tools/x/b.cpp
    for _ in 1 2; do
        tidy 1
        [[ $output == *"'later.hpp' file not found"* && $output == *'expected expression'* ]]
    done
    touch tools/x/include/later.hpp
    sed -i '$d' tools/x/b.cpp
    tidy 0
}
