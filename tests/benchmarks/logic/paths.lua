local size, tools = ...
local array, floor, count = tools.array, math.floor, size * size
local costs, distances = array(count, "int"), array(count, "int")
local keys, cells, heap_size = array(count * 4, "int"), array(count * 4, "int"), 0
for y = 1, size - 2 do
  for x = 2, size - 1 do costs[y * size + x] = tools.roll() % 6 end
end
local half = bit and function(n) return bit.rshift(n, 1) end or function(n) return floor(n / 2) end

local function push(key, cell)
  local at = heap_size + 1
  heap_size = at
  while at > 1 do
    local parent = half(at)
    if keys[parent] <= key then break end
    keys[at], cells[at] = keys[parent], cells[parent]
    at = parent
  end
  keys[at], cells[at] = key, cell
end

local function pop()
  local key, cell, last, at = keys[heap_size], cells[heap_size], heap_size - 1, 1
  heap_size = last
  while at * 2 <= last do
    local child = at * 2
    if child < last and keys[child + 1] < keys[child] then child = child + 1 end
    if key <= keys[child] then break end
    keys[at], cells[at] = keys[child], cells[child]
    at = child
  end
  keys[at], cells[at] = key, cell
end

local function visit(cell, so_far)
  local cost = costs[cell]
  if cost > 0 and so_far + cost < distances[cell] then
    distances[cell] = so_far + cost
    push(so_far + cost, cell)
  end
end

local function tick(now)
  for i = 1, count do distances[i] = 9999 end
  local origin = floor(size / 2) * size + 2 + now % (size - 2)
  distances[origin] = 0
  push(0, origin)
  while heap_size > 0 do
    local so_far, cell = keys[1], cells[1]
    pop()
    if so_far <= distances[cell] then
      visit(cell - 1, so_far)
      visit(cell + 1, so_far)
      visit(cell - size, so_far)
      visit(cell + size, so_far)
    end
  end
end

return tick, function()
  local total = 0
  for i = 1, count do total = total + distances[i] % 100 end
  return total
end
