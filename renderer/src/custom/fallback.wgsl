// Magenta stripes, which nobody takes for the real thing.
fn surface(point: Point, standard: Surface) -> Surface {
    var s = standard;
    s.base_color = vec3(1.0, 0.0, 1.0) * select(1.0, 0.4, fract((point.screen_uv.x + point.screen_uv.y) * 40.0) < 0.5);
    s.metallic = 0.0;
    s.roughness = 1.0;
    s.alpha = 1.0;
    return s;
}
