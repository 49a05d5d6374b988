// Tone curves: from exposed light to a display's range, both linear with Rec. 709 primaries.

// Khronos PBR Neutral.
fn neutral(light: vec3f) -> vec3f {
    const START: f32 = 0.8 - 0.04;
    const DESATURATION: f32 = 0.15;
    let least = min(light.r, min(light.g, light.b));
    let color = light - select(0.04, least - 6.25 * least * least, least < 0.08);
    let peak = max(max(color.r, START), max(color.g, color.b));
    let compressed = 1.0 - (1.0 - START) * (1.0 - START) / (peak + 1.0 - 2.0 * START);
    return mix(vec3(compressed), color * (compressed / peak), 1.0 / (DESATURATION * (peak - compressed) + 1.0));
}

// Stephen Hill's fit of the ACES 1 reference and sRGB output transforms. The matrices are written by rows.
fn aces(light: vec3f) -> vec3f {
    let v = light * mat3x3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    let fitted = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081);
    return fitted * mat3x3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its contrast curve. The matrices are written by columns.
fn agx(light: vec3f) -> vec3f {
    const DARKEST_STOP: f32 = -12.47393;
    const BRIGHTEST_STOP: f32 = 4.026069;
    let inset = mat3x3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    let outset = mat3x3(1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.099030, -0.098961, 1.151074);
    let x = saturate((log2(max(inset * light, vec3(1e-10))) - DARKEST_STOP) / (BRIGHTEST_STOP - DARKEST_STOP));
    let curved = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(outset * curved, vec3(1e-10)), vec3(2.2));
}

fn tone_map(light: vec3f) -> vec3f {
#ifdef NEUTRAL
    return saturate(neutral(light));
#else ifdef ACES
    return saturate(aces(light));
#else ifdef AGX
    return saturate(agx(light));
#else
    return saturate(light);
#endif
}
