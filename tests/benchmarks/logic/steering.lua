local size, tools = ...
local array, between = tools.array, tools.between
local sin, cos, sqrt, min, max, pi = math.sin, math.cos, math.sqrt, math.min, math.max, math.pi
local atan2 = math.atan2 or math.atan
local xs, ys, headings = array(size), array(size), array(size)
for i = 1, size do xs[i], ys[i], headings[i] = between(-9, 9), between(-9, 9), between(-3, 3) end

local function tick(now)
  local xs, ys, headings, tau = xs, ys, headings, 2 * pi
  local target_x, target_y = cos(now / 60), sin(now / 60)
  for i = 1, size do
    local x, y, heading = xs[i], ys[i], headings[i]
    local dx, dy = target_x - x, target_y - y
    local turn = (atan2(dy, dx) - heading + pi) % tau - pi
    heading = (heading + min(max(turn, -0.05), 0.05) + pi) % tau - pi
    local speed = sqrt(dx * dx + dy * dy) * (0.1 / 60)
    xs[i], ys[i], headings[i] = x + cos(heading) * speed, y + sin(heading) * speed, heading
  end
end

return tick, function() return tools.spread(xs, ys) end
