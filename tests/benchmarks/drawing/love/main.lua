-- love . WORK FRAMES PICTURE [SETTINGS...] prints the median time of a frame, in milliseconds.
-- As with Afterglow's frame_ms, a frame is all that follows the tick until the GPU has finished an
-- 8-bit picture. Handing that to the display is left out.
local ffi = require("ffi")
ffi.cdef("void glFinish(void);")
local gl = ffi.load("libGL.so.1")

local function write_picture(path)
    love.graphics.captureScreenshot(function(picture)
        local file = assert(io.open(path, "wb"))
        file:write(picture:encode("png"):getString())
        file:close()
    end)
end

function love.run()
    local given = love.arg.parseGameArguments(arg)
    local work = require(given[1])(unpack(given, 4))
    local times = {}
    for frame = 1, tonumber(given[2]) do
        work.tick(frame - 1)
        local start = love.timer.getTime()
        work.draw()
        love.graphics.flushBatch()
        gl.glFinish()
        times[frame] = (love.timer.getTime() - start) * 1000
    end
    if given[3] ~= "-" then write_picture(given[3]) end
    love.graphics.present()
    table.sort(times)
    print(times[math.floor(#times / 2) + 1])
    return function() return 0 end
end

function love.errorhandler(message)
    io.stderr:write(message, "\n")
    os.exit(1)
end
