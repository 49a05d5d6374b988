
// A vertex comes at its blade's root, with its corner of the blade as `uv`, and as `color` the metres within which the
// blade is seen.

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
    /// How much light passes through a blade, so that it is lit as if it faced the sky. @default(0.73) @range(0, 1)
    translucency: f32,
}
@group(2) @binding(0) var<uniform> meadow: Meadow;
/// The ground's height in red and green, and in blue how tall grass grows.
@group(2) @binding(1) var ground: texture_2d<f32>;

const SNAP: f32 = 0.125;
// Half a blade's width in metres, and the angle below which it is not let shrink: a pixel or two.
const HALF_WIDTH: f32 = 0.0065;
const HALF_ANGLE: f32 = 0.0023;
// The share of its reach at which a blade starts to sink away.
const FULL_GROWN: f32 = 0.75;

fn vertex(given: Vertex) -> Vertex {
    var v = given;
    // The cell's place comes by way of the eye's, and is rounded so that the hash does not change as the eye moves.
    let cell = round(v.world_from_object[3].xz / SNAP);
    let at = cell * SNAP + v.position.xz;
    let luck = chance(vec3(bitcast<vec2u>(v.position.xz), u32(i32(cell.x)) * 65599u + u32(i32(cell.y))));

    let on_chart = (at - meadow.chart.xy) / meadow.chart.zw;
    let size = textureDimensions(ground);
    let texel = textureLoad(ground, min(vec2u(saturate(on_chart) * vec2f(size)), size - 1u), 0);
    let lushness = select(0.0, texel.b, all(on_chart == saturate(on_chart)));
    v.position.y += mix(meadow.levels.x, meadow.levels.y, (texel.r * 256.0 + texel.g) / 257.0);

    let away = distance(vec3(at.x, v.position.y, at.y), v.eye_position);
    let grown = (1.0 - smoothstep(FULL_GROWN * v.color.x, v.color.x, away)) * lushness;
    let swells = wave(vec4(0.071, -0.113, 0.37, 0.83) * at.x + vec4(0.093, 0.059, -0.53, 0.61) * at.y);
    let patches = wave(0.22 * swells + vec4(0.05, 0.13, 0.29, 0.41) * at.yxyx);
    let height = meadow.height * grown * mix(0.5, 1.0, luck.x) * (0.78 + dot(patches, vec4(0.07, 0.03, 0.06, 0.06)));
    let half_width = max(HALF_WIDTH, HALF_ANGLE * away) * sqrt(grown);

    let facing = normalize(wave(luck.y + vec4(0.0, 0.25, 0.0, 0.0)).xy);
    let up = v.uv.y;
    // The wind shears the blade, and it curls over by itself. `slope` is the shear at this height.
    let lean = push(meadow.wind, at, v.time, luck.z);
    let curl = facing * (meadow.curl * (2.0 * luck.z - 1.0) * up);
    let slope = lean + 2.0 * curl;
    let aside = vec2(facing.y, -facing.x) * (v.uv.x * half_width) + (lean + curl) * (up * height);
    v.position += vec3(aside.x, up * height, aside.y);
    // The inverse transpose of that shear.
    v.normal = vec3(facing.x, -dot(facing, slope), facing.y);

    let nearness = 1.0 - smoothstep(2.0, 20.0, away);
    let own_dryness = 0.3 * up * up + 0.6 * pow(fract(luck.y * 61.0), 6.0);
    let dryness = saturate(0.12 + dot(patches, vec4(0.13, 0.12, 0.08, 0.04)) + nearness * own_dryness);
    // Blades shade each other's feet. From afar only their tops are seen.
    let shade = mix(1.0, mix(0.35, 1.3, up), nearness) * (1.0 + (0.12 + 0.3 * nearness) * (fract(luck.x * 47.0) - 0.5));
    v.color = vec4(mix(meadow.green, meadow.dry, dryness) * shade, nearness);
    return v;
}

fn surface(point: Point, standard: Surface) -> Surface {
    var s = standard;
    // A far blade stands for many that face every way. The vertex's alpha is its nearness.
    let upward = meadow.translucency * (1.0 + (1.0 - meadow.translucency) * (1.0 - point.color.a));
    s.normal = mix(s.normal, vec3(0.0, 1.0, 0.0), upward);
    s.alpha = 1.0;
    return s;
}
