# A game for each row of limits.txt, of the size $1. Each function prints the script, writes any
# other files to the current folder, and may set the `arguments` that afterglow is run with.

# Prints the awk format $2 for each number from 1 to $1. Its first `%d` takes the number, and the
# second the number before.
each() { awk -v n="$1" -v text="$2" 'BEGIN { for (i = 1; i <= n; i++) printf text, i, i - 1 }'; }
# Fills the file $2 with the byte $3 up to the size $1.
pad() { head -c $(($1 - $(stat -c %s "$2"))) /dev/zero | tr '\0' "$3" >>"$2"; }
four_bytes() { printf "$(printf '\\x%02x' $(($1 & 255)) $(($1 >> 8 & 255)) $(($1 >> 16)) 0)"; }
blank_png() { ffmpeg -v error -nostdin -f lavfi -i "color=size=$1x$1" -frames:v 1 "$2"; }
# Writes the shader whose mainImage has the statements $1, after the standard input.
shader() {
    { cat && echo "void mainImage(out vec4 c, in vec2 p) { c = vec4(0); $1 }"; } >"${2:-scene.glsl}"
    arguments=(check .)
}

source_bytes() { head -c "$1" <(yes '// A comment, which costs nothing but its bytes.'); }

tokens() {
    echo 'array a[] = {'
    each $((($1 - 8) / 2)) '7,\n'
    echo '};'
    each $(($1 % 2)) ';'
}

# In thousands.
operations() {
    echo "var x; inline thousand = x$(each 499 ' + x' | sed 's/+ x + x + x + x/+ (x + x + x + x)/g');"
    each "$1" 'x = thousand;\n'
}

# In millions.
state_cells() { each "$1" 'array a%d[1000, 1000];\n'; }

pool_items() {
    echo "pool p[$1] { x, y } start { while (room(p)) spawn(p); } for (i in p) i.x += 1;"
}

# In units of 8,000.
collision_pairs() {
    echo "pool a[8000] { x, y, radius = 1 } pool b[$1] { x, y, radius = 1 } var pairs;
        start { while (room(a)) spawn(a); while (room(b)) spawn(b); }
        for (i, j in collisions(a, b)) pairs++;
        assert(pairs == 8000 * $1);"
}

# In millions of bytes.
property_strings() {
    echo "inline NOTES = \"c$(each 999999 ' ')\"; sound s = synth {};"
    each "$1" 'sound song%d = song { track = { s, NOTES } };\n'
}

stored_entries() {
    echo 'sound s = synth {}; mesh m = shape { points = {'
    each $(($1 / 3 - 1)) '1, 2, 3, ' | fold -w 1800
    echo '}, face = { 0, 1, 2 }'
    each $(($1 % 3 + 5)) ', glow = 1'
    echo '};'
    arguments=(pack . -o ../game.cart)
}

shader_bytes() {
    shader '' </dev/null
    pad "$1" scene.glsl '\n'
}

# In uses of about 2,000 tokens.
shader_macro_tokens() {
    shader "$(each "$1" 'NOTHING(THOUSAND)\n')" <<<"#define NOTHING(x) DROP(x)
#define DROP(x)
#define THOUSAND $(each 500 'x ')"
}

# In thousands.
shader_call_tokens() {
    shader "$(each "$1" 'thousand();\n')" <<<"void thousand() { $(each 1000 ';') }"
}

shader_macro_depth() {
    shader "c.r = $(each "$1" 'SAME(')1.$(each "$1" ')');" <<<'#define SAME(x) x'
}

shader_includes() {
    for ((n = 1; n < $1; n++)); do echo "#include \"$((n + 1)).glsl\"" >$n.glsl; done
    touch "$1.glsl"
    shader '' <<<'#include "1.glsl"'
}

shader_call_depth() {
    shader "f$(($1 - 1))();" <<<"void f0() {} $(each $(($1 - 1)) 'void f%d() { f%d(); }\n')"
}

shader_numbers() {
    each "$1" 'var v%d;\n'
    shader "$(each "$1" 'c += game.v%d;\n')" <<<'#include <afterglow.glsl>'
}

