// Point, spot and rectangular lights, and directional ones other than the sun.

#import moodroom::brdf::{Lobes, highlights, reflected}
#import moodroom::eye::{PI, eye, eye_index}
#import moodroom::scene::{Lamp, lamp_masks, lamps, lights}
#import moodroom::shadow::lamp_visibility

const DIRECTIONAL: u32 = 1u;
const RECTANGLE: u32 = 2u;
// Columns, rows and depth slices: `lights/clusters.rs` has one mask of lamps for each, in each eye.
const BANDS: u32 = 64u;

fn lamp_light(lobes: Lobes, relative: vec3f, mesh_normal: vec3f, pixel: vec2f) -> vec3f {
    let slice = sqrt(saturate(dot(relative, eye.forward) * lights.slicing.x + lights.slicing.y));
    let cell = min(vec3u(vec3(pixel / eye.picture_size, slice) * f32(BANDS)), vec3(BANDS - 1u));
    let masks = (cell + (vec3(0u, 1u, 2u) + 3u * eye_index) * BANDS) * lights.lamp_words;
    var light = vec3(0.0);
    var word = 0u;
    var bits = 0u;
    loop {
        while bits == 0u && word < lights.lamp_words {
            bits = lamp_masks[masks.x + word] & lamp_masks[masks.y + word] & lamp_masks[masks.z + word];
            word++;
        }
        if bits == 0u {
            break;
        }
        let lamp = lamps[(word - 1u) * 32u + firstTrailingBit(bits)];
        bits &= bits - 1u;
        var arriving = one_lamp(lamp, lobes, relative);
#ifdef LAMP_SHADOWS
        arriving *= lamp_visibility(lamp, relative, mesh_normal);
#endif
        light += arriving;
    }
    return light;
}

fn one_lamp(lamp: Lamp, lobes: Lobes, relative: vec3f) -> vec3f {
    let to_lamp = lamp.position - relative;
    let distance_squared = max(dot(to_lamp, to_lamp), 1e-8);
    let reach = distance_squared * lamp.inverse_range_squared;
    let window = saturate(1.0 - reach * reach);
#ifdef AREA_LAMPS
    if lamp.kind == RECTANGLE {
        return lamp.intensity * (window * window) * rectangle(lamp, lobes, to_lamp);
    }
#endif
    var toward = to_lamp * inverseSqrt(distance_squared);
    var lux = window * window / distance_squared;
#ifdef AIMED_LAMPS
    let cone = saturate(dot(-toward, lamp.direction) * lamp.shape.x + lamp.shape.y);
    lux = select(lux * cone * cone, 1.0, lamp.kind == DIRECTIONAL);
    toward = select(toward, -lamp.direction, lamp.kind == DIRECTIONAL);
#endif
    return lamp.intensity * lux * reflected(lobes, toward, lamp.diffuse_share);
}

// Lambert's formula for one edge of a polygon, between unit directions.
fn edge_flux(start: vec3f, end: vec3f) -> vec3f {
    let across = cross(start, end);
    let sine = max(length(across), 1e-9);
    return across * (atan2(sine, dot(start, end)) / sine);
}

// The radiance returned for a rectangle of one nit.
fn rectangle(lamp: Lamp, lobes: Lobes, to_lamp: vec3f) -> vec3f {
    let axis_v = cross(lamp.direction, lamp.axis_u);
    let u = lamp.axis_u * lamp.shape.x;
    let v = axis_v * lamp.shape.y;
    let corners = mat4x3(
        normalize(to_lamp - u - v), normalize(to_lamp - u + v), normalize(to_lamp + u + v), normalize(to_lamp + u - v),
    );
    let flux = (edge_flux(corners[0], corners[1]) + edge_flux(corners[1], corners[2])
        + edge_flux(corners[2], corners[3]) + edge_flux(corners[3], corners[0])) / (2.0 * PI);
    let size = length(flux);
    // Exact above the horizon. Across it, a parabola that joins on where a sphere of the same flux would clear it.
    let normal = lobes.surface.normal;
    let height = dot(flux, normal);
    let radius = max(size * sqrt(size), 1e-12);
    let risen = max(height + radius, 0.0);
    let form_factor = select(risen * risen / (4.0 * radius), height, height > radius);

    // The highlight is that of the rectangle's point nearest the mirror ray. A lobe narrower than the rectangle
    // cannot return more than its albedo.
    let mirror = reflect(-lobes.toward_eye, normal);
    let hit = mirror * (dot(to_lamp, lamp.direction) / min(dot(mirror, lamp.direction), -1e-4)) - to_lamp;
    let nearest = clamp(vec2(dot(hit, lamp.axis_u), dot(hit, axis_v)), -lamp.shape, lamp.shape);
    let sharp = to_lamp + lamp.axis_u * nearest.x + axis_v * nearest.y;
    let alpha = lobes.surface.roughness * lobes.surface.roughness;
    let aim = normalize(mix(normalize(sharp), flux / max(size, 1e-12), alpha));
    let as_point = highlights(lobes, aim) * (PI * size);
    let most = lobes.glossy + lobes.sheen + lobes.varnish;
    let glossy = as_point * most * inverseSqrt(as_point * as_point + most * most + 1e-12);
    let diffuse = lobes.diffuse * (form_factor * lamp.diffuse_share);
    return select(vec3(0.0), diffuse + glossy, dot(to_lamp, lamp.direction) < 0.0);
}
