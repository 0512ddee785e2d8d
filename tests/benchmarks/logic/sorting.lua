local size, tools = ...
local depths, roll, floor = tools.array(size, "int"), tools.roll, math.floor

local function sort(values, low, high)
  if high - low < 12 then
    for i = low + 1, high do
      local value, j = values[i], i - 1
      while j >= low and values[j] > value do
        values[j + 1] = values[j]
        j = j - 1
      end
      values[j + 1] = value
    end
    return
  end
  local pivot, i, j = values[floor((low + high) / 2)], low, high
  while i <= j do
    while values[i] < pivot do i = i + 1 end
    while values[j] > pivot do j = j - 1 end
    if i <= j then
      values[i], values[j] = values[j], values[i]
      i, j = i + 1, j - 1
    end
  end
  sort(values, low, j)
  return sort(values, i, high)
end

local function tick()
  for i = 1, size do depths[i] = roll() end
  sort(depths, 1, size)
end

return tick, function()
  local total = 0
  for i = 1, size do total = total + depths[i] % ((i - 1) % 50 + 2) end
  return total
end
