-- The discs of ../discs, as one streamed SpriteBatch added to a 16-bit canvas that fades in place.
local ffi = require("ffi")
local graphics = love.graphics

local function disc_image(side)
    local data = love.image.newImageData(side, side)
    data:mapPixel(function(x, y)
        local distance = math.sqrt((2 * x + 1 - side) ^ 2 + (2 * y + 1 - side) ^ 2) / side
        return 1, 1, 1, math.max(1 - distance, 0)
    end)
    return graphics.newImage(data)
end

return function(...)
    local settings = { ... }
    local count, radius = tonumber(settings[1]), tonumber(settings[2])
    local spread, brightness = tonumber(settings[3]), tonumber(settings[4])
    local width = spread * 16 / 9
    local a, b, c = 1, 2, 3
    local function scatter()
        a, b, c = a * 171 % 30269, b * 172 % 30307, c * 170 % 30323
        return (a / 30269 + b / 30307 + c / 30323) % 1 * 2 - 1
    end

    local discs = ffi.new("struct { float x, y, vx, vy; }[?]", count)
    for i = 0, count - 1 do
        local d = discs[i]
        d.x = scatter() * width
        d.y = scatter() * spread
        d.vx = scatter() * 0.3
        d.vy = scatter() * 0.3
    end

    local batch = graphics.newSpriteBatch(disc_image(2 * radius), count, "stream")
    local trails = graphics.newCanvas(1280, 720, { format = "rgba16f" })
    trails:setFilter("nearest")
    local work = {}

    function work.tick()
        for i = 0, count - 1 do
            local d = discs[i]
            d.x, d.y = d.x + d.vx / 60, d.y + d.vy / 60
            if math.abs(d.x) > width then d.vx = -d.vx end
            if math.abs(d.y) > spread then d.vy = -d.vy end
        end
    end

    function work.draw()
        batch:clear()
        for i = 0, count - 1 do
            local x, y = 640 + discs[i].x * 360 - radius, 360 - discs[i].y * 360 - radius
            if x > -2 * radius and x < 1280 and y > -2 * radius and y < 720 then batch:add(x, y) end
        end
        graphics.setCanvas(trails)
        graphics.setBlendMode("multiply", "premultiplied")
        graphics.setColor(0.9, 0.9, 0.9)
        graphics.rectangle("fill", 0, 0, 1280, 720)
        graphics.setBlendMode("add")
        graphics.setColor(1, 0.5, 0.2, brightness)
        graphics.draw(batch)
        graphics.setCanvas()
        graphics.setBlendMode("replace", "premultiplied")
        graphics.setColor(1, 1, 1)
        graphics.draw(trails)
    end

    return work
end
