local size, tools = ...
local array, count = tools.array, size * size
local walls, steps, queue = array(count, "int"), array(count, "int"), array(count, "int")
for i = 1, count do walls[i] = tools.roll() % 5 == 0 and 1 or 0 end

local function visit(cell, distance, tail)
  if walls[cell] ~= 0 or steps[cell] >= 0 then return tail end
  steps[cell], queue[tail + 1] = distance, cell
  return tail + 1
end

local function tick(now)
  for i = 1, count do steps[i] = -1 end
  local head, tail = 1, 1
  queue[1] = math.floor(size / 2) * size + now % size + 1
  steps[queue[1]] = 0
  while head <= tail do
    local cell = queue[head]
    local x, distance = (cell - 1) % size, steps[cell] + 1
    if x < size - 1 then tail = visit(cell + 1, distance, tail) end
    if x > 0 then tail = visit(cell - 1, distance, tail) end
    if cell + size <= count then tail = visit(cell + size, distance, tail) end
    if cell > size then tail = visit(cell - size, distance, tail) end
    head = head + 1
  end
end

return tick, function()
  local total = 0
  for i = 1, count do total = total + steps[i] % 100 end
  return total
end
