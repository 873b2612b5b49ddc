# Gradescope's results.json, from the exercises that setup.sh listed and the grader's $marks so far.
# A mark only says whether an exercise passed: its points come from the list.
def test($number):
    . as $exercise
    | ($marks | map(select(.name == $exercise.name)) | first) as $mark
    | {name, number: ($number | tostring), visibility: "visible", output_format: "text"}
    + if .obstacle != "" then
        {score: 0, max_score: 0, output: "Not graded here, and worth no points: it \(.obstacle)."}
      elif $mark.status == "passed" then
        {score: .points, max_score: .points, status: "passed",
         output: "Passed on \($mark.device).\n\($mark.message)\($mark.unchecked // "" | if . == "" then . else "\n" + . end)"}
      else
        {score: 0, max_score: .points, status: "failed",
         output: (if $mark then "\($mark.status): \($mark.message)" else $unmarked end)}
      end;

{
    execution_time: $seconds,
    output: ([$marks[].notes[]?] | unique | join("\n")),
    output_format: "text",
    stdout_visibility: "hidden",
    tests: (to_entries | map(.key as $index | .value | test($index + 1)))
}