shader_arrays() {
    each "$1" 'array a%d[2];\n'
    shader "$(each "$1" 'c += game.a%d[iFrame];\n')" <<<'#include <afterglow.glsl>'
}

shader_pool_loops() {
    each "$1" 'pool p%d[2] { x, y }\n'
    shader "$(each "$1" 'all_of(p%d, i) c += i.x;\n')" <<<'#include <afterglow.glsl>'
}

shader_buffers() {
    local file=scene.glsl
    for ((n = 1; n <= $1; n++)); do
        shader 'c = texture(iChannel0, p);' $file <<<"#iChannel0 \"$n.glsl\""
        file=$n.glsl
    done
    shader '' $file </dev/null
}

shader_images() {
    images "$1"
    shader "$(each "$1" 'c += texture(i%d, p);\n')" <<<'#include <afterglow.glsl>'
}

image_file_bytes() {
    blank_png 256 a.png
    truncate -s "$1" a.png
    echo 'image i = "a.png";'
}

images() {
    blank_png 2 a.png
    each "$1" 'image i%d = "a.png";\n'
}

image_megapixels() {
    blank_png 1024 a.png
    each "$1" 'image i%d = "a.png";\n'
}

# Of mono sound at 48 kHz, in files short enough to be kept in memory.
sound_seconds() {
    ffmpeg -v error -nostdin -f lavfi -i sine=r=48000 -t 1 1.wav -t 4 4.wav
    each $(($1 / 4)) 'sound long%d = "4.wav";\n'
    each $(($1 % 4)) 'sound short%d = "1.wav";\n'
}

arpeggio_steps() { echo "sound s = synth { arpeggio = { $(each "$1" '7,') } };"; }

song_notes() {
    echo "sound s = synth {}; sound tune = song { track = { s, \"([cdef]*100)*$(($1 / 400))
        $(each $(($1 % 400)) c)\" } };" | tr -d '\n'
}

terrain_side() { echo "array h[$1, $1]; terrain { heights = h } h[9, 9] = 3; print(ground(9, 9));"; }

mesh_file_bytes() {
    stl_triangles 1
    truncate -s "$1" a.stl
}

stl_triangles() {
    { head -c 80 /dev/zero && four_bytes "$1"; } >a.stl
    truncate -s $((84 + 50 * $1)) a.stl
    echo 'mesh m = "a.stl";'
}

obj_triangles() {
    awk -v n="$1" 'BEGIN {
        for (i = 0; i < n + 2; i++) print "v", int(i / 2), i % 2, i % 7
        for (i = 1; i <= n; i++) print "f", i, i + 1, i + 2
    }' >a.obj
    echo 'mesh m = "a.obj";'
}

game_triangles() {
    each $(($1 / 1000)) 'mesh cylinder%d = cylinder { sides = 251 };\n'
    each $(($1 % 1000)) 'mesh extra%d = shape { points = { 0, 0, 0 }, face = { 0, 0, 0 } };\n'
}

# A hundred stars, whose outlines are slow to cut into triangles.
face_points() {
    awk -v n="$1" 'BEGIN {
        print "mesh m = shape { points = {"
        for (i = 0; i < n; i++) print (1 + i % 2) * cos(6.283 * i / n) ",", (1 + i % 2) * sin(6.283 * i / n) ", 0,"
        print "}"
    }'
    each 100 ", face = { 0$(each $(($1 - 1)) ', %d') }\n"
    echo '};'
}

# Each is declared before its part, so that none is built yet when it is needed.
part_depth() {
    each $(($1 - 1)) 'mesh m%d = shape { part = m%d };\n' | tac
    echo 'mesh m0 = cube {};'
}

cartridge_megabytes() {
    stl_triangles 1
    truncate -s "$1M" a.stl
    arguments=(pack . -o ../game.cart)
}

recording_bytes() {
    each $(($1 / 64)) '%d +LEFT -LEFT MOUSE_X 0.25 MOUSE_Y -0.125\n' >input.txt
    pad "$1" input.txt '\n'
    arguments+=(--replay input.txt)
}

recording_tick() {
    echo "$1 +LEFT" >input.txt
    arguments+=(--replay input.txt)
}
