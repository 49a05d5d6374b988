#import moodroom::baked::baked_light
#import moodroom::brdf::lobes_of
#import moodroom::eye::{eye, exposure, storable, surface_alpha, uv_from_clip}
#import moodroom::film::color_around
#import moodroom::interface::Surface
#import moodroom::lighting::{shade, through_fog}
#import moodroom::material::material
#import moodroom::mesh::{Located, Varyings}
#import moodroom::scene::{backdrop, trilinear}

// What was drawn behind the surface, where the refracted ray leaves it, blurred by roughness and dimmed on the way.
fn seen_through(at: Located, s: Surface, thickness: f32) -> vec3f {
    let inside = refract(-at.point.toward_eye, s.normal, 1.0 / material.ior) * thickness;
    let uv = uv_from_clip(eye.clip_from_relative * vec4(at.relative + inside, 1.0));
    // At an index of 1 rays go straight through, however rough the surface.
    let blur = s.roughness * saturate(2.0 * material.ior - 2.0);
    let mip = log2(max(blur * blur * f32(textureDimensions(backdrop).y) * 0.25, 1.0));
    return color_around(backdrop, trilinear, uv, mip).rgb * exp(-material.absorption * thickness);
}

// Premultiplied by alpha.
fn draw(given: Varyings, at: Located, s: Surface) -> vec4f {
#ifdef UNLIT
    var light = s.base_color / exposure.multiplier;
#else
    let lobes = lobes_of(s, at.point.toward_eye);
    var light = shade(lobes, at.relative, at.point.normal, given.pixel.xy, baked_light(given, at, s.normal));
    light += s.emissive * (eye.pre_exposure * lobes.below_varnish);
#ifdef TRANSMISSION
    light += lobes.transmitted * seen_through(at, s, s.thickness * given.object_scale);
#endif
    light = through_fog(light, at.relative);
#endif
#ifdef BLEND
    let alpha = saturate(s.alpha);
    return vec4(storable(light * alpha), alpha);
#else
    return vec4(storable(light), surface_alpha(s.base_color));
#endif
}
