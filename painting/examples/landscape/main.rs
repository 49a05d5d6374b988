//! Paints a lake at evening, stroke by stroke:
//! `cargo run --release -p moodroom-painting --example landscape -- lake.png` writes that picture, and `lake.glb`.

mod easel;

use easel::{Done, Easel, HEIGHT, WIDTH, hex, ramp};
use moodroom_assets::{
    LoadOptions, Material, Mesh, Object, Scene,
    glam::{Vec2, Vec3, vec2},
};
use moodroom_painting::{
    Brush, Picture,
    Tool::{Bristle, Eraser, Fill, Round, Smudge, Spray, Wash},
};
use std::{error::Error, f32::consts::FRAC_PI_2, path::PathBuf};

const SUN: Vec2 = vec2(1.0, 0.43);
const SHORE: f32 = 0.605;
const GREENS: [u32; 5] = [0x182f33, 0x2a4a38, 0x55702f, 0x98993b, 0xd9b552];

/// Each cloud's centre and radii.
const CLOUDS: [[f32; 4]; 7] = [
    [0.55, 0.17, 0.22, 0.065],
    [0.70, 0.215, 0.22, 0.035],
    [1.27, 0.11, 0.24, 0.055],
    [1.36, 0.17, 0.2, 0.025],
    [1.18, 0.315, 0.24, 0.014],
    [0.8, 0.345, 0.15, 0.01],
    [0.1, 0.08, 0.2, 0.04],
];

/// From far to near: the heights of a ridge, evenly spaced across the canvas, and its colours in shade, light and mist.
const RANGES: [(&[f32], [u32; 3]); 3] = [
    (
        &[0.42, 0.36, 0.39, 0.33, 0.285, 0.36, 0.385, 0.45, 0.49, 0.48, 0.43, 0.385, 0.42],
        [0x8784b4, 0xdba9a8, 0xe3b8a6],
    ),
    (&[0.44, 0.46, 0.43, 0.47, 0.465, 0.51, 0.555, 0.57, 0.55, 0.50, 0.455, 0.47], [0x56669c, 0x9384ab, 0xaaa0b8]),
    (&[0.52, 0.51, 0.535, 0.55, 0.58, 0.60, 0.595, 0.565, 0.545], [0x35566c, 0x6a8272, 0x5b7a84]),
];

/// Each mass of leaves: its centre and radii.
const LEAVES: [[f32; 4]; 11] = [
    [0.04, 0.45, 0.11, 0.08],
    [0.10, 0.27, 0.12, 0.08],
    [0.22, 0.17, 0.10, 0.065],
    [0.31, 0.27, 0.09, 0.055],
    [0.20, 0.34, 0.09, 0.055],
    [0.37, 0.39, 0.08, 0.045],
    [0.14, 0.47, 0.07, 0.04],
    [0.31, 0.49, 0.075, 0.035],
    [0.03, 0.74, 0.11, 0.07],
    [0.14, 0.785, 0.07, 0.04],
    [1.46, 0.87, 0.1, 0.05],
];

fn ridge(heights: &[f32], x: f32) -> f32 {
    let at = (x / WIDTH).clamp(0.0, 0.9999) * (heights.len() - 1) as f32;
    let [from, to] = [0, 1].map(|step| heights[at as usize + step]);
    from + (to - from) * at.fract() + 0.005 * (x * 47.0).sin() * (x * 19.0).cos()
}

fn bank(x: f32) -> f32 {
    ridge(&[0.75, 0.77, 0.82, 0.885, 0.92, 0.915, 0.87], x)
}

fn sky_color(at: Vec2) -> Vec3 {
    let away = ((at - SUN) * vec2(0.42, 1.5)).length();
    ramp(&[0xfff0b4, 0xfcd283, 0xf3c39c, 0xc2c8bd, 0x8cb3c6, 0x6593c0, 0x4a73ae], away / 0.78)
}

fn water_color(at: Vec2) -> Vec3 {
    let mirrored = vec2(at.x, SHORE - 1.35 * (at.y - SHORE));
    let range = RANGES.iter().rev().find(|(heights, _)| mirrored.y > ridge(heights, at.x));
    range.map_or(sky_color(mirrored), |(_, colors)| hex(colors[0])).lerp(hex(0x33628a), 0.25)
}

