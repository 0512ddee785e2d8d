local size, tools = ...
local array, roll, floor, max = tools.array, tools.roll, math.floor, math.max
local tiles = array(64 * 64, "int")
local xs, ys, vxs, vys = array(size), array(size), array(size), array(size)
for i = 1, 64 * 64 do tiles[i] = roll() % 9 == 0 and 1 or 0 end
for i = 1, size do xs[i], ys[i], vxs[i] = roll() % 64, roll() % 64, (roll() % 16 - 7.5) / 32 end

local function solid(x, y)
  return x < 0 or x >= 64 or y < 0 or y >= 64 or tiles[floor(y) * 64 + floor(x) + 1] ~= 0
end

local function tick()
  local xs, ys, vxs, vys = xs, ys, vxs, vys
  for i = 1, size do
    local x, y, vx, vy = xs[i], ys[i], vxs[i], max(vys[i] - 1 / 64, -0.5)
    if solid(x + vx, y) then vxs[i] = -vx else x = x + vx end
    if solid(x, y + vy) then vy = vy < 0 and 0.375 or 0.0 else y = y + vy end
    xs[i], ys[i], vys[i] = x, y, vy
  end
end

return tick, function()
  local total = 0
  for i = 1, size do total = total + floor(xs[i]) + floor(ys[i]) end
  return total
end
