-- A uniform grid of linked lists. A ball meets those already in the nine cells around it.
local size, tools = ...
local array, between, floor, abs = tools.array, tools.between, math.floor, math.abs
local radius = 0.35 / math.sqrt(size)
local xs, ys, vxs, vys = array(size), array(size), array(size), array(size)
for i = 1, size do
  xs[i], ys[i] = between(-1, 1), between(-1, 1)
  vxs[i], vys[i] = between(-radius, radius) / 16, between(-radius, radius) / 16
end
local scale = 1 / (2 * radius)
local side = floor(2 * scale) + 6
local heads, links, cells = array(side * side, "int"), array(size, "int"), array(size, "int")
local hits = 0

local function tick()
  local xs, ys, heads, links, found, reach = xs, ys, heads, links, 0, 4 * radius * radius
  for i = 1, size do
    local x, y = xs[i] + vxs[i], ys[i] + vys[i]
    if abs(x) > 1 then vxs[i] = -vxs[i] end
    if abs(y) > 1 then vys[i] = -vys[i] end
    xs[i], ys[i] = x, y
    cells[i] = floor((y + 1) * scale + 2) * side + floor((x + 1) * scale + 3)
  end
  for i = 1, size do
    local x, y, cell = xs[i], ys[i], cells[i]
    for row = cell - side, cell + side, side do
      for around = row - 1, row + 1 do
        local j = heads[around]
        while j ~= 0 do
          local dx, dy = xs[j] - x, ys[j] - y
          if dx * dx + dy * dy < reach then found = found + 1 end
          j = links[j]
        end
      end
    end
    links[i], heads[cell] = heads[cell], i
  end
  for i = 1, size do heads[cells[i]] = 0 end
  hits = hits + found
end

return tick, function() return hits end
