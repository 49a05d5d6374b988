// The ground under a car sees little sky, whatever the sun does. UVs are metres from the plane's middle.

fn surface(point: Point, standard: Surface) -> Surface {
    let outside = length(max(abs(point.uv) - vec2(0.45, 1.5), vec2(0.0)));
    var s = standard;
    s.alpha *= 1.0 - smoothstep(0.1, 0.8, outside);
    return s;
}
