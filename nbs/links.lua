-- The book has no public address yet, so every link must work inside a clone.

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
  if link.target:match("^%a+:") then
    return link -- another site
  end
  if link.target:match("%.html#_") then
    return link.content -- nbdev links a private name too, though it has no heading
  end
  if not quarto.doc.is_format("html:js") then -- the README leads to the notebooks
    local target = link.target:gsub("^%.?/", "")
    link.target = target:match("%.html") and notebook(target) or "nbs/" .. target
  end
  return link
end
