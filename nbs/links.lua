-- The book has no public address yet, so every link must work inside a clone.
-- nbdev links a name in backticks to its page, by a path from the site's root.

local function notebook(page)
  local folder, name = page:match("^(.-)([^/]*)%.html")
  for _, file in ipairs(pandoc.system.list_directory(quarto.project.directory .. "/../nbs/" .. folder)) do
    if file:gsub("^%d+_", "") == name .. ".ipynb" then
      return "nbs/" .. folder .. file
    end
  end
end

function Link(link)
  if link.target:match("/blob/main/") then
    return {} -- nbdev's link to the hosted source
  end
  local page = link.target:match("^/+(.*%.html.*)")
  if page and page:match("#_") then
    return link.content -- nbdev links a private name too, though it has no heading
  end
  if page then -- the README leads to the notebooks
    link.target = quarto.doc.is_format("html:js") and "/" .. page or notebook(page)
  end
  return link
end
