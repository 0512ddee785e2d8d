local size, tools = ...
local array, random = tools.array, math.random
local xs, ys, vxs, lives = array(size), array(size), array(size), array(size)
for i = 1, size do lives[i] = random() end

local function tick()
  local xs, ys, vxs, lives, dt = xs, ys, vxs, lives, 1 / 60
  for i = 1, size do
    local vx = vxs[i] * 0.95 + (random() * 0.2 - 0.1)
    local x, y, life = xs[i] + vx * dt, ys[i] + 0.5 * dt, lives[i] - dt
    if life < 0 then x, y, life = random() * 0.4 - 0.2, 0.0, random() + 0.5 end
    xs[i], ys[i], vxs[i], lives[i] = x, y, vx, life
  end
end

return tick, function()
  local total = 0
  for i = 1, size do total = total + math.abs(xs[i]) + ys[i] end
  return total
end
