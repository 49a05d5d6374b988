#import moodroom::baked::baked_light
#import moodroom::eye::eye
#import moodroom::interface::Surface
#import moodroom::mesh::{Located, Varyings}

fn show(given: Varyings, at: Located, s: Surface) -> vec4f {
#ifdef SHOW_BAKED
    return vec4(baked_light(given, at, at.point.normal).rgb / eye.pre_exposure, 1.0);
#else ifdef SHOW_NORMAL
    return vec4(s.normal, 1.0);
#else ifdef SHOW_DEPTH
    return vec4(vec3(dot(at.relative, eye.forward)), 1.0);
#else
    return vec4(s.base_color, 1.0);
#endif
}