/// Covers the ground below a skyline with broad, flat strokes, so that no gap in the brushwork shows what was there.
fn block_in(easel: &mut Easel, color: u32, skyline: impl Fn(f32) -> f32, rows: u8) -> Done {
    (0..rows).try_for_each(|row| {
        let places =
            (-1..=31).map(|step| step as f32 * 0.05).map(|x| vec2(x, skyline(x) + 0.03 + 0.04 * f32::from(row)));
        let brush = Brush { wetness: 0.0, thickness: 0.0, ..Round.brush(hex(color), 0.026 * HEIGHT) };
        easel.line(brush, &Vec::from_iter(places), [1.0; 2])
    })
}

fn sky(easel: &mut Easel) -> Done {
    easel.line(Fill.brush(hex(0xe8bf98), 2.0), &[SUN], [1.0; 2])?;
    for row in 0..9 {
        let y = row as f32 * 0.075;
        let brush = Brush { strength: 1.0, hardness: 0.4, ..Wash.brush(sky_color(vec2(0.6, y)), 0.06) };
        easel.line(brush, &[vec2(-0.1, y), vec2(WIDTH + 0.1, y)], [1.0; 2])?;
    }
    for (count, radius, length) in [(260, 0.036, 0.26), (520, 0.015, 0.11)] {
        for _ in 0..count {
            let at = vec2(easel.between(0.0, WIDTH), easel.between(0.0, 0.56));
            let angle = 0.22 * (at.x - SUN.x) + 0.15 * (at.x * 7.0 + at.y * 11.0).sin() + easel.between(-0.15, 0.15);
            let brush = easel.load(Bristle, sky_color(at), 0.035, radius);
            easel.dab(Brush { wetness: 0.35, thickness: 0.45, ..brush }, at, angle, length)?;
        }
    }
    for [x, y, width, height] in CLOUDS {
        let count = (width * height.sqrt() * 2600.0) as usize;
        for step in 0..count {
            // Shadow first, then toward the underside, which the low sun lights.
            let (light, spot) = (step as f32 / count as f32, easel.scatter());
            let at = vec2(x, y) + vec2(width, height) * (spot * vec2(1.0, 0.7) + vec2(0.2, 1.1) * (light - 0.5));
            let shade = light * 0.75 + y * 0.6 + easel.between(-0.12, 0.12);
            let color = ramp(&[0x8c8fba, 0xab9bbd, 0xdca9ac, 0xf8bf9f, 0xffe2b4], shade);
            let brush = easel.load(Bristle, color, 0.03, (height * 0.3 + 0.004) * (1.15 - 0.65 * light));
            let angle = easel.between(-7.0, 5.0) * height;
            let strength = easel.between(0.55, 1.0);
            easel.dab(Brush { wetness: 0.4, strength, ..brush }, at, angle, 0.085)?;
        }
        for _ in 0..14 {
            let (at, angle) = (vec2(x, y) + vec2(width, height) * easel.scatter(), easel.between(-0.5, 0.2));
            easel.dab(Brush { strength: 0.6, ..Smudge.brush(Vec3::ZERO, 0.004 + height * 0.2) }, at, angle, 0.09)?;
        }
        for side in [-1.0, 1.0] {
            let wisp = [0.6, 1.0, 1.45].map(|reach| vec2(x + side * width * reach, y - side * 0.012 * reach));
            easel.line(Smudge.brush(Vec3::ZERO, height * 0.4), &wisp, [1.0, 0.6])?;
        }
    }
    easel.line(Brush { strength: 0.45, ..Spray.brush(hex(0xfff2c0), 0.075) }, &[SUN], [1.0; 2])?;
    (0..46).try_for_each(|ring| {
        let (reach, turn) = (0.075 * (1.0 - ring as f32 / 48.0).powi(2) + 0.006, ring as f32 * 2.4);
        let arc = [0.0, 0.5, 1.0].map(|along| SUN + Vec2::from_angle(turn + along * (0.6 + 0.012 / reach)) * reach);
        let brush = easel.load(Bristle, ramp(&[0xfffef4, 0xfff6c8, 0xffe9a0, 0xfddd90], reach / 0.07), 0.005, 0.009);
        easel.line(Brush { wetness: 0.1, thickness: 1.0, ..brush }, &arc, [1.0, 0.7])
    })
}

