#!/usr/bin/env bash
# usage: cases.sh NAME BUILD_FOLDER. Runs test_NAME; CMakeLists.txt makes a ctest of each.
set -euo pipefail
build=$(realpath -- "$2")
# shellcheck source=tests/tools/export/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

course_export() { "$build/bin/course-export" "$@"; }
course_init() { "$build/bin/course-init" "$@"; }
vector_add=01-architecture/vector-add/vector-add.cu

has_pristine_starters() {
    local starter path
    for starter in "$project"/tests/*/*/starter/*; do
        path=${starter#"$project/tests/"}
        [[ $path == */expect.txt ]] || cmp -s "$starter" "$1/chapters/${path/starter\//}" ||
            fail "chapters/${path/starter\//} is not the starter"
    done
}

# The search is for the answers' own lines, so it covers files that are added later too.
test_edition_has_no_traces() {
    local edition="$scratch/mon cours é"
    exits 0 course_export --student "$edition"
    exits 0 "$project/tools/export/find-traces" "$edition"
    has_pristine_starters "$edition"
    cd "$edition"
    find . -name solutions -o -name mistakes -o -name alternatives -o -name '*.edit' \
        -o -name expect.txt -o -name '*tuned*.cu' >"$out"
    lacks "$out" .
    exits 1 git grep -E '\]\([^)]*solutions/|<!-- /?solutions -->$' -- '*.md'
    [[ $(git rev-list --all --count) == 1 && -z $(git status --porcelain --ignored) ]] ||
        fail "not one clean commit"
    exits 0 git fsck --unreachable --no-reflogs
    lacks "$out" .
    [[ $(git ls-files --stage course) == 100755* ]] || fail "course is not executable"
}

test_instructors_work_stays_behind() {
    copy_checkout mine
    cp {mine/solutions,mine/chapters}/$vector_add
    cp mine/solutions/$vector_add mine/chapters/$vector_add.orig
    rm mine/chapters/01-architecture/roofline/roofline.cpp
    ln -s ../solutions/$vector_add mine/docs/link.cu
    echo 'ada,10' >mine/grades.csv
    echo 'Due on Friday.' >>mine/chapters/01-architecture/README.md
    commit mine
    cp mine/solutions/$vector_add mine/chapters/01-architecture/vector-add/try.cu

    GIT_DIR=$scratch/mine/.git exits 0 mine/tools/export/export --student theirs
    has_pristine_starters theirs
    has theirs/chapters/01-architecture/README.md 'Due on Friday'
    for path in grades.csv docs/link.cu chapters/01-architecture/vector-add/try.cu; do
        is_absent theirs/$path
        has "$err" "^  $path"
    done
    is_absent theirs/chapters/$vector_add.orig
    has "$err" "^  chapters/$vector_add"
    exits 1 git -C theirs cat-file -e "$(git hash-object mine/solutions/$vector_add)"
    cmp {mine/solutions,mine/chapters}/$vector_add || fail "the instructor's file was changed"
    [[ $(git -C mine rev-list --count HEAD) == 2 ]] || fail "the instructor's history was changed"
}

test_copied_answers_are_noticed() {
    copy_checkout mine
    sed 's/^ *//; s/$/\r/' mine/solutions/05-cuda/scan/scan.cu >mine/docs/notes.md
    cp mine/solutions/$vector_add mine/book/listing.cu
    commit mine
    exits 0 mine/tools/export/export --student theirs
    has "$err" '^Warning'
    has "$err" 'docs/notes.md .* solutions/05-cuda/scan/scan.cu'
    has "$err" "book/listing.cu .* solutions/$vector_add"
}

test_download_without_history_exports() {
    copy_checkout mine
    exits 0 mine/tools/export/export --student from-clone
    rm -rf mine/.git
    mkdir mine/build mine/.course
    touch mine/build/CMakeCache.txt mine/.course/progress.json
    exits 0 mine/tools/export/export --student=from-download
    exits 0 diff -r -x .git from-clone from-download
}

test_pages_lose_dead_links() {
    mkdir docs
    cat >docs/page.md <<'END'
[kept](../README.md#top), [gone](../solutions/a.md), [away](https://example.invalid), [up](#top)
`f[0](x)` and [`code`](gone.md)
<!-- solutions -->
A secret.
<!-- /solutions -->
| [gone](gone.md) | row |
| cell | [gone](gone.md) |
```
g[1](y)
```
END
    printf '%s\n' '' docs docs/page.md README.md |
        awk -f "$project/tools/export/pages.awk" - ./docs/page.md
    diff - docs/page.md <<'END' || fail "wrong page"
[kept](../README.md#top), gone, [away](https://example.invalid), [up](#top)
`f[0](x)` and `code`
| cell | gone |
```
g[1](y)
```
END
}

test_nothing_is_overwritten() {
    mkdir taken
    echo mine | tee taken/.hidden file.zip >/dev/null
    for target in taken file.zip; do
        exits 2 course_export --student $target
        exits 2 course_init $target
    done
    exits 2 course_export --gradescope file.zip
    has "$err" 'exists'
    [[ $(ls -A taken) == .hidden && $(<file.zip) == mine ]] || fail "a user's file was touched"
}

test_bad_arguments() {
    exits 2 course_export
    exits 2 course_export --student
    exits 2 course_export --student a --gradescope a.zip
    exits 2 course_export --student a --student b
    exits 2 course_export --student a --points b
    exits 2 course_export --gradescope a
    exits 2 course_export --student "$project/tools/a"
    exits 2 course_export --stundent a
    has "$err" 'Use --student'
    exits 2 course_init
    exits 2 course_init ''
    exits 2 course_init a b
    exits 0 course_init --help
    has "$out" Example
    is_absent a
}

# tests/tools/install/gradescope runs its scripts.
test_autograder_has_what_gradescope_reads() {
    printf '\xef\xbb\xbf1 2.5\r\nroofline -\r\n' >'week 1.txt'
    exits 0 course_export --gradescope 'new folder/a é.zip' --points 'week 1.txt' --minutes 20
    has "$out" 'Exercises: 7. Points: 17.5.'
    cmake -E tar xf 'new folder/a é.zip'
    [[ -x setup.sh && -x run_autograder ]] || fail "the scripts are not at the zip's root"
    has points.txt '^vector-add 2.5$'
    has limits.json '"minutes": 20, "memory_mib": 768'
    is_absent course/solutions
    has_pristine_starters course

    echo vector-ad >typo.txt
    exits 2 course_export --gradescope b.zip --points typo.txt
    has "$err" vector-add
    exits 2 course_export --gradescope b.zip --minutes 0
    exits 2 course_export --gradescope b.zip --memory 1G
    is_absent b.zip
}

test_init_fills_an_empty_folder() {
    mkdir 'my work'
    cd 'my work'
    exits 0 course_init .
    has "$out" "cd '$scratch/my work' && ./course"
    has_pristine_starters .
    is_absent solutions
    [[ -x course && -z $(git status --porcelain) ]] || fail "not a clean workspace"
}

"test_$1"
