// What grass, water and hanging foliage share.

// Three numbers from 0 to 1 that depend on the key alone (pcg3d: Jarzynski and Olano, 2020).
fn chance(key: vec3u) -> vec3f {
    var v = key * 1664525u + 1013904223u;
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v ^= v >> vec3(16u);
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    return vec3f(v >> vec3(8u)) / 16777216.0;
}

// Like the sine of so many whole turns, and cheaper.
fn wave(turns: vec4f) -> vec4f {
    let within = 1.0 - 2.0 * fract(turns);
    return 4.0 * within * (1.0 - abs(within));
}

// The wind's push at a place on the ground, of length under 1. Gusts cross the land at a pace of their own, so that a
// change in the wind does not make them jump.
fn push(wind: vec2f, at: vec2f, time: f32, own_phase: f32) -> vec2f {
    const HALF_WAY: f32 = 6.0;
    let waves = wave(vec4(0.11, 0.05, 0.31, 0.0) * at.x + vec4(0.04, -0.13, 0.23, 0.0) * at.y
        - vec4(0.29, 0.17, 0.61, 0.9) * time + vec4(0.0, 0.0, 0.0, own_phase));
    let steady = wind / (length(wind) + HALF_WAY);
    return steady * (0.5 + dot(waves.xyz, vec3(0.22, 0.16, 0.08))) + vec2(-steady.y, steady.x) * 0.14 * waves.w;
}