fn mountains(easel: &mut Easel) -> Done {
    for (heights, [shade, light, mist]) in RANGES {
        block_in(easel, shade, |x| ridge(heights, x), 4)?;
        for (count, radius) in [(330, 0.016), (420, 0.0065)] {
            for _ in 0..count {
                let x = easel.between(-0.02, WIDTH + 0.02);
                let (top, depth) = (ridge(heights, x), easel.between(0.0, 1.0).powi(2));
                let at = vec2(x, top + radius + depth * (SHORE - top));
                // Spurs fan out below each peak.
                let spur = x + 0.06 * depth * (x * 23.0).sin();
                let slope = (ridge(heights, spur + 0.02) - ridge(heights, spur - 0.02)) / 0.04;
                let is_lit = slope * (SUN.x - x).signum() > easel.between(0.0, 0.7) + depth;
                let color = hex(if is_lit { light } else { shade }).lerp(hex(mist), depth * depth);
                let glare = 0.4 * (-((at - SUN).length() / 0.17).powi(2)).exp();
                let brush = easel.load(Bristle, color.lerp(hex(0xf5b47c), glare), 0.04, radius);
                let strength = if is_lit { 0.7 } else { 1.0 };
                easel.dab(Brush { strength, ..brush }, at, slope.atan() * (1.0 - 0.6 * depth), 0.03 + 3.0 * radius)?;
            }
        }
    }
    Ok(())
}

fn lake(easel: &mut Easel) -> Done {
    block_in(easel, 0x56699a, |_| SHORE - 0.008, 8)?;
    for (count, radius, length) in [(330, 0.02, 0.25), (900, 0.006, 0.13)] {
        for _ in 0..count {
            let at = vec2(easel.between(0.0, WIDTH), easel.between(SHORE + radius, 0.95));
            let ripple = vec2(0.0, easel.between(-0.02, 0.02));
            let brush = easel.load(Bristle, water_color(at + ripple), 0.05, radius * (at.y * 2.0 - 0.6));
            let ends = [-0.5, 0.5].map(|end| at + Vec2::X * end * length * easel.between(0.4, 1.2));
            easel.line(Brush { wetness: 0.3, thickness: 0.4, ..brush }, &ends, [1.0, 0.7])?;
        }
    }
    for _ in 0..130 {
        let (near, aside) = (easel.between(0.03, 1.0), easel.between(-1.0, 1.0) * easel.between(0.2, 1.0));
        let at = vec2(SUN.x + aside * (0.035 + 0.11 * near), SHORE + 0.3 * near);
        let brush = easel.load(Bristle, ramp(&[0xfff6cf, 0xffd588, 0xf0a878], aside.abs()), 0.02, 0.002 + 0.003 * near);
        easel.dab(Brush { wetness: 0.0, thickness: 1.0, ..brush }, at, 0.0, 0.025 + 0.045 * near)?;
    }
    Ok(())
}

