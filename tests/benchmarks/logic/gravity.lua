local size, tools = ...
local array, between, sqrt = tools.array, tools.between, math.sqrt
local star_xs, star_ys, masses, stars = array(8), array(8), array(8), 5
local xs, ys, vxs, vys = array(size), array(size), array(size), array(size)
for s = 1, stars do star_xs[s], star_ys[s], masses[s] = between(-1, 1), between(-1, 1), 0.01 end
for i = 1, size do xs[i], ys[i] = between(-1, 1), between(-1, 1) end

-- The long loop is the inner one, which is quicker than the other way round.
local function tick()
  local xs, ys, vxs, vys, dt = xs, ys, vxs, vys, 1 / 60
  for s = 1, stars do
    local x, y, mass = star_xs[s], star_ys[s], masses[s]
    for i = 1, size do
      local dx, dy = x - xs[i], y - ys[i]
      local square = dx * dx + dy * dy + 0.1
      local pull = mass / (square * sqrt(square))
      vxs[i], vys[i] = vxs[i] + dx * pull * dt, vys[i] + dy * pull * dt
    end
  end
  for i = 1, size do xs[i], ys[i] = xs[i] + vxs[i] * dt, ys[i] + vys[i] * dt end
end

return tick, function() return tools.spread(xs, ys) end
