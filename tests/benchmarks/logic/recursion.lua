local size = ...
local total = 0

local function best_score(stones, lead)
  if stones <= 0 then return lead end
  local best = -1000
  for taken = 1, 3 do
    local score = -best_score(stones - taken, -(lead + (stones * taken) % 5))
    if score > best then best = score end
  end
  return best
end

return function(now) total = total + best_score(size, now % 4) end, function() return total end