fn far_shore(easel: &mut Easel) -> Done {
    for _ in 0..420 {
        let x = easel.between(0.0, WIDTH);
        let tall =
            easel.between(0.1, 1.0) * (0.016 + 0.013 * (x * 21.0).sin()) * (0.3 + 2.5 * (x - SUN.x).abs()).min(1.5);
        let color = ramp(&[0x233f4c, 0x305350, 0x6c7f50], easel.between(0.0, 1.0).powi(2));
        let brush = easel.load(Bristle, color, 0.08, 0.005);
        easel.line(brush, &[vec2(x, SHORE), vec2(x, SHORE - tall)], [1.0, 0.5])?;
        easel.line(Brush { strength: 0.55, ..brush }, &[vec2(x, SHORE + 0.008), vec2(x, SHORE + tall)], [1.0, 0.5])?;
    }
    // Houses, a boat with its sails and their reflection, and the bright line of the water's edge.
    let touches = [
        (0xf3dcc0, 0.006, [1.25, 0.597, 1.275, 0.597], 1.0),
        (0xb9503a, 0.004, [1.248, 0.587, 1.277, 0.587], 1.0),
        (0xe9c9a8, 0.005, [1.31, 0.599, 1.325, 0.599], 1.0),
        (0xa04534, 0.0035, [1.308, 0.591, 1.328, 0.591], 1.0),
        (0xfff0d8, 0.008, [0.762, 0.686, 0.756, 0.622], 0.3),
        (0xffe0b8, 0.008, [0.775, 0.685, 0.757, 0.628], 0.3),
        (0xe8c4b4, 0.007, [0.739, 0.687, 0.752, 0.638], 0.25),
        (0x4a2c34, 0.005, [0.786, 0.695, 0.726, 0.694], 0.6),
        (0xe6cfc0, 0.002, [0.742, 0.709, 0.778, 0.709], 0.7),
        (0xe6cfc0, 0.002, [0.772, 0.719, 0.747, 0.719], 0.7),
        (0xd9c2bc, 0.002, [0.752, 0.731, 0.768, 0.731], 0.7),
        (0xc9c3c4, 0.0016, [0.78, 0.611, 0.42, 0.612], 0.4),
        (0xf0cfa4, 0.0016, [1.1, 0.61, 1.42, 0.611], 0.4),
    ];
    touches.into_iter().try_for_each(|(color, radius, [x, y, to_x, to_y], lift)| {
        let brush = Brush { wetness: 0.05, thickness: 0.9, ..Bristle.brush(hex(color), radius * HEIGHT) };
        easel.line(brush, &[vec2(x, y), vec2(to_x, to_y)], [1.0, lift])
    })
}

fn meadow(easel: &mut Easel) -> Done {
    let light = |at: Vec2| 0.42 + 0.25 * (at.y * 42.0 + at.x * 7.0).sin() + 1.3 * (0.08 - at.y + bank(at.x));
    block_in(easel, 0x2d3a2c, bank, 7)?;
    for (count, radius) in [(260, 0.02), (1100, 0.0035)] {
        for _ in 0..count {
            let x = easel.between(0.0, WIDTH);
            let at = vec2(x, easel.between(bank(x) + 0.012, 1.03));
            let color = ramp(&GREENS, light(at) + easel.between(-0.18, 0.18));
            let brush = easel.load(Bristle, color, 0.09, radius);
            if radius > 0.01 {
                let angle = easel.between(-0.1, 0.4);
                easel.dab(Brush { strength: 0.8, ..brush }, at, angle, 0.1)?;
            } else {
                let blade = vec2(easel.between(-0.3, 0.6), -1.0) * easel.between(0.03, 0.16) * (at.y - 0.6);
                easel.line(brush, &[at, at + blade * vec2(0.3, 0.55), at + blade], [1.0, 0.35])?;
            }
        }
    }
    for [x, y, width] in [[0.42, 0.93, 0.22], [0.16, 0.9, 0.12], [0.75, 0.97, 0.15], [1.25, 0.965, 0.16]] {
        for _ in 0..(width * 220.0) as usize {
            let at = vec2(x, y) + easel.scatter() * vec2(width, 0.25 * width);
            let color = ramp(&[0xa81f22, 0xe23c22, 0xf7743a, 0xf8e6c0], easel.between(0.0, 0.9).powf(1.5));
            let (brush, angle) = (easel.load(Round, color, 0.05, 0.03 * (at.y - 0.76)), easel.between(-0.7, 0.7));
            easel.dab(Brush { wetness: 0.0, thickness: 1.0, noise: 0.7, ..brush }, at, angle, 0.007)?;
        }
    }
    Ok(())
}

