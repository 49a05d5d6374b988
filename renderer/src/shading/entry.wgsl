// Joins a material to a pass. A custom material's code is put before this, so every name here is spelled out in full.

@vertex
fn moodroom_vertex(given: moodroom::mesh::Attributes) -> moodroom::mesh::Varyings {
#ifdef MULTIVIEW
    moodroom::eye::look_through(given.view);
#endif
    var v = moodroom::mesh::vertex_from(given);
#ifdef CUSTOM_VERTEX
    v = vertex(v);
#endif
    return moodroom::mesh::varyings_from(given, v);
}

fn moodroom_surface(given: moodroom::mesh::Varyings, at: moodroom::mesh::Located) -> moodroom::interface::Surface {
    var s = moodroom::material::standard_surface(at.point, at.tangents);
#ifdef CUSTOM_SURFACE
    s = surface(at.point, s);
    s.normal = normalize(s.normal);
    s.roughness = saturate(s.roughness);
#endif
#ifdef PAINT
    s = moodroom::paint::with_paint(s, at, given.paint_table, given.paint_uv);
#endif
    return s;
}

@fragment
fn moodroom_fragment(
    given: moodroom::mesh::Varyings,
    @builtin(front_facing) front_facing: bool,
#ifdef MULTIVIEW
    @builtin(view_index) view: u32,
#endif
)
#ifdef GEOMETRY
    -> @location(0) vec4u
#else ifndef SHADOW
    -> @location(0) vec4f
#endif
{
#ifdef MULTIVIEW
    moodroom::eye::look_through(view);
#endif
    let at = moodroom::mesh::locate(given, front_facing);
    let s = moodroom_surface(given, at);
#ifdef CUTOUT
    if s.alpha < moodroom::material::material.alpha_cutoff {
        discard;
    }
#endif
#ifdef SHADOW
#ifdef TRANSMISSION
    if s.transmission * (1.0 - s.metallic) >= 0.5 {
        discard;
    }
#endif
#endif
#ifdef GEOMETRY
    return moodroom::geometry::store(given, at, s);
#else ifdef FORWARD
    return moodroom::forward::draw(given, at, s);
#else ifndef SHADOW
    return moodroom::inspect::show(given, at, s);
#endif
}
