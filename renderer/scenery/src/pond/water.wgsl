
struct Pond {
    /// The depth chart's corner along x and z, and the metres that it covers.
    chart: vec4f,
    /// Where the bed cannot be seen. @color
    deep: vec3f,
    /// The metres of water that leave 1/e of the bed's colour.
    clarity: f32,
    /// Where the banks were seen from.
    lookout: vec3f,
    /// From 0 to 1.
    rain: f32,
    /// Metres a second along x and z. @default(2.0, 0.8)
    wind: vec2f,
    /// The depth in metres that foam reaches out to. @default(0.045) @range(0, 0.5)
    foam: f32,
    /// The nits of the brightest of the glows.
    brightest: f32,
    /// How bright the lamps are, from 0 to 1.
    lamp_level: f32,
}
@group(2) @binding(0) var<uniform> pond: Pond;
/// The square root of the depth, as a share of the deepest.
@group(2) @binding(1) var depths: texture_2d<f32>;
/// What stands around, with the square root of its distance as alpha. @color
@group(2) @binding(2) var banks: texture_2d<f32>;
/// The fourth root of what it gives off with the lamps lit, as a share of the brightest.
@group(2) @binding(3) var glows: texture_2d<f32>;

const DEEPEST: f32 = 8.0;
const FARTHEST: f32 = 100.0;
const IOR: f32 = 1.333;
const HEAD_ON: f32 = 0.0204;
const FOAM: vec3f = vec3(0.45, 0.47, 0.42);
const SPHERES: u32 = 14u;
const SMALLEST_SPHERE: f32 = 1.5;
const GROWTH: f32 = 1.33;

fn chance_at(cell: vec2f, salt: f32) -> vec3f {
    return chance(vec3u(vec3i(vec3(cell, salt))));
}

// Value noise, from 0 to 1.
fn noise(at: vec2f) -> vec3f {
    let cell = floor(at);
    let share = smoothstep(vec2(0.0), vec2(1.0), at - cell);
    let near = mix(chance_at(cell, 0.0), chance_at(cell + vec2(1.0, 0.0), 0.0), share.x);
    return mix(near, mix(chance_at(cell + vec2(0.0, 1.0), 0.0), chance_at(cell + 1.0, 0.0), share.x), share.y);
}

// The slope of eight trains of waves, the first four of which bend the rest. The short ones are the faster.
fn ripples(at: vec2f, time: f32) -> vec2f {
    let x = vec4(0.83, -0.47, 1.51, 0.29);
    let z = vec4(0.31, 1.13, -0.89, 1.93);
    let swell = wave(x * at.x + z * at.y - vec4(0.37, 0.43, 0.53, 0.59) * time);
    let chop = wave(2.9 * (z * at.x - x * at.y) + 0.25 * swell.yzwx - vec4(0.71, 0.83, 0.97, 1.09) * time);
    let speed = length(pond.wind);
    return vec2(dot(swell, x) + dot(chop, z), dot(swell, z) - dot(chop, x)) * (0.018 * speed / (speed + 8.0));
}

// Each square of a grid gets a drop now and then, whose ring spreads and fades within it. Gives the water's slope, and
// how much of a crest there is.
fn rings(at: vec2f, time: f32) -> vec3f {
    let cell = floor(at);
    let clock = 1.1 * time + chance_at(cell, -1.0).x;
    let luck = chance_at(cell, floor(clock));
    let offset = at - cell - mix(vec2(0.38), vec2(0.62), luck.xy);
    let behind = (0.29 * fract(clock) - length(offset)) / 0.09;
    let crest = wave(vec4(behind)).x * saturate(1.0 - abs(behind)) * (1.0 - fract(clock)) * f32(luck.z < pond.rain);
    return vec3(offset / (length(offset) + 1e-3) * 0.3 * crest, max(crest, 0.0));
}

