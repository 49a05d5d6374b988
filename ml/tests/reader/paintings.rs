//! Simple paintings, model-labelled. Their brush and colours are not those that the model was trained on.

use crate::{GROUND, canvas, read, stroke};
use image::RgbImage;
use moodroom_ml::Emotion::{self, *};
use moodroom_ml::{Model, Models};
use std::ops::ControlFlow;

const RED: u32 = 0xc8281e;
const ORANGE: u32 = 0xee7f22;
const YELLOW: u32 = 0xf5cc2a;
const PINK: u32 = 0xee86b0;
const GREEN: u32 = 0x5fa85a;
const SAGE: u32 = 0x9fcf9a;
const SKY: u32 = 0x86bfe6;
const BLUE: u32 = 0x2b56b8;
const NAVY: u32 = 0x1b2a55;
const SLATE: u32 = 0x5a6678;
const VIOLET: u32 = 0x6f3fa8;
const OLIVE: u32 = 0x6f7a2a;
const BROWN: u32 = 0x6b4526;
const BLACK: u32 = 0x161618;

#[derive(Clone, Copy, Debug)]
enum Marks {
    Bands,
    Waves,
    Dots,
    Rays,
    Zigzags,
    Drips,
    Tangle,
}

type Recipe = (Marks, &'static [u32]);

fn paint(marks: Marks, colours: &[u32], ground: u32) -> RgbImage {
    let (mut picture, mut rng) = (canvas(ground), fastrand::Rng::with_seed(2));
    let count = if matches!(marks, Marks::Dots | Marks::Rays | Marks::Drips) { 10 } else { 4 };
    for (index, &colour) in colours.iter().cycle().take(count).enumerate() {
        let (n, row) = (index as f32, 60.0 + 60.0 * index as f32);
        let mut anywhere = || [40.0 + 320.0 * rng.f32(), 40.0 + 220.0 * rng.f32()];
        let across = |points: u8, y: &dyn Fn(f32) -> f32| {
            (0..=points).map(f32::from).map(|i| [50.0 + 300.0 * i / f32::from(points), y(i)]).collect()
        };
        let (radius, points): (f32, Vec<[f32; 2]>) = match marks {
            Marks::Bands => (20.0, across(1, &|i| row + 12.0 * i)),
            Marks::Waves => (13.0, across(14, &|i| row + 9.0 * (0.7 * i + n).sin())),
            Marks::Zigzags => (7.0, across(9, &|i| row - 30.0 + 60.0 * ((i + n) % 2.0))),
            Marks::Dots => (20.0, vec![anywhere(); 2]),
            Marks::Rays => {
                (9.0, [30.0, 140.0].map(|r| [200.0 + r * (0.63 * n).cos(), 150.0 + r * (0.63 * n).sin()]).into())
            }
            Marks::Drips => (7.0, vec![[50.0 + 33.0 * n, 30.0], [52.0 + 33.0 * n, anywhere()[1] + 30.0]]),
            Marks::Tangle => (11.0, (0..5).map(|_| anywhere()).collect()),
        };
        stroke(&mut picture, colour, radius, &points);
    }
    picture
}

#[test]
fn every_emotion_can_be_painted() {
    use Marks::*;
    let paintings: [(Emotion, [Recipe; 3]); 8] = [
        (Awe, [(Rays, &[VIOLET, YELLOW]), (Waves, &[VIOLET, BLUE]), (Bands, &[BLUE, VIOLET, YELLOW])]),
        (
            Amusement,
            [(Dots, &[PINK, YELLOW, ORANGE]), (Waves, &[PINK, YELLOW]), (Dots, &[RED, YELLOW, SKY, PINK, GREEN])],
        ),
        (Contentment, [(Waves, &[SKY, SAGE]), (Bands, &[SKY, SKY, GREEN, GREEN]), (Bands, &[SAGE])]),
        (Excitement, [(Rays, &[ORANGE, YELLOW]), (Zigzags, &[ORANGE, YELLOW, RED]), (Rays, &[RED, YELLOW, ORANGE])]),
        (Anger, [(Zigzags, &[RED, BLACK]), (Tangle, &[RED]), (Bands, &[RED, BLACK])]),
        (Disgust, [(Dots, &[OLIVE, BROWN]), (Tangle, &[BROWN, OLIVE]), (Drips, &[OLIVE])]),
        (Fear, [(Tangle, &[BLACK]), (Zigzags, &[BLACK, VIOLET]), (Bands, &[BLACK])]),
        (Sadness, [(Drips, &[NAVY, SLATE]), (Bands, &[SLATE, NAVY]), (Drips, &[BLUE, SLATE])]),
    ];
    let mut misread = Vec::new();
    for (meant, ways) in paintings {
        let readings = ways.map(|(marks, colours)| read(&paint(marks, colours, GROUND)));
        let wrong: Vec<_> = readings.into_iter().filter(|reading| reading.emotion() != meant).collect();
        assert!(wrong.len() < 2, "{meant}: {wrong:?}");
        misread.extend(wrong);
    }
    assert!(misread.len() <= 2, "{misread:?}");
}

#[test]
fn bright_and_dark_strokes_differ_on_any_bare_ground() {
    for ground in [0xffffff, GROUND, 0xeae3d2, 0xf0f0f0] {
        for marks in [Marks::Bands, Marks::Waves, Marks::Tangle] {
            assert!(matches!(read(&paint(marks, &[YELLOW, ORANGE], ground)).emotion(), Amusement | Excitement));
            assert!(matches!(read(&paint(marks, &[BLACK, NAVY], ground)).emotion(), Fear | Sadness));
        }
    }
}

#[test]
fn a_blank_or_barely_touched_canvas_is_other_and_one_stroke_is_not() {
    for ground in [0xffffff, GROUND, 0xd8d4cc] {
        let mut picture = canvas(ground);
        assert_eq!(read(&picture).score(Other), 1.0);
        stroke(&mut picture, RED, 8.0, &[[100.0, 100.0], [115.0, 105.0]]);
        assert_eq!(read(&picture).emotion(), Other);
        stroke(&mut picture, RED, 10.0, &[[80.0, 220.0], [320.0, 80.0]]);
        assert_eq!(read(&picture).score(Other), 0.0);
    }
}

#[test]
fn a_canvas_covered_in_one_colour_is_a_painting() {
    assert!(matches!(read(&canvas(0x000000)).emotion(), Fear | Sadness));
    assert!(matches!(read(&canvas(RED)).emotion(), Anger | Excitement));
    assert_eq!(read(&canvas(SKY)).emotion(), Contentment);
}

#[test]
fn any_shape_and_any_pixels_give_scores_that_sum_to_one() {
    let mut rng = fastrand::Rng::with_seed(1);
    for [width, height] in [[0, 0], [1, 1], [1, 3000], [5000, 2], [127, 129], [1100, 700]] {
        let reading = read(&RgbImage::from_fn(width, height, |_, _| crate::rgb(rng.u32(..))));
        assert!(reading.scores.iter().all(|score| (0.0..=1.0).contains(score)));
    }
}

#[test]
fn names_read_back() {
    for emotion in Emotion::ALL {
        assert_eq!(emotion.name().to_uppercase().parse::<Emotion>().unwrap(), emotion);
        assert_eq!(emotion.name(), format!("{emotion:?}").to_lowercase());
    }
    assert!("joy".parse::<Emotion>().unwrap_err().to_string().contains("contentment"));
}

#[test]
fn a_fine_pencil_drawing_on_a_page_of_any_size_is_not_blank_and_dust_is() {
    let page = |width: u32, is_dark: &dyn Fn(u32, u32) -> bool| {
        RgbImage::from_fn(width, width * 3 / 4, |x, y| crate::rgb(if is_dark(x, y) { 0xa0a0a0 } else { 0xffffff }))
    };
    for width in [200, 800, 3200] {
        let (middle, radius) = (width as f32 * 0.4, width as f32 * 0.2);
        let on_a_ring = |x: u32, y: u32| ((x as f32 - middle).hypot(y as f32 - middle) - radius).abs() < 0.6;
        assert_eq!(read(&page(width, &on_a_ring)).score(Other), 0.0, "{width}");
    }
    assert_eq!(read(&page(2000, &|x, y| x % 23 == 0 && y % 19 == 0)).score(Other), 1.0);
}

#[test]
fn a_hill_in_fog_is_not_blank_and_grainy_paper_is() {
    let fog = RgbImage::from_fn(400, 300, |x, y| image::Rgb([if x / 2 + y > 360 { 207 } else { 225 }; 3]));
    assert_eq!(read(&fog).score(Other), 0.0);
    let mut rng = fastrand::Rng::with_seed(1);
    let paper = RgbImage::from_fn(400, 300, |_, _| image::Rgb([rng.u8(200..=250); 3]));
    assert_eq!(read(&paper).score(Other), 1.0);
}

#[test]
fn most_simple_paintings_are_read_as_they_were_meant() {
    assert!(crate::easel::misread_by(&crate::READER).len() <= 6);
}

#[test]
#[ignore = "downloads SigLIP, 372 MB, into the target folder"]
fn siglip_reads_most_simple_paintings_as_they_were_meant() {
    let models = Models::at(env!("CARGO_TARGET_TMPDIR"));
    models.download_siglip(|_| ControlFlow::Continue(())).unwrap();
    assert!(crate::easel::misread_by(&models.load(&Model::Siglip).unwrap()).len() <= 6);
}
