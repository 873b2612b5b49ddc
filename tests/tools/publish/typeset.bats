#!/usr/bin/env bats
# When a PDF comes from the cache, and when TeX runs. These tests need TeX: faults.sh runs them.

bats_require_minimum_version 1.7.0

setup() {
    project=$BATS_TEST_DIRNAME/../../..
    cd "$BATS_TEST_TMPDIR" || return
    unset COURSE_CACHE_MIB COURSE_BUILD_DIR
    export XDG_CACHE_HOME=$PWD/cache TEXMFHOME=$PWD/texmf PATH=$PWD/bin:$PATH
    mkdir -p bin texmf/tex/latex first/{tools,book/sources,slides,solutions/book}
    cp -r "$project"/tools/{publish,setup} first/tools
    install -D "$project/tools/core/build/cached" first/tools/core/build/cached
    install -D "$project/book/style/course-files.lua" first/book/style/course-files.lua
    printf '#!/bin/sh\necho "$*" >>"%s"\nexec "%s" "$@"\n' "$PWD/calls" "$(type -P lualatex)" \
        >bin/lualatex
    chmod +x bin/lualatex
    cd first || return
}

# deck NAME BODY: a small document. Its font is built into the format, so that TeX starts quickly.
deck() {
    printf '%s\n' '\documentclass{minimal}\AtBeginDocument{\font\x=cmr10 \x}\begin{document}' \
        "$2" '\end{document}' >"slides/$1.tex"
}

# slides ARGUMENT...: sets $runs to the number of times that TeX ran.
slides() {
    : >"$BATS_TEST_TMPDIR/calls"
    run "-${expected:-0}" tools/publish/publish slides "$@"
    runs=$(grep -c '\.tex' "$BATS_TEST_TMPDIR/calls" || true)
}

shows() { [[ $(pdftotext "build/slides/$1.pdf" -) == *"$2"* ]]; }

@test "a copy in another folder runs no TeX, and an edit rebuilds one deck in one pass" {
    deck 01-one first
    deck 10-ten tenth
    slides
    ((runs >= 2))
    mkdir '../a cöpy' && cp -r tools book slides solutions '../a cöpy' && cd '../a cöpy'
    slides
    ((runs == 0))
    [[ $output == *'10-ten.pdf (1 page,'* ]]
    cmp {.,../first}/build/slides/10-ten.pdf

    cd ../first
    deck 10-ten edited
    slides
    ((runs == 1))
    shows 10-ten edited
    deck 10-ten tenth
    slides 10
    shows 10-ten tenth
}

@test "a change to anything that was read misses" {
    printf '%s\n' '\def\word{package1}' >../texmf/tex/latex/word.tex
    echo listing1 >'solutions/a listing.cu'
    echo '@misc{key, title={Source1}, key={k}}' >book/sources/key.bib
    deck 01-one '\input{word}\word\ \ifdefined\CourseHandout handout \fi \nocite{*}
        \directlua{tex.sprint(require("course-files").read("solutions/a listing.cu"):match("[a-z0-9]+"))}
        \newenvironment{thebibliography}[1]{\def\bibitem##1{}\def\newblock{}}{}
        \bibliographystyle{plain}\bibliography{sources}'
    slides
    slides
    ((runs == 0))
    for change in '../texmf/tex/latex/word.tex:package' 'solutions/a listing.cu:listing' \
        book/sources/key.bib:Source; do
        sed -i "s/${change#*:}1/${change#*:}22/" "${change%:*}"
        slides
        shows 01-one "${change#*:}22"
    done
    for file in book/style/course-files.lua ../bin/lualatex; do
        echo >>$file
        slides
        ((runs > 0))
    done
    slides --draft
    ((runs > 0))
    slides --handout
    shows 01-one-handout handout
}

@test "a file that appears misses" {
    deck 01-one 'x \InputIfFileExists{root/solutions/book/new}{}{} \InputIfFileExists{mine}{}{}'
    slides
    echo walkthrough >solutions/book/new.tex
    slides
    shows 01-one walkthrough
    echo package >../texmf/tex/latex/mine.tex
    slides
    shows 01-one package
}

@test "an edit that keeps the size and the date is typeset" {
    deck 01-one before
    touch -d '1 hour ago' slides/01-one.tex
    cp -p slides/01-one.tex ../old.tex
    slides
    deck 01-one edited
    touch -r ../old.tex slides/01-one.tex
    slides
    shows 01-one edited
}

@test "a fault in the log fails every time" {
    deck 01-one '\hbox to 1cm{far too wide for it}'
    for _ in 1 2; do
        expected=1 slides
        [[ $output == *Overfull* && ! -e build/slides/01-one.pdf ]]
    done
}

@test "the book takes its chapters from files, and its exercises from the catalog" {
    mkdir -p cmake book/{chapters,appendices} chapters/{09-nine,10-ten}
    cp "$project/cmake/ListExercises.cmake" cmake
    cp -r "$project/book/style" book
    printf '%s\n' '\documentclass[oneside]{book}\usepackage{course-book}' \
        '\begin{document}\coursechapters\end{document}' >book/book.tex
    printf '%s\n' '\chapter{Ten}\exercise{b}{Text.}' >book/chapters/10-ten.tex
    echo 'add_exercise(a MODEL cuda)' >chapters/09-nine/CMakeLists.txt
    echo 'add_exercise(b MODEL cuda OPTIONAL)' >chapters/10-ten/CMakeLists.txt
    run -0 tools/publish/publish book --chapter 10
    run -0 pdftotext build/book/10-ten.pdf -
    [[ $output == *'Chapter 10'* && $output == *'b (optional)'* ]]
    run -2 tools/publish/publish book --chapter 9
    [[ $output == *"no chapter '9' in book/chapters/. Give one of: 10" ]]

    echo 'add_exercise(c MODEL cuda)' >>chapters/10-ten/CMakeLists.txt
    run -1 tools/publish/publish book --chapter 10
    [[ $output == *'does not list its exercise c'* ]]
}
