// A vertex comes at its blade's root, with its corner of the blade as `uv`. Its `color` holds the metres within which
// the blade is seen, and whether it may flower.

struct Meadow {
    /// The ground's chart: its corner along x and z, and the metres that it covers. @default(-1e9, -1e9, 2e9, 2e9)
    chart: vec4f,
    /// The blades'. @color
    green: vec3f,
    /// The tallest blades', in metres.
    height: f32,
    /// The tips', and that of dry patches. @color
    dry: vec3f,
    /// How far tips curl over, in heights. @default(0.7) @range(0, 0.8)
    curl: f32,
    /// Metres a second along x and z. @default(2.0, 0.8)
    wind: vec2f,
    /// The lowest and the highest ground.
    levels: vec2f,
    /// @color
    first_flower: vec3f,
    /// How much light passes through a blade, so that it is lit as if it faced the sky. @default(0.73) @range(0, 1)
    translucency: f32,
    /// @color
    second_flower: vec3f,
    /// The tallest blades' metres where it is not mown; 0 if it all is.
    wild: f32,
    /// @color
    third_flower: vec3f,
}
@group(2) @binding(0) var<uniform> meadow: Meadow;
/// The ground's height in red and green, in blue how tall grass grows, and in alpha how wild.
@group(2) @binding(1) var ground: texture_2d<f32>;

const SNAP: f32 = 0.125;
// Half a blade's width in metres, and the angle below which it is not let shrink: a pixel or two. Then a flower's.
const HALF_WIDTH: f32 = 0.006;
const HALF_ANGLE: f32 = 0.002;
const FLOWER_RADIUS: f32 = 0.03;
const FLOWER_ANGLE: f32 = 0.0024;
// The share of its reach at which a blade starts to sink away.
const FULL_GROWN: f32 = 0.75;
// As in `meadow.rs`: the v of a flower's middle, and how far wild grass leans.
const HEAD: f32 = 4.0;
const MOST_SUPPLE: f32 = 1.5;
const POLLEN: vec3f = vec3(0.7, 0.42, 0.02);

