local size, tools = ...
local array, roll, abs = tools.array, tools.roll, math.abs
local modes, timers, places = array(size, "int"), array(size, "int"), array(size, "int")
local ways, healths, blows = array(size, "int"), array(size, "int"), 0
for i = 1, size do
  modes[i], timers[i], places[i], ways[i], healths[i] = roll() % 5, roll() % 30, roll() % 400, 1, 20
end

local function tick(now)
  local IDLE, PATROL, CHASE, ATTACK, FLEE = 0, 1, 2, 3, 4
  local modes, timers, places, ways, healths = modes, timers, places, ways, healths
  local player, struck = now * 7 % 400, 0
  for i = 1, size do
    local mode, timer, place = modes[i], timers[i] - 1, places[i]
    local gap = player - place
    if mode == IDLE then
      if healths[i] < 20 then healths[i] = healths[i] + 1 end
      if timer <= 0 then modes[i], timer = PATROL, 20 + place % 13 end
    elseif mode == PATROL then
      place = place + ways[i]
      places[i] = place
      if place <= 0 then ways[i] = 1 elseif place >= 400 then ways[i] = -1 end
      if abs(gap) < 40 then modes[i], timer = CHASE, 15
      elseif timer <= 0 then modes[i], timer = IDLE, 9 end
    elseif mode == CHASE then
      places[i] = place + (gap > 0 and 2 or -2)
      if abs(gap) < 10 then modes[i], timer = ATTACK, 6
      elseif timer <= 0 then modes[i], timer = PATROL, 25 end
    elseif mode == ATTACK then
      local health = healths[i] - 2
      healths[i], struck = health, struck + 1
      if health < 10 then modes[i], timer = FLEE, 12
      elseif timer <= 0 then modes[i], timer = CHASE, 10 end
    else
      places[i] = place + (gap > 0 and -3 or 3)
      if timer <= 0 then modes[i], timer = IDLE, 14 end
    end
    timers[i] = timer
  end
  blows = blows + struck
end

return tick, function() return blows end
