-- Runs one Lua workload: peer.lua FILE tables|ffi SIZE TICKS.
-- Prints its result, and then the median milliseconds of a tick.
local file, storage, size, ticks = arg[1], arg[2], tonumber(arg[3]), tonumber(arg[4])
local tools = {}

-- Zeros from 1 to count. The C type counts only for FFI arrays.
function tools.array(count, c_type)
  if storage == "ffi" then return require("ffi").new((c_type or "double") .. "[?]", count + 1) end
  local cells, zero = {}, c_type and 0 or 0.0
  for i = 1, count do cells[i] = zero end
  return cells
end

local dice = 1
function tools.roll()
  dice = (dice * 75 + 74) % 65537
  return dice
end

function tools.between(low, high)
  return low + (high - low) * tools.roll() / 65536
end

-- How far the points lie from the axes, in all.
function tools.spread(xs, ys)
  local total = 0
  for i = 1, size do total = total + math.abs(xs[i]) + math.abs(ys[i]) end
  return total
end

local tick, result = assert(loadfile(file))(size, tools)

-- In batches, since a small tick is shorter than the clock's step.
local batches, times, done = 20, {}, 0
for batch = 1, batches do
  local began, first = os.clock(), done
  while done < ticks * batch / batches do
    tick(done)
    done = done + 1
  end
  times[batch] = (os.clock() - began) * 1000 / (done - first)
end
table.sort(times)
print(string.format("%.9g", result()))
print(times[batches / 2 + 1])
