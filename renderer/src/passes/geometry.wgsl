#import moodroom::baked::baked_light
#import moodroom::eye::{eye, pixel_noise, storable}
#import moodroom::gbuffer::{HOLDS_BAKED_LIGHT, HOLDS_BOTH, HOLDS_EMISSION, Stored, pack_gbuffer}
#import moodroom::interface::Surface
#import moodroom::mesh::{Located, Varyings}

fn store(given: Varyings, at: Located, s: Surface) -> vec4u {
    let baked = baked_light(given, at, s.normal);
    var stored = Stored(s, at.point.normal, s.emissive * eye.pre_exposure, HOLDS_EMISSION);
    let glows = any(s.emissive > vec3(0.0));
    let returned = baked.rgb * s.base_color * (1.0 - s.reflectance) * ((1.0 - s.metallic) * s.occlusion);
    if baked.a > 0.0 {
        stored.light = select(baked.rgb, stored.light + returned, glows);
        stored.holds = select(HOLDS_BAKED_LIGHT, HOLDS_BOTH, glows);
    }
    stored.light = storable(stored.light);
    return pack_gbuffer(stored, fract(pixel_noise(given.pixel.xy) + eye.noise_shift));
}
