local size, tools = ...
local sand, roll = tools.array(size * size, "int"), tools.roll
for i = 1, size * size do sand[i] = roll() % 3 == 0 and 1 or 0 end

local function tick()
  local sand = sand
  for _ = 1, size / 8 do
    sand[(size - 1) * size + roll() % size + 1] = 1
    sand[roll() % size + 1] = 0
  end
  for y = 1, size - 1 do
    for x = 1, size do
      local cell = y * size + x
      if sand[cell] ~= 0 then
        local below = cell - size
        if sand[below] == 0 then
          sand[below], sand[cell] = 1, 0
        elseif x > 1 and sand[below - 1] == 0 then
          sand[below - 1], sand[cell] = 1, 0
        elseif x < size and sand[below + 1] == 0 then
          sand[below + 1], sand[cell] = 1, 0
        end
      end
    end
  end
end

return tick, function()
  local total = 0
  for i = 1, size * size do total = total + sand[i] * ((i - 1) % 7) end
  return total
end
