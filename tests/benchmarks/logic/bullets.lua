local size, tools = ...
local array, between = tools.array, tools.between
local sin, cos, abs = math.sin, math.cos, math.abs
local xs, ys, vxs, vys = array(size * 2), array(size * 2), array(size * 2), array(size * 2)
local ring, count, grazes = size / 50, 0, 0

local function tick(now)
  local xs, ys, vxs, vys, n, grazed, dt = xs, ys, vxs, vys, count, 0, 1 / 60
  for i = 0, ring - 1 do
    local angle, speed = now % 100 * 0.05 + i * (2 * math.pi / ring), between(1, 2)
    n = n + 1
    xs[n], ys[n], vxs[n], vys[n] = 0.0, 0.0, cos(angle) * speed, sin(angle) * speed
  end
  -- Backwards, so that the last bullet can fill a hole.
  for i = n, 1, -1 do
    local vx, vy = vxs[i], vys[i]
    vx, vy = vx - vy * 0.005, vy + vx * 0.005
    local x, y = xs[i] + vx * dt, ys[i] + vy * dt
    if x * x + (y + 0.8) * (y + 0.8) < 0.01 then grazed = grazed + 1 end
    if abs(x) > 1.5 or abs(y) > 1 then
      xs[i], ys[i], vxs[i], vys[i] = xs[n], ys[n], vxs[n], vys[n]
      n = n - 1
    else
      xs[i], ys[i], vxs[i], vys[i] = x, y, vx, vy
    end
  end
  count, grazes = n, grazes + grazed
end

return tick, function() return grazes + count end
