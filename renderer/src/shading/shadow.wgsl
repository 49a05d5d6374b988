// How much of a light reaches a point, from its shadow maps.

#import moodroom::scene::{Lamp, lamp_shadows, lights, shadow_test, sun_shadows}

// In texels, along the mesh's normal: enough to lift one bilinear tap clear of the surface itself.
const LIFT: f32 = 1.5;
const STEEPEST: f32 = 24.0;
// The share of a cascade's reach over which it fades into the next.
const FADE: f32 = 0.1;
// A caster within this many texels of a point, toward the light, counts as touching it.
const CONTACT: f32 = 24.0;
// The lit shares of the kernel between which such a caster's shadow goes from full to ordinary.
const CONTACT_EDGE: vec2f = vec2(0.48, 0.75);

// A soft edge would reach under a thin wall and light the foot of its far side. So the shadow of a touching
// caster loses the inner half of its edge. `texel_depth` is a texel's width as a depth.
fn visibility_in(
    maps: texture_depth_2d_array, layer: i32, uv: vec2f, depth: f32, rise: vec2f, texel_depth: f32, resolution: f32,
) -> f32 {
    var lit = 0.0;
    var lit_or_touched = 0.0;
    // Runs twice only on a shadow's edge. As a loop, the kernel is compiled once.
    for (var raised = 0.0; ; raised = CONTACT) {
        lit_or_touched = soft_test(maps, layer, uv, depth + raised * texel_depth, rise * texel_depth, resolution);
        lit = select(lit, lit_or_touched, raised == 0.0);
        if raised > 0.0 || lit <= 0.0 || lit > CONTACT_EDGE.y {
            break;
        }
    }
    return lit * smoothstep(CONTACT_EDGE.x, CONTACT_EDGE.y, lit / max(lit_or_touched, 1e-6));
}

// A smooth kernel five texels wide, from nine bilinear taps. Along each axis the six texels it touches are taken
// in pairs, weighted by a tent of radius 3. `slope` is the receiver's change of depth for each texel.
fn soft_test(maps: texture_depth_2d_array, layer: i32, uv: vec2f, depth: f32, slope: vec2f, resolution: f32) -> f32 {
    let texel = uv * resolution - 0.5;
    let f = fract(texel);
    let weights = mat3x2(3.0 - 2.0 * f, vec2(5.0), 1.0 + 2.0 * f);
    let steps = mat3x2((2.0 - f) / weights[0] - 2.0 - f, (2.0 + f) / 5.0 - f, f / weights[2] + 2.0 - f);
    let columns = vec3(weights[0].x, weights[1].x, weights[2].x);
    let xs = vec3(steps[0].x, steps[1].x, steps[2].x);
    let rows = vec3(
        dot(columns, test_row(maps, layer, uv, depth, slope, resolution, xs, steps[0].y)),
        dot(columns, test_row(maps, layer, uv, depth, slope, resolution, xs, steps[1].y)),
        dot(columns, test_row(maps, layer, uv, depth, slope, resolution, xs, steps[2].y)),
    );
    return dot(rows, vec3(weights[0].y, weights[1].y, weights[2].y)) / 81.0;
}

fn test_row(
    maps: texture_depth_2d_array, layer: i32, uv: vec2f, depth: f32, slope: vec2f, resolution: f32, xs: vec3f, y: f32,
) -> vec3f {
    let us = uv.x + xs / resolution;
    let v = uv.y + y / resolution;
    let depths = depth + xs * slope.x + y * slope.y;
    return vec3(
        textureSampleCompareLevel(maps, shadow_test, vec2(us.x, v), layer, depths.x),
        textureSampleCompareLevel(maps, shadow_test, vec2(us.y, v), layer, depths.y),
        textureSampleCompareLevel(maps, shadow_test, vec2(us.z, v), layer, depths.z),
    );
}

fn sun_visibility(relative: vec3f, mesh_normal: vec3f) -> f32 {
    let cascades = lights.cascades;
    let axes = mat3x3(cascades.axis_u, cascades.axis_v, lights.toward_sun);
    let p = relative * axes;
    let n = mesh_normal * axes;
    let rise = clamp(-n.xy / max(n.z, 1e-3), vec2(-STEEPEST), vec2(STEEPEST));
    let from_focus = max(abs(p.x - cascades.focus.x), abs(p.y - cascades.focus.y));
    var layer = i32(dot(vec4f(vec4(from_focus) >= cascades.reaches), vec4(1.0)));
    var visibility = 0.0;
    var unshared = 1.0;
    // Runs twice only where one cascade fades into the next.
    loop {
        let lane = vec4f(vec4(layer) == vec4(0, 1, 2, 3));
        let uv_scale = dot(lane, cascades.uv_scales);
        let texel_size = 1.0 / (uv_scale * cascades.resolution);
        let lifted = p + n * (LIFT * texel_size);
        let uv = lifted.xy * uv_scale + vec2(dot(lane, cascades.u_offsets), dot(lane, cascades.v_offsets));
        let depth = lifted.z * cascades.depth_scale + cascades.depth_offset;
        let share = unshared * saturate((1.0 - from_focus / dot(lane, cascades.reaches)) / FADE);
        let texel_depth = texel_size * cascades.depth_scale;
        // The maps begin with the widest.
        visibility += share * visibility_in(sun_shadows, 3 - layer, uv, depth, rise, texel_depth, cascades.resolution);
        unshared -= share;
        layer++;
        if unshared <= 0.0 || layer > 3 {
            break;
        }
    }
    return visibility;
}

// From a lamp's space to that of the cube face that shows `p`; the faces are in the order of `lamp_shadows.rs`.
fn onto_face(face: i32, p: vec3f) -> vec3f {
    let turned = select(select(p, p.zxy, face >= 2), p.yzx, face >= 4);
    return select(turned, -turned, (face & 1) == 1);
}

fn lamp_visibility(lamp: Lamp, relative: vec3f, mesh_normal: vec3f) -> f32 {
    let axes = mat3x3(lamp.axis_u, cross(lamp.direction, lamp.axis_u), lamp.direction);
    let in_lamp = (relative - lamp.position) * axes;
    let size = abs(in_lamp);
    let axis = select(select(0, 2, size.y > size.z), 4, size.x > max(size.y, size.z));
    let face = select(0, axis + i32(onto_face(axis, in_lamp).z < 0.0), lamp.shadow_slope < 0.0);

    let resolution = f32(textureDimensions(lamp_shadows).x);
    let texel_angle = 2.0 * abs(lamp.shadow_slope) / resolution;
    let n = onto_face(face, mesh_normal * axes);
    var p = onto_face(face, in_lamp);
    p += n * (LIFT * texel_angle * p.z);
    let uv = p.xy / (max(p.z, 1e-9) * texel_angle * resolution) + 0.5;
    // Depth is near / z, which is linear across the map for a plane.
    let depth = lamp.shadow_near / max(p.z, lamp.shadow_near);
    let rise = clamp(n.xy * p.z / min(dot(n, p), -1e-9), vec2(-STEEPEST), vec2(STEEPEST));
    let layer = max(lamp.shadow_layer, 0) + face;
    let seen = visibility_in(lamp_shadows, layer, uv, depth, rise, texel_angle * depth, resolution);
    return select(seen, 1.0, lamp.shadow_layer < 0);
}
