#!/usr/bin/env bats
# tools/core/build/cached, around a compiler that counts its runs.

setup() {
    cached=$BATS_TEST_DIRNAME/../../../tools/core/build/cached
    mkdir "$BATS_TEST_TMPDIR/mon cours é"
    cd "$BATS_TEST_TMPDIR/mon cours é" || exit
    export XDG_CACHE_HOME=$PWD/cache
    unset COURSE_CACHE_MIB
    echo source >main.c
    echo header >'my header.h'
    cat >compiler <<'END'
#!/bin/sh
[ "$1" = --version ] && exec cat version
echo >>runs
echo warning >&2
cat main.c 'my header.h' >main.o
printf 'main.o: main.c \\\n my\\ header.h\n' >main.d
eval "$1"
END
    chmod +x compiler
    echo 1.0 >version
    : >runs
}

# build RUNS [COMMAND]: the compiler, which ends with COMMAND, has now run so many times in all.
build() {
    rm -f main.o
    "$cached" --tool ./compiler --input main.c --output main.o --depfile main.d -- \
        ./compiler "${2:-}" 2>messages
    [[ $(wc -l <runs) == "$1" ]]
    [[ $(<messages) == warning ]]
}

is_right() { cat main.c 'my header.h' | cmp - main.o; }

@test "a hit gives the same files and messages" {
    build 1
    touch main.c 'my header.h'
    build 1
    is_right
}

@test "a changed source or header misses" {
    build 1
    echo more >>main.c
    build 2
    # Neither its size nor its date shows this change.
    cp -p 'my header.h' old
    echo HEADER >'my header.h'
    touch -r old 'my header.h'
    build 3
    is_right
}

@test "a changed flag misses" {
    build 1 ': -O1'
    build 2 ': -O2'
    NVCC_APPEND_FLAGS=-DX build 3 ': -O2'
    build 3 ': -O1'
}

@test "a changed compiler misses" {
    build 1
    echo 2.0 >version
    build 2
    echo '# patched' >>compiler
    build 3
    build 3
}

@test "a damaged or half-written entry is rebuilt" {
    local entry size
    build 1
    entry=$(echo cache/thinking-in-warps/*)
    truncate --size=-1 "$entry"
    build 2
    size=$(stat --format=%s "$entry")
    printf '????' | dd of="$entry" bs=1 seek=$((size / 2)) conv=notrunc status=none
    build 3
    : >"$entry"
    build 4
    build 4
    is_right
}

@test "a failure is not stored" {
    run build 1 'test -e mended'
    touch mended
    build 2 'test -e mended'
    run "$cached" -- sh -c 'exit 3'
    [[ $status == 3 ]]
}

@test "a file that is saved during the build is not stored" {
    # shellcheck disable=SC2016  # The compiler expands it.
    local saves='[ -z "$SAVE" ] || { sleep 0.05; echo new >"$SAVE"; }'
    SAVE='my header.h' build 1 "$saves"
    SAVE=main.c build 2 "$saves"
    echo source >main.c
    build 3 "$saves"
    is_right
}

@test "the size limit drops the least recently used entries" {
    local fills='head -c 400000 /dev/urandom >main.o'
    export COURSE_CACHE_MIB=1
    build 1 "$fills; : a"
    echo mine >cache/thinking-in-warps/notes.txt
    build 2 "$fills; : b"
    build 2 "$fills; : a"
    build 3 "$fills; : c"
    (($(du -sk cache | cut -f 1) <= 1024))
    build 3 "$fills; : a"
    build 4 "$fills; : b"
    [[ -e cache/thinking-in-warps/notes.txt ]]
}

@test "the command runs when there can be no cache" {
    COURSE_CACHE_MIB=0 build 1
    [[ ! -e cache ]]
    touch cache
    build 2
    build 3
    is_right
    COURSE_CACHE_MIB=1G run "$cached" -- true
    [[ $status == 2 && $output == *'whole number of MiB'* ]]
}
