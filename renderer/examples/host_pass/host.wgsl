// The host's own drawing. Colours are linear, and the planet is a ball of radius 1 at the origin.

struct Uniforms {
    clip_from_world: mat4x4f,
    toward_sun: vec3f,
    seconds: f32,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;

const TAU = 6.2831853;
const RINGS_START = 1.3;
const RINGS_END = 2.25;

struct Corner {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec2f,
}

fn corner(index: u32) -> vec2f {
    return vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

@vertex
fn whole_target(@builtin(vertex_index) index: u32) -> Corner {
    return Corner(vec4(corner(index), 0.0, 1.0), corner(index));
}

@vertex
fn equator(@builtin(vertex_index) index: u32) -> Corner {
    let place = corner(index) * RINGS_END;
    return Corner(uniforms.clip_from_world * vec4(place.x, 0.0, place.y, 1.0), place);
}

@fragment
fn clouds(at: Corner) -> @location(0) vec4f {
    let around = at.place.x * TAU / 2.0 + uniforms.seconds * 0.15;
    let eddies = sin(around * 7.0 + at.place.y * 31.0) + 0.5 * sin(around * 17.0 - at.place.y * 53.0);
    let latitude = at.place.y + 0.008 * eddies;
    let band = 0.5 + 0.28 * sin(latitude * 19.0) + 0.14 * sin(latitude * 47.0 + 1.0) + 0.08 * sin(latitude * 113.0);
    return vec4(mix(vec3(0.55, 0.16, 0.05), vec3(0.9, 0.62, 0.32), band), 1.0);
}

@fragment
fn stars(at: Corner) -> @location(0) vec4f {
    const CELL = 24.0;
    let cell = floor(at.pixel.xy / CELL);
    let random = fract(sin(mat2x3(127.1, 269.5, 419.2, 311.7, 183.3, 371.9) * cell) * 43758.5);
    let offset = at.pixel.xy - (cell + 0.1 + 0.8 * random.xy) * CELL;
    let twinkle = 0.8 + 0.2 * sin(uniforms.seconds * 2.0 + random.x * TAU);
    let night = mix(vec3(0.02, 0.008, 0.05), vec3(0.002, 0.006, 0.025), at.place.y * 0.5 + 0.5);
    return vec4(night + exp(-dot(offset, offset)) * pow(random.z, 8.0) * twinkle, 1.0);
}

@fragment
fn rings(at: Corner) -> @location(0) vec4f {
    let radius = length(at.place);
    let within = smoothstep(0.0, 0.1, radius - RINGS_START) * smoothstep(0.0, 0.03, RINGS_END - radius);
    let gap = smoothstep(0.025, 0.04, abs(radius - 1.92));
    let grooves = 0.75 + 0.12 * sin(radius * 23.0) + 0.08 * sin(radius * 71.0);
    // How near the planet's centre a ray toward the sun passes.
    let point = vec3(at.place.x, 0.0, at.place.y);
    let miss = length(point + uniforms.toward_sun * max(-dot(point, uniforms.toward_sun), 0.0));
    return vec4(vec3(0.42, 0.62, 0.7) * mix(0.03, 1.0, smoothstep(0.98, 1.02, miss)), within * gap * grooves);
}
