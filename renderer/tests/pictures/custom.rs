//! Custom materials.

use crate::{
    shadows::{add_roof, sunlit_floor},
    *,
};
use moodroom_renderer::{
    Problem, PropertyKind,
    assets::{CustomShader, Image, MaterialId, Property},
};
use std::time::{Duration, Instant};

const TINTED: &str = "
struct Properties {
    /// How much of the tint shows. @default(0.5) @range(0, 1)
    amount: f32,
    /// @color @default(1, 0.5, 0)
    tint: vec3f,
}
@group(2) @binding(0) var<uniform> properties: Properties;
/// @color
@group(2) @binding(1) var pattern: texture_2d<f32>;

fn surface(point: Point, standard: Surface) -> Surface {
    var s = standard;
    s.base_color = properties.tint * properties.amount * textureSample(pattern, smooth_sampler, point.uv).rgb;
    return s;
}";

fn floor_with(shader: CustomShader) -> (Scene, MaterialId) {
    let mut scene = under_sky(1.0);
    let floor = add_floor(&mut scene, Material { name: "floor".into(), shader: Some(shader), ..lambertian() });
    let material = scene.placed(floor).unwrap().shape.material;
    (scene, material)
}

fn is_magenta(color: Vec3) -> bool {
    color.x > 0.3 && color.y < 0.01 && color.z == color.x
}

#[test]
fn properties_are_reflected_and_set_by_name() {
    let (mut scene, material) = floor_with(CustomShader::Code(TINTED.into()));
    let mut renderer = renderer(&scene);
    let found: Vec<_> =
        renderer.properties(material).map(|info| (info.name.as_str(), info.kind, info.range.clone())).collect();
    let expected = [
        ("amount", PropertyKind::Number, Some(0.0..=1.0)),
        ("tint", PropertyKind::Color(3), None),
        ("pattern", PropertyKind::ColorTexture, None),
    ];
    assert_eq!(found, expected);
    assert_eq!(renderer.properties(material).next().unwrap().description, "How much of the tint shows.");
    assert_near(middle(&refreshed(&mut renderer, &scene)), Vec3::new(0.5, 0.25, 0.0), 0.02);

    let grey = scene.add_image(Image::from_fn([1, 1], |_, _| [188, 188, 188, 255]));
    let values =
        [("amount", Property::Number(7.0)), ("tint", Property::Vector(Vec4::Z)), ("pattern", Property::Image(grey))];
    scene.edit_material(material, |material| {
        material.properties.extend(values.map(|(name, value)| (name.into(), value)))
    });
    assert_near(middle(&refreshed(&mut renderer, &scene)), Vec3::Z * 0.5, 0.02);
    assert_eq!(renderer.problems(), []);

    scene.edit_material(material, |material| _ = material.properties.insert("amuont".into(), Property::Number(1.0)));
    renderer.update(&scene);
    assert_eq!(renderer.problems(), [Problem::Property { material: "floor".into(), name: "amuont".into() }]);
}

#[test]
fn a_saved_file_reloads_and_a_broken_one_falls_back_until_it_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("floor.wgsl");
    std::fs::write(&file, format!("\u{feff}{}", TINTED.replace('\n', "\r\n"))).unwrap();
    let (scene, _) = floor_with(CustomShader::File(file.clone()));
    let mut renderer = renderer(&scene);
    assert_near(middle(&refreshed(&mut renderer, &scene)), Vec3::new(0.5, 0.25, 0.0), 0.02);

    let mut save_until = |code: String, is_shown: &dyn Fn(Vec3) -> bool| {
        std::fs::write(folder.path().join("draft"), code).unwrap();
        std::fs::rename(folder.path().join("draft"), &file).unwrap();
        let patience = Instant::now() + Duration::from_secs(60);
        while !is_shown(middle(&refreshed(&mut renderer, &scene))) {
            assert!(Instant::now() < patience, "the file was not read again");
        }
        renderer.problems()
    };
    let problems = save_until(TINTED.replace("standard;", "stanard;"), &is_magenta);
    let message = problems[0].to_string();
    assert!(message.starts_with(&format!("{}:13: ", file.display())) && message.contains("stanard"), "{message}");
    assert_eq!(save_until(TINTED.replace("1, 0.5, 0", "0, 1, 0"), &|color| color.y > 0.45), []);
}

#[test]
fn each_kind_of_mistake_is_named_and_draws_the_fallback() {
    let mistakes = [
        ("\n\nfn surface(point: Point) -> Surface { return Surface(); }", Some(3), "must take (Point, Surface)"),
        ("fn other() {}", None, "`fn vertex`"),
        ("fn vertex(v: Vertex) -> Vertex {\n return v;", Some(2), "expected"),
        (
            "\n@group(0) @binding(0) var t: texture_2d<f32>;\nfn vertex(v: Vertex) -> Vertex { return v; }",
            Some(2),
            "group 2",
        ),
        ("fn vertex(v: Vertex) -> Vertex { var w = v; w.uv = dpdx(v.uv); return w; }", None, "stage"),
        (&TINTED.replace("(0, 1)", "(1, 0)"), Some(8), "@range(1, 0)"),
    ];
    for (code, expected_line, words) in mistakes {
        let (scene, _) = floor_with(CustomShader::Code(code.into()));
        let mut renderer = renderer(&scene);
        let [Problem::Shader { line, cause, .. }] = &renderer.problems()[..] else { panic!("{code} is not refused") };
        assert!(*line == expected_line && cause.contains(words), "{line:?}: {cause}");
        assert!(is_magenta(middle(&refreshed(&mut renderer, &scene))));
    }
    let (scene, _) = floor_with(CustomShader::File("no such folder/missing.wgsl".into()));
    assert!(renderer(&scene).problems()[0].to_string().starts_with("no such folder/missing.wgsl: "));
}

#[test]
fn a_file_past_the_size_limit_is_treated_as_any_broken_one() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("floor.wgsl");
    std::fs::write(&file, TINTED.to_owned() + &" ".repeat(64 << 10)).unwrap();
    let (scene, _) = floor_with(CustomShader::File(file.clone()));
    let mut renderer = renderer(&scene);
    assert_eq!(renderer.problems(), [Problem::Shader { file, line: None, cause: "it is larger than 64 KiB".into() }]);
    assert!(is_magenta(middle(&refreshed(&mut renderer, &scene))));
}

#[test]
fn vertex_motion_moves_the_shadow_too() {
    let sliding = "fn vertex(given: Vertex) -> Vertex { var v = given; v.position.z += v.time; return v; }";
    let mut scene = sunlit_floor();
    add_roof(&mut scene, Material { shader: Some(CustomShader::Code(sliding.into())), ..Material::matte(Vec3::X) });
    let mut renderer = renderer(&scene);
    for (time, other) in [(0.0, 1.0), (1.0, 0.0)] {
        renderer.set_time(time);
        let picture = refreshed(&mut renderer, &scene);
        assert!(at(&picture, 0.0, time).y < 0.1 && at(&picture, -1.0, time).x < 0.01);
        assert_near(at(&picture, 0.0, other).min(at(&picture, -1.0, other)), 1.0, 0.01);
    }
}
