-- Write an article as a JSON list of cells. A code cell is only a place to be filled.
-- The Markdown is what JupyterLab, Colab and GitHub all show: no directives, and no
-- block quotes, inside which displayed formulas break.

local FORMAT = "gfm-tex_math_gfm+tex_math_dollars"
local site = os.getenv("BOOK_SITE")
local cells, pending, in_solution = pandoc.List(), pandoc.List(), false

local function raw(text) return pandoc.RawBlock("markdown", text) end

local function flush()
  if #pending == 0 then return end
  local text = pandoc.write(pandoc.Pandoc(pending), FORMAT, { wrap_text = "wrap-none" })
  cells:insert({ kind = "markdown", source = text:gsub("%s+$", ""), solution = in_solution })
  pending = pandoc.List()
end

-- Blocks that stay inside a Markdown cell, wherever they are nested.
local text_blocks = {
  title = function(div) return pandoc.Para(pandoc.utils.blocks_to_inlines(div.content)) end,
  question = function(div)
    return pandoc.Para(pandoc.Emph(pandoc.utils.blocks_to_inlines(div.content)))
  end,
  reference = function(div) return div.content end,
  listing = function(div)
    return pandoc.CodeBlock(div.content[1].text:gsub("\n$", ""), { class = "python" })
  end,
  equation = function(div)
    local number = div.attributes.number
    local tag = number ~= "" and " \\tag{" .. number .. "}" or ""
    return raw("$$\n" .. pandoc.utils.stringify(div):match("^%s*(.-)%s*$") .. tag .. "\n$$")
  end,
  hint = function(div)
    return { raw("<details><summary>Hint</summary>") } .. div.content .. { raw("</details>") }
  end,
}

local add

local function own_cells(div)
  flush()
  add(div.content)
  flush()
end

-- Blocks that begin or end cells.
local cell_blocks = {
  statement = own_cells,
  exercise = own_cells,
  heading = function(div)
    flush()
    local number = div.attributes.number
    local title = pandoc.utils.blocks_to_inlines(div.content)
    if number ~= "" then title:insert(1, pandoc.Str(number .. " ")) end
    local level = tonumber(div.attributes.level) - tonumber(os.getenv("BOOK_DEPTH"))
    pending:insert(pandoc.Header(level, title))
  end,
  proof = function(div)
    local last = div.content[#div.content]
    if last.t == "Para" then
      last.content:insert(pandoc.Str(" ∎"))
    else
      div.content:insert(pandoc.Para("∎"))
    end
    own_cells(div)
  end,
  solution = function(div)
    flush()
    in_solution = true
    pending:insert(pandoc.Para(pandoc.Strong("Solution to Exercise " .. div.attributes.number)))
    add(div.content)
    flush()
    in_solution = false
  end,
  cell = function(div)
    flush()
    local source = div.content:remove(1).content[1].text
    cells:insert({ kind = "code", source = source, solution = in_solution })
    add(div.content)
  end,
  output = function() end, -- comes from the executed notebook, as does each picture
  picture = own_cells,
}

function add(blocks)
  for _, block in ipairs(blocks) do
    if block.t ~= "Div" then
      pending:insert(block)
    elseif cell_blocks[block.classes[1]] then
      cell_blocks[block.classes[1]](block)
    else
      error("a notebook cannot show a block of class '" .. (block.classes[1] or "") .. "'", 0)
    end
  end
end

function Writer(doc)
  add(doc:walk({
    Span = function(span) return span.content end,
    Code = function(code) return pandoc.Code(code.text) end,
    Link = function(link)
      local target = link.target:find("^%a+:") and link.target or site .. link.target
      return pandoc.Link(link.content, target)
    end,
    Div = function(div)
      local write = text_blocks[div.classes[1]]
      return write and write(div)
    end,
  }).blocks)
  flush()
  return pandoc.json.encode(cells)
end
