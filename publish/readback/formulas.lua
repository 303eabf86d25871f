-- Expand the book's macros in every formula, and fail on one that would print wrongly.

local macros = {}
for line in os.getenv("BOOK_MACROS"):gmatch("[^\n]+") do
  local name = line:match("^\\newcommand{\\(%a+)}")
  if name then macros[name] = line end
end

-- These convert without a warning, but look wrong in print or are unknown to a notebook.
local spellings = {
  { "\\|", "\\norm{x} or \\bignorm{x}" },
  { "|", "\\abs{x}, or \\mid for 'given'" },
  { "\\[Bb]igg?[lrm]?%f[%A]", "\\left and \\right" },
  { "\\operatorname%*", "\\argmin or \\argmax" },
  { "\\underset", "a subscript" },
  { "\\coloneqq", "=" },
  { "{,}", "no comma between digits" },
  { "\\begin{align%*?}", "aligned" },
}

local failed = false

-- The clue is what the author typed, by which pandoc.py finds the line.
local function fault(message, clue)
  io.stderr:write("fault ", pandoc.json.encode({ message, clue }), "\n")
  failed = true
end

local function expand(tex)
  local used = pandoc.List()
  for name in tex:gmatch("\\(%a+)") do
    if macros[name] and not used:includes(macros[name]) then used:insert(macros[name]) end
  end
  if #used == 0 then return tex end
  local source = table.concat(used, "\n") .. "\n$$" .. tex .. "\n$$"
  local parsed, doc = pcall(pandoc.read, source, "latex")
  local formula = parsed and #doc.blocks == 1 and doc.blocks[1].content[1]
  if formula and formula.t == "Math" then return formula.text end
  fault("this formula does not parse: " .. tex, tex)
  return ""
end

local function Math(formula)
  local tex = formula.text:match("^%s*(.-)%s*$")
  tex = tex:match("^\\begin{split}%s*(.-)%s*\\end{split}$") or tex -- Sphinx's wrapper
  for _, spelling in ipairs(spellings) do
    if tex:find(spelling[1]) then
      fault("write " .. spelling[2] .. " in: " .. tex, tex)
      break
    end
  end
  formula.text = expand(tex):match("^%s*(.-)%s*$")
  return pandoc.Span(formula, { tex = tex })
end

-- A formula that Markdown did not recognise reaches us as text, dollar signs and all.
local function Str(word)
  if word.text:find("[$\\]") then fault("stray TeX in the text: " .. word.text, word.text) end
end

function Pandoc(doc)
  doc = doc:walk({ Math = Math, Str = Str })
  if failed then os.exit(1) end
  return doc
end
