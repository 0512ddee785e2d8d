-- The text of ../text, in LÖVE's own font at about the same size.
local graphics = love.graphics
local pattern = "%06d The quick brown fox jumps over the lazy dog, and then the five boxing "
    .. "wizards jump %06d up."

return function()
    graphics.setFont(graphics.newFont(15))
    local lines = {}
    local work = {}

    function work.tick(tick)
        for line = 0, 39 do lines[line] = pattern:format(tick + line, tick * line) end
    end

    function work.draw()
        graphics.clear(0, 0, 0, 1)
        for line = 0, 39 do graphics.print(lines[line], 28, line * 18) end
    end

    return work
end
