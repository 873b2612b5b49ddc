#!/usr/bin/env bats
# ./course update, on a course of three exercises that holds the real scripts.
# shellcheck disable=SC2030,SC2031,SC2154  # Each test has its own process, and `run` sets $stderr.

# shellcheck source=tests/tools/export/scratch.bash
source "$BATS_TEST_DIRNAME/scratch.bash"

mine='mon cours é'

# starter NAME FILE TEXT
starter() {
    mkdir -p origin/{chapters,solutions}/01-a/"$1" "origin/tests/01-a/$1/starter"
    echo "$3" | tee "origin/chapters/01-a/$1/$2" >"origin/tests/01-a/$1/starter/$2"
    echo "the secret answer" >"origin/solutions/01-a/$1/$2"
}

make_origin() {
    mkdir -p origin/tools/course
    cp -r "$project"/{course,.gitignore} origin
    cp -r "$project"/tools/{export,setup} origin/tools
    cp "$project/tools/course/commands.txt" origin/tools/course
    starter one one.cu 'old one'
    starter two two.cu 'old two'
    starter pair host.cpp 'old host'
    starter pair kernel.cl 'old kernel'
    echo 'old text' >origin/README.md
    git -C origin init -q -b main
    commit origin
}

# publish VERSION: changes every file, and adds an exercise.
publish() {
    starter one one.cu "$1 one"
    starter two two.cu "$1 two"
    starter pair host.cpp "$1 host"
    starter pair kernel.cl "$1 kernel"
    starter "$1" added.cu "$1 added"
    echo "$1 text" >origin/README.md
    commit origin
}

update() { "$mine/course" update "$@"; }
holds() { [[ $(<"$mine/chapters/01-a/$1") == "$2" ]]; }
state() { find "$mine" -name .git -prune -o -type f -exec cksum {} + | sort && git -C "$mine" log --all --not --remotes; }

answers_survive_two_updates() {
    echo 'my one' >"$mine/chapters/01-a/one/one.cu"
    commit "$mine"
    printf 'my kernel\r\n' >"$mine/chapters/01-a/pair/kernel.cl"
    echo 'my notes' >"$mine/notes.txt"
    for version in new newer; do
        publish $version
        run -0 update
        [[ $output == *$'changed:\n  one\n  pair\nCheck'* ]]
        holds one/one.cu 'my one'
        holds pair/kernel.cl $'my kernel\r'
        holds pair/host.cpp 'old host'
        holds two/two.cu "$version two"
        holds $version/added.cu "$version added"
        [[ $(<"$mine/README.md") == "$version text" && $(<"$mine/notes.txt") == 'my notes' ]]
        [[ $(<"$mine/tests/01-a/one/starter/one.cu") == "$version one" ]]
    done
    run -0 update
    [[ $output == 'The course is up to date.' ]]
    [[ $(git -C "$mine" worktree list | wc -l) == 1 ]]
}

@test "a clone keeps its answers" {
    make_origin
    git clone -q origin "$mine"
    answers_survive_two_updates
}

@test "a workspace keeps its answers and gets no solution" {
    make_origin
    origin/course init "$mine"
    answers_survive_two_updates
    git -C "$mine" cat-file --batch-all-objects --batch >objects
    run -1 grep -a 'the secret answer' objects
}

@test "a clone with no edits needs no merge" {
    make_origin
    git clone -q origin "$mine"
    publish new
    run -0 update
    [[ $(git -C "$mine" rev-parse HEAD) == "$(git -C origin rev-parse HEAD)" ]]
}

@test "an exercise that was reset gets the next starter" {
    make_origin
    git clone -q origin "$mine"
    echo 'my one' >"$mine/chapters/01-a/one/one.cu"
    publish new
    run -0 update
    cp "$mine"/{tests/01-a/one/starter,chapters/01-a/one}/one.cu
    publish newer
    run -0 update
    holds one/one.cu 'newer one'
}

@test "the answer to a removed exercise stays" {
    make_origin
    git clone -q origin "$mine"
    echo 'my one' >"$mine/chapters/01-a/one/one.cu"
    commit "$mine"
    rm -r origin/*/01-a/{one,two}
    commit origin
    run -0 update
    holds one/one.cu 'my one'
    [[ ! -e $mine/chapters/01-a/two ]]
}

@test "a conflict changes nothing and its cure works" {
    make_origin
    git clone -q origin "$mine"
    echo 'my text' >"$mine/README.md"
    publish new
    before=$(state)
    run -2 update
    [[ $output == *README.md* && $(state) == "$before" ]]
    commit "$mine"
    before=$(state)
    run -2 update
    [[ $output == *README.md* && $(state) == "$before" ]]
    git -C "$mine" config user.name Test
    git -C "$mine" config user.email test@example.invalid
    (cd "$mine" && eval "${lines[-1]//FILE/README.md}")
    run -0 update
}

@test "a workspace with no update command is updated from outside" {
    make_origin
    origin/course export --student "$mine"
    run -2 update
    [[ $output == *'./course update SOURCE'* ]]
    publish new
    run -0 origin/course update --workspace "$mine"
    holds one/one.cu 'new one'
    publish newer
    git clone -q --bare origin bare.git
    run -0 update "file://$scratch/bare.git"
    holds one/one.cu 'newer one'
    [[ ! -e $mine/solutions ]]
}

@test "bad arguments change nothing" {
    make_origin
    origin/course init "$mine"
    git init -q other
    before=$(state)
    for arguments in nowhere other 'origin origin' --workspace '--workspace other' --force; do
        # shellcheck disable=SC2086
        run -2 update $arguments
    done
    run -2 update "$mine"
    [[ $(state) == "$before" ]]
    rm -rf "$mine/.git"
    run -2 update
    [[ $output == *'not a git repository'* ]]
}