fn vertex(given: Vertex) -> Vertex {
    var v = given;
    // The cell's place comes by way of the eye's, and is rounded so that the hash does not change as the eye moves.
    let cell = round(v.world_from_object[3].xz / SNAP);
    let at = cell * SNAP + v.position.xz;
    let luck = chance(vec3(bitcast<vec2u>(v.position.xz), u32(i32(cell.x)) * 65599u + u32(i32(cell.y))));
    let more_luck = fract(luck.xyzx * vec4(47.0, 61.0, 53.0, 331.0));

    let on_chart = (at - meadow.chart.xy) / meadow.chart.zw;
    let size = textureDimensions(ground);
    let texel = textureLoad(ground, min(vec2u(saturate(on_chart) * vec2f(size)), size - 1u), 0);
    let lushness = select(0.0, texel.b, all(on_chart == saturate(on_chart)));
    v.position.y += mix(meadow.levels.x, meadow.levels.y, (texel.r * 256.0 + texel.g) / 257.0);

    // Each of these bends the next, so that no pattern shows: from tens of metres down to tussocks.
    let swells = wave(vec4(0.071, -0.113, 0.037, 0.19) * at.x + vec4(0.093, 0.059, -0.131, 0.16) * at.y);
    let drifts = wave(0.22 * swells + vec4(0.09, -0.06, 0.04, 0.13) * at.x + vec4(0.05, 0.11, 0.14, -0.1) * at.y);
    let tussocks = wave(0.3 * drifts + vec4(0.83, -0.37, 0.31, 1.3) * at.x + vec4(0.41, 0.97, -0.29, -0.9) * at.y);
    let vigour = dot(tussocks, vec4(0.3, 0.3, 0.25, 0.15));
    let wild = f32(meadow.wild > 0.0) * saturate(texel.a * (1.5 + vigour));

    let kind = vec3f(vec3(floor(3.0 * more_luck.z)) == vec3(0.0, 1.0, 2.0));
    let blooms = v.color.y * f32(wild * (0.7 + 0.8 * dot(kind, drifts.xyz) + 0.3 * vigour) > more_luck.w);
    let away = distance(vec3(at.x, v.position.y, at.y), v.eye_position);
    let grown = (1.0 - smoothstep(FULL_GROWN * v.color.x, v.color.x, away)) * lushness;
    let if_mown = meadow.height * mix(0.5, 1.0, luck.x) * (0.78 + 0.06 * drifts.w + 0.16 * vigour);
    let stature = mix(mix(0.35, 0.7, max(blooms, saturate(v.color.x / 20.0))), 1.0, luck.x * luck.x);
    let height = grown * mix(if_mown, meadow.wild * stature * (0.74 + 0.14 * drifts.w + 0.12 * vigour), wild);
    let half_width = max(HALF_WIDTH, HALF_ANGLE * away * (1.0 + 0.5 * wild)) * sqrt(grown);

    let facing = normalize(wave(luck.y + vec4(0.0, 0.25, 0.0, 0.0)).xy);
    let is_head = v.uv.y > 2.0;
    let up = min(v.uv.y, 1.0);
    // The wind shears the blade, and it curls over by itself. `slope` is the shear at this height.
    let supple = min(1.0, MOST_SUPPLE * meadow.height / max(height, 1e-6));
    let lean = push(meadow.wind, at, v.time, luck.z) * supple;
    let curl = facing * (meadow.curl * (2.0 * luck.z - 1.0) * up * supple);
    let slope = lean + 2.0 * curl;
    let aside = vec2(facing.y, -facing.x) * select(v.uv.x * half_width, 0.0, is_head) + (lean + curl) * (up * height);
    // A flower is tipped halfway toward the eye.
    let back = normalize(at - v.eye_position.xz + 0.4 * facing);
    let petal = vec3(-back.y, 0.0, back.x) * v.uv.x + vec3(back.x, 1.0, back.y) * (0.7 * (v.uv.y - HEAD));
    let radius = max(FLOWER_RADIUS, FLOWER_ANGLE * away) * mix(0.6, 1.0, luck.y) * grown * blooms * f32(is_head);
    v.position += vec3(aside.x, up * height, aside.y) + petal * radius;
    // The inverse transpose of that shear.
    v.normal = vec3(facing.x, -dot(facing, slope), facing.y);

    let nearness = 1.0 - smoothstep(2.0, 20.0, away);
    let seeding = wild * up * saturate(0.33 + 0.5 * drifts.w + 0.2 * vigour) * (1.0 - blooms);
    let own_dryness = 0.2 * up * up + 0.4 * pow(more_luck.y, 6.0);
    let patchiness = 0.1 + 0.1 * drifts.x + 0.08 * drifts.z - 0.2 * vigour;
    let dryness = saturate(patchiness + seeding + mix(0.4, 1.0, nearness) * own_dryness);
    // Blades shade each other's feet. From afar their tops are most of what is seen.
    let shade = mix(mix(0.75, 0.45, nearness), 1.25, up) * (1.0 + 0.4 * (more_luck.x - 0.5) - 0.22 * vigour);
    let bloom = mat3x3(meadow.first_flower, meadow.second_flower, meadow.third_flower) * kind;
    v.color = vec4(select(mix(meadow.green, meadow.dry, dryness) * shade, bloom, is_head), nearness);
    return v;
}

// Five petals round an eye. What lies between them is green, as cutting it out would slow every blade.
fn flower(at: vec2f, color: vec3f) -> vec3f {
    let out = length(at) + 1e-6;
    let c = at.x / out;
    let petals = c * (5.0 + c * c * (16.0 * c * c - 20.0));
    let inner = select(color * mix(0.7, 1.0, out), POLLEN, out < 0.24);
    return select(meadow.green, inner, out < 0.62 + 0.38 * sqrt(saturate(0.5 + 0.5 * petals)));
}

fn surface(point: Point, standard: Surface) -> Surface {
    var s = standard;
    let is_head = point.uv.y > 2.0;
    // A far blade stands for many that face every way. The vertex's alpha is its nearness.
    let upward = meadow.translucency * (1.0 + (1.0 - meadow.translucency) * (1.0 - point.color.a));
    s.normal = mix(s.normal, vec3(0.0, 1.0, 0.0), select(upward, 0.9, is_head));
    s.base_color = select(s.base_color, flower(point.uv - vec2(0.0, HEAD), s.base_color), is_head);
    s.alpha = 1.0;
    return s;
}
