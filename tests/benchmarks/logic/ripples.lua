local size, tools = ...
local heights, speeds, roll = tools.array(size * size), tools.array(size * size), tools.roll

local function tick()
  local heights, speeds, size = heights, speeds, size
  local drop_x = 2 + roll() % (size - 2)
  local drop = (1 + roll() % (size - 2)) * size + drop_x
  heights[drop] = heights[drop] + 1
  for y = 1, size - 2 do
    for i = y * size + 2, y * size + size - 1 do
      local around = heights[i - 1] + heights[i + 1] + heights[i - size] + heights[i + size]
      speeds[i] = (speeds[i] + around * 0.25 - heights[i]) * 0.98
    end
  end
  for i = 1, size * size do heights[i] = heights[i] + speeds[i] end
end

return tick, function()
  local total = 0
  for i = 1, size * size do total = total + math.abs(heights[i]) end
  return total
end
