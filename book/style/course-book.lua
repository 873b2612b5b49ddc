-- The book's lists: its chapters, each chapter's exercises, and the glossary.
local files = require("course-files")
local book = {}

function book.chapters()
  local names = {}
  for name in lfs.dir("root/book/chapters") do
    if name:find("^%d+%-.*%.tex$") then names[#names + 1] = name end
  end
  table.sort(names)
  for _, name in ipairs(names) do
    tex.sprint(("\\coursechapter{%s}{%s}"):format(name:match("^(%d+)%-(.*)%.tex$")))
  end
end

local expected = {}

-- tools/publish/typeset writes exercises.txt, in the format of cmake/ListExercises.cmake.
function book.begin_chapter(folder)
  expected = {}
  kpse.record_input_file("exercises.txt")
  for line in io.lines("exercises.txt") do
    local name, chapter, kind = line:match("^(%S+) (%S+) %S+ (%S+)")
    if chapter == folder then table.insert(expected, { name = name, optional = kind == "optional" }) end
  end
end

function book.exercise(name)
  local exercise = table.remove(expected, 1)
  if not exercise or exercise.name ~= name then
    return files.fail("Exercise %s is out of place: next is %s", name, exercise and exercise.name or "none")
  end
  if exercise.optional then tex.sprint(" (optional)") end
end

function book.end_chapter()
  if expected[1] then files.fail("The chapter does not list its exercise %s", expected[1].name) end
end

local terms, defined = {}, {}

-- Keeps a term's sort key. Its text stays in TeX, under the term's number.
function book.define(term, number)
  local key = term:gsub("\\%a+", ""):gsub("[^%w ]", ""):lower():match("^%s*(.*)")
  if defined[key] then return files.fail("The glossary already defines %s", term) end
  defined[key] = number
  terms[#terms + 1] = key
end

function book.glossary()
  table.sort(terms)
  for _, key in ipairs(terms) do tex.sprint("\\GlossaryEntry{" .. defined[key] .. "}") end
end

return book