// Finds where a ray crosses each of a nest of spheres around the lookout, until the panorama has something about that
// far away there. Gives that place in the panorama, whether there is one, and whether it is sure.
fn bank_along(start: vec3f, direction: vec3f) -> vec4f {
    let side = vec2f(textureDimensions(banks));
    let along = dot(pond.lookout - start, direction);
    let nearest = start + direction * along - pond.lookout;
    var found = vec3(0.0);
    var is_sure = false;
    var radius = SMALLEST_SPHERE;
    for (var sphere = 0u; sphere < SPHERES && !is_sure; sphere++) {
        let beyond = sqrt(max(radius * radius - dot(nearest, nearest), 0.0));
        let at = nearest + direction * beyond;
        let place = 0.5 + 0.499 * at.xz / (length(at) + abs(at.y));
        let root = textureLoad(banks, vec2u(place * side), 0).a;
        let share = root * root * FARTHEST / radius;
        // What is somewhat nearer hides the ray's end from the lookout, and stands in if nothing better is found.
        let is_met = beyond > max(-along, 0.0) && root < 1.0 && share > 0.6 && share < 1.2;
        is_sure = is_met && share > 0.84;
        found = select(found, vec3(place, 1.0), is_met);
        radius *= GROWTH;
    }
    return vec4(found, f32(is_sure));
}

fn surface(point: Point, standard: Surface) -> Surface {
    var s = standard;
    let at = point.position.xz;
    let drops = rings(at * 1.25, point.time) + rings(at.yx * 2.1 + 0.37, point.time).yxz;
    let slope = ripples(at, point.time) + drops.xy;
    s.normal = normalize(vec3(-slope.x, 1.0, -slope.y));

    let margin = 0.5 / vec2f(textureDimensions(depths));
    let on_chart = clamp((at - pond.chart.xy) / pond.chart.zw, margin, 1.0 - margin);
    let root = textureSampleLevel(depths, smooth_sampler, on_chart, 0.0).r;
    let depth = root * root * DEEPEST;
    // Beer and Lambert's law, for light that goes straight down and comes back up along the refracted ray.
    let cosine = saturate(dot(s.normal, point.toward_eye));
    let path = depth * (1.0 + inverseSqrt(1.0 - (1.0 - cosine * cosine) / (IOR * IOR)));
    s.base_color = mix(pond.deep, s.base_color, exp(-path / pond.clarity));

    // The renderer adds the sky's reflection. Where a bank hides the sky, the water loses its gloss, and
    // takes the bank's colour, so that the reflection is lit as the pond is, at any hour. Lamplight is added to that.
    let mirrored = reflect(-point.toward_eye, s.normal);
    let bank = bank_along(point.position, vec3(mirrored.x, abs(mirrored.y), mirrored.z));
    let fresnel = bank.z * (HEAD_ON + (1.0 - HEAD_ON) * pow(1.0 - cosine, 5.0));
    let color = textureLoad(banks, vec2u(bank.xy * vec2f(textureDimensions(banks))), 0).rgb;
    s.base_color = mix(s.base_color, color, fresnel);
    let glow = textureSampleLevel(glows, smooth_sampler, bank.xy, 0.0).rgb;
    s.emissive += glow * glow * glow * glow * (pond.brightest * pond.lamp_level * fresnel * bank.w);

    // Foam lies in a thread a little off the shore, which wanders as the water laps, and breaks up.
    let lapping = noise(at * 2.3 + 0.12 * point.time);
    let bubbles = noise(at * 37.0 + 9.0 * slope).y;
    let off_thread = abs(depth / (pond.foam + 1e-6) - mix(0.25, 0.95, lapping.x));
    let froth = saturate(4.0 * (bubbles * smoothstep(0.35, 0.75, lapping.y) - 2.2 * off_thread) - 0.4);
    s.base_color = mix(s.base_color, FOAM, saturate(0.55 * froth + 0.9 * drops.z));
    s.specular = f32(bank.z == 0.0 && froth < 0.5);
    s.reflectance = vec3(HEAD_ON * s.specular);
    return s;
}