fn trees(easel: &mut Easel) -> Done {
    let limbs: [(f32, &[[f32; 2]]); 6] = [
        (0.017, &[[0.2, 0.85], [0.205, 0.7], [0.19, 0.54], [0.205, 0.38], [0.22, 0.2]]),
        (0.011, &[[0.255, 0.84], [0.265, 0.7], [0.295, 0.55], [0.3, 0.42], [0.32, 0.28]]),
        (0.008, &[[0.195, 0.6], [0.15, 0.5], [0.11, 0.3]]),
        (0.005, &[[0.17, 0.54], [0.1, 0.5], [0.04, 0.44]]),
        (0.005, &[[0.293, 0.56], [0.335, 0.47], [0.38, 0.4]]),
        (0.004, &[[0.197, 0.46], [0.25, 0.37], [0.29, 0.28]]),
    ];
    for (radius, limb) in limbs {
        let coats = [(Round, 0x2a2532, 1.0, 0.0), (Bristle, 0x5a4650, 0.6, 0.1), (Bristle, 0xb47a48, 0.4, 0.5)];
        for (tool, color, share, aside) in coats {
            let places = Vec::from_iter(limb.iter().map(|&[x, y]| vec2(x + aside * radius, y)));
            let brush = Brush { wetness: 0.05, noise: 0.3, ..tool.brush(hex(color), radius * share * HEIGHT) };
            let strength = if tool == Round { 1.0 } else { 0.55 };
            easel.line(Brush { thickness: 0.9, strength, ..brush }, &places, [1.0, 0.45])?;
        }
    }
    for [x, y, width, height] in LEAVES {
        let count = (width * height * 56_000.0) as usize;
        for step in 0..count {
            let (late, spot) = (step as f32 / count as f32, easel.scatter());
            let at = vec2(x, y) + vec2(width, height) * spot * (0.7 + 0.55 * late);
            // Leaves come in sprays, with sky between them.
            if (at.x * 70.0 + (at.y * 50.0).sin() * 2.0).sin() * (at.y * 95.0 + at.x * 30.0).sin()
                > 0.75 - spot.length() * 0.8
            {
                continue;
            }
            let light = 0.1 + late * (0.38 + 0.5 * spot.dot(vec2(0.75, -0.5))) + easel.between(-0.08, 0.12);
            let color = ramp(&[0x14262f, 0x234238, 0x4a6635, 0x939039, 0xe3b04e], light);
            let brush = easel.load(Bristle, color, 0.1, 0.012 - 0.0075 * late.sqrt());
            let angle = easel.between(-FRAC_PI_2, 0.4);
            easel.dab(
                Brush { wetness: 0.15, thickness: 1.0, strength: 0.85, noise: 0.5, ..brush },
                at,
                angle,
                0.026 - 0.017 * late,
            )?;
        }
    }
    for _ in 0..90 {
        let foot = vec2(0.225, 0.865) + easel.scatter() * vec2(0.075, 0.015);
        let blade = vec2(easel.between(-0.4, 0.5), -1.0) * easel.between(0.02, 0.05);
        let color = ramp(&GREENS, easel.between(0.0, 0.65));
        let brush = easel.load(Bristle, color, 0.08, 0.0035);
        easel.line(brush, &[foot, foot + blade * vec2(0.3, 0.55), foot + blade], [1.0, 0.35])?;
    }
    // The painter's mark, scratched through to the canvas.
    let mark = [[1.41, 0.98], [1.416, 0.958], [1.423, 0.974], [1.432, 0.957], [1.436, 0.98]].map(Vec2::from);
    easel.line(Eraser.brush(Vec3::ZERO, 0.0007), &mark, [0.9, 0.7])
}

fn main() -> Result<(), Box<dyn Error>> {
    let picture = PathBuf::from(std::env::args().nth(1).ok_or("name the picture to write")?);
    let (mut blank, model) = (Scene::new(), picture.with_extension("glb"));
    let mesh = blank.add_mesh(Mesh::cuboid(Vec3::new(WIDTH * HEIGHT, HEIGHT, 0.02)))?;
    let linen = blank.add_material(Material::matte(hex(0xf2ecdf)));
    blank.add(Object::shape(mesh, linen).at(Vec3::Z * -0.01));

    let scene = blank.export(&model)?;
    let canvas = scene.shapes().next().ok_or("the canvas is gone")?.id;
    let mut easel = Easel::new(scene, canvas)?;
    [sky, mountains, lake, far_shore, meadow, trees].into_iter().try_for_each(|part| part(&mut easel))?;
    println!("{} strokes", easel.strokes);
    Picture::of(&easel.scene, canvas, [1500, 1000]).ok_or("the canvas is gone")?.image.save(picture)?;
    Ok(easel.scene.save_painted(&model, &LoadOptions::default(), &model)?)
}
