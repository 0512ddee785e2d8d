local size, tools = ...
local array, between = tools.array, tools.between
local xs, ys, vxs, vys = array(size), array(size), array(size), array(size)
for i = 1, size do
  xs[i], ys[i], vxs[i], vys[i] = between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)
end

local function tick()
  local xs, ys, vxs, vys, dt = xs, ys, vxs, vys, 1 / 60
  for i = 1, size do
    local vx, vy = vxs[i], vys[i] - 0.5 * dt
    local x, y = xs[i] + vx * dt, ys[i] + vy * dt
    if x < -1 or x > 1 then vxs[i] = -vx end
    if y < -1 then y, vy = -2 - y, -vy end
    xs[i], ys[i], vys[i] = x, y, vy
  end
end

return tick, function() return tools.spread(xs, ys) end
