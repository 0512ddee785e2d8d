local size, tools = ...
local array, roll = tools.array, tools.roll
local parents, starts, ends, islands = array(size, "int"), array(size, "int"), array(size, "int"), 0
for i = 1, size do starts[i], ends[i] = roll() % size + 1, roll() % size + 1 end

local function root(cell)
  while parents[cell] ~= cell do
    local above = parents[parents[cell]]
    parents[cell], cell = above, above
  end
  return cell
end

local function tick(now)
  for i = 1, size do parents[i] = i end
  local left = size
  for i = 1, size do
    local a, b = root(starts[i]), root(ends[(i - 1 + now) % size + 1])
    if a ~= b then parents[a], left = b, left - 1 end
  end
  islands = left
end

return tick, function() return islands end
