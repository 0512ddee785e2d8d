local size, tools = ...
local array, between, max = tools.array, tools.between, math.max
local xs, ys, vxs, vys = array(size), array(size), array(size), array(size)
local axs, ays = array(size), array(size)
for i = 1, size do
  xs[i], ys[i] = between(-1, 1), between(-1, 1)
  vxs[i], vys[i] = between(-0.1, 0.1), between(-0.1, 0.1)
end

local function tick()
  local xs, ys, vxs, vys, sight, dt = xs, ys, vxs, vys, 12 / size, 1 / 60
  for i = 1, size do
    local x, y, vx, vy, near, pull_x, pull_y = xs[i], ys[i], vxs[i], vys[i], 0, 0.0, 0.0
    for j = 1, size do
      local dx, dy = xs[j] - x, ys[j] - y
      local square = dx * dx + dy * dy
      if square < sight and j ~= i then
        local attraction = 1 - sight * 0.5 / (square + sight * 0.1)
        near = near + 1
        pull_x = pull_x + dx * attraction + vxs[j] - vx
        pull_y = pull_y + dy * attraction + vys[j] - vy
      end
    end
    axs[i], ays[i] = pull_x / max(near, 1), pull_y / max(near, 1)
  end
  for i = 1, size do
    local vx, vy = vxs[i] + (axs[i] - xs[i] * 0.01) * dt, vys[i] + (ays[i] - ys[i] * 0.01) * dt
    xs[i], ys[i], vxs[i], vys[i] = xs[i] + vx * dt, ys[i] + vy * dt, vx, vy
  end
end

return tick, function() return tools.spread(xs, ys) end
