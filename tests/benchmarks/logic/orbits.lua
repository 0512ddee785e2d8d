local size, tools = ...
local moons, sin, cos, sqrt = tools.array(size * 4), math.sin, math.cos, math.sqrt
for i = 1, size * 4, 4 do moons[i + 1] = tools.between(0.2, 1) end

local function tick()
  local moons, dt = moons, 1 / 60
  for i = 1, size * 4, 4 do
    local distance = moons[i + 1]
    local angle = moons[i] + dt / (distance * sqrt(distance))
    moons[i], moons[i + 2], moons[i + 3] = angle, cos(angle) * distance, sin(angle) * distance
  end
end

return tick, function()
  local total = 0
  for i = 1, size * 4, 4 do total = total + math.abs(moons[i + 2]) end
  return total
end
