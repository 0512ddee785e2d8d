-- The rule is a table and the wrap is precomputed, so that the inner loop has no branch.
local size, tools = ...
local array = tools.array
local cells, spare = array(size * size, "int"), array(size * size, "int")
for i = 1, size * size do cells[i] = tools.roll() % 3 == 0 and 1 or 0 end
local rule, lefts, rights = array(18, "int"), array(size, "int"), array(size, "int")
rule[4], rule[12], rule[13] = 1, 1, 1
for x = 1, size do lefts[x], rights[x] = (x - 2) % size + 1, x % size + 1 end

local function tick()
  local old, new, rule, lefts, rights = cells, spare, rule, lefts, rights
  for y = 0, size - 1 do
    local row, above, below = y * size, (y + 1) % size * size, (y - 1) % size * size
    for x = 1, size do
      local left, right = lefts[x], rights[x]
      local around = old[above + left] + old[above + x] + old[above + right]
        + old[row + left] + old[row + right]
        + old[below + left] + old[below + x] + old[below + right]
      new[row + x] = rule[old[row + x] * 9 + around + 1]
    end
  end
  cells, spare = new, old
end

return tick, function()
  local total = 0
  for i = 1, size * size do total = total + cells[i] end
  return total
end
