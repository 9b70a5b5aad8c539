-- The book has no public address yet, so every link must work inside a clone.
local site = "^http://localhost:8000/"

local function notebook(page)
  for _, file in ipairs(pandoc.system.list_directory(quarto.project.directory .. "/../nbs")) do
    if file:gsub("^%d+_", ""):gsub("%.ipynb$", ".html") == page then
      return file
    end
  end
end

function Link(link)
  if link.target:match("/blob/main/") then
    return {} -- nbdev's link to the hosted source
  end
  if link.target:match(site .. ".*#_") then
    return link.content -- nbdev links a private name too, though it has no heading
  end
  if link.target:match(site) then
    link.target = link.target:gsub(site, "")
    if not quarto.doc.is_format("html:js") then -- the README leads to the notebooks
      link.target = "nbs/" .. notebook(link.target:gsub("#.*", ""))
    end
  end
  return link
end
