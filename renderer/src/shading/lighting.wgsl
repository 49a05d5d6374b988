// All the light that a surface returns. The deferred and the forward passes both end here.

#import moodroom::brdf::{Lobes, reflected}
#import moodroom::eye::{bilinear, eye, luminance}
#import moodroom::scene::{environment_cubes, lights, trilinear}
#ifdef OPEN_AIR
#import moodroom::open_air::way_in_the_open
#endif
#ifdef LAMPS
#import moodroom::lamps::lamp_light
#endif
#ifdef SUN_SHADOWS
#import moodroom::shadow::sun_visibility
#endif

// Outside a probe's box, a surface that faces away from it is the far side of its wall, and leaves it this much sooner.
const FAR_SIDE: f32 = 16.0;

// The next reflection probe that reaches the point, or else the sky, which is 0.
fn environment_after(last: u32, relative: vec3f) -> u32 {
    var found = 0u;
    for (var i = lights.environment_count - 1u; i > last; i--) {
        let outside = max(lights.environments[i].box_min - relative, relative - lights.environments[i].box_max);
        found = select(found, i, max(outside.x, max(outside.y, outside.z)) < lights.environments[i].fade);
    }
    return found;
}

// The radiance from around `direction`, blurred for `roughness`.
fn surroundings(index: u32, direction: vec3f, roughness: f32) -> vec3f {
    var light = select(vec3(0.0), lights.uniform_sky, index == 0u);
#ifdef CUBES
    let mip = max(lights.roughest_mip - 4.0 + 4.0 * sqrt(roughness), lights.environments[index].sharpest_mip);
    let texel = textureSampleLevel(environment_cubes, trilinear, direction, index, mip);
    light += texel.rgb * lights.environments[index].scale;
#endif
    return light;
}

fn reflection(index: u32, relative: vec3f, normal: vec3f, toward_eye: vec3f, roughness: f32) -> vec3f {
    let alpha = roughness * roughness;
    var direction = reflect(-toward_eye, normal);
#ifdef PROBES
    // Where the ray leaves the probe's box, as seen from the probe.
    let probe = lights.environments[index];
    let walls = select(probe.box_min, probe.box_max, direction > vec3(0.0));
    let inside = clamp(relative, probe.box_min, probe.box_max);
    let exits = abs(walls - inside) / max(abs(direction), vec3(1e-6));
    let on_box = inside + direction * min(exits.x, min(exits.y, exits.z));
    direction = select(direction, normalize(on_box - probe.centre), index > 0u);
#endif
    // A rough lobe leans toward the normal.
    return surroundings(index, mix(direction, normal, alpha), roughness);
}

struct Ambience {
    // What a white matte surface returns.
    matte: vec3f,
    // What the surface's glossy layers return.
    gloss: vec3f,
}

fn ambience_from(index: u32, lobes: Lobes, relative: vec3f) -> Ambience {
    let s = lobes.surface;
    var matte = select(vec3(0.0), lights.uniform_sky, index == 0u);
#ifdef CUBES
    matte += textureSampleLevel(environment_cubes, bilinear, s.normal, index, lights.roughest_mip).rgb
        * lights.environments[index].scale;
#endif
    var gloss = lobes.glossy * reflection(index, relative, s.normal, lobes.toward_eye, s.roughness);
#ifdef CLEARCOAT
    gloss += lobes.varnish * reflection(index, relative, s.clearcoat_normal, lobes.toward_eye, s.clearcoat_roughness);
#endif
    return Ambience(matte, gloss);
}

// A probe has all that earlier ones leave inside its box, and fades to the next, or to the sky, just outside it.
fn ambience_at(lobes: Lobes, relative: vec3f, mesh_normal: vec3f) -> Ambience {
#ifdef PROBES
    var sum: Ambience;
    var index = 0u;
    var unshared = 1.0;
    // Runs more than once only where a probe fades.
    loop {
        index = environment_after(index, relative);
        let probe = lights.environments[index];
        let outside = relative - clamp(relative, probe.box_min, probe.box_max);
        let away = length(outside) + FAR_SIDE * max(dot(outside, mesh_normal), 0.0);
        let share = unshared * select(1.0 - smoothstep(0.0, probe.fade, away), 1.0, index == 0u);
        let own = ambience_from(index, lobes, relative);
        sum = Ambience(sum.matte + own.matte * share, sum.gloss + own.gloss * share);
        unshared -= share;
        if unshared <= 0.0 || index == 0u {
            break;
        }
    }
    return sum;
#else
    return ambience_from(0u, lobes, relative);
#endif
}

// `baked.rgb` is what a white matte surface returns. With `baked.a` at 0 the surroundings give that, at 1 it is used,
// and at 2 the caller has already added it.
fn shade(lobes: Lobes, relative: vec3f, mesh_normal: vec3f, pixel: vec2f, baked: vec4f) -> vec3f {
    let s = lobes.surface;
    let ambience = ambience_at(lobes, relative, mesh_normal);
    var ambient = ambience.matte;
    var gloss = ambience.gloss;
#ifdef BAKED
    // Where less light arrives than the surroundings would give, less of them is in view to be reflected.
    gloss *= select(1.0, saturate(luminance(baked.rgb) / max(luminance(ambient), 1e-9)), baked.a == 1.0);
    ambient = select(baked.rgb * (2.0 - baked.a), ambient, baked.a == 0.0);
#endif
    var light = ((lobes.diffuse + lobes.sheen) * ambient + gloss) * s.occlusion;

#ifdef SUN
    var sunlight = lights.sun_illuminance * reflected(lobes, lights.toward_sun, lights.sun_diffuse_share);
#ifdef SUN_SHADOWS
    // Not under an `if`: a branch around the shadow's loops crashes Mesa 22's software driver.
    sunlight *= sun_visibility(relative, mesh_normal);
#endif
    light += sunlight;
#endif
#ifdef LAMPS
    light += lamp_light(lobes, relative, mesh_normal, pixel);
#endif
    return light;
}

// Fog that thins exponentially with height, integrated from the eye to the point.
fn through_fog(light: vec3f, relative: vec3f) -> vec3f {
#ifdef FOG
    let from_eye = relative - eye.place;
    let climb = clamp(from_eye.y * lights.fog_falloff, -40.0, 1e9);
    let mean_density = select((1.0 - exp(-climb)) / climb, 1.0, abs(climb) < 1e-3);
#ifdef OPEN_AIR
    let way = way_in_the_open(from_eye);
#else
    let way = length(from_eye);
#endif
    return mix(lights.fog_color, light, exp(-eye.fog_density * mean_density * way));
#else
    return light;
#endif
}
