local size, tools = ...
local format = string.format
local lines, speeds = {}, tools.array(size)
local names = { "slime", "bat", "skeleton", "ghost" }
for i = 1, size do speeds[i] = tools.roll() % 1000 / 8 end

local function tick(now)
  for i = 0, size - 1 do
    lines[i + 1] = format("%s %d: %06d at %.1f m/s", names[i % 4 + 1], i, now * 10 + i, speeds[i + 1])
  end
end

local function result()
  local characters = 0
  for i = 1, size do characters = characters + #lines[i] end
  return characters
end

return tick, result
