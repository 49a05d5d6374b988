use crate::models::linear_model;
use crate::{GROUND, READER, canvas, stroke};
use moodroom_ml::Emotion::{Anger, Sadness};

/// Red at the top left, a smaller red at the top right, and blue at the bottom.
fn dabs() -> image::DynamicImage {
    let mut picture = canvas(GROUND);
    for (colour, radius, at) in
        [(0xff0000, 40.0, [86., 64.]), (0xff0000, 28.0, [314., 64.]), (0xff, 40.0, [200., 236.])]
    {
        stroke(&mut picture, colour, radius, &[at; 2]);
    }
    picture.into()
}

#[test]
fn the_heat_lies_on_what_a_known_model_goes_by_and_in_proportion() {
    // Anger is red less blue, and sadness the reverse.
    let mut weights = [0.0; 24];
    [weights[4], weights[20], weights[7], weights[23]] = [4.0, -4.0, -4.0, 4.0];
    let reader = linear_model(&[1, 3, 70, 70], &weights).unwrap();
    let heat = |emotion| {
        let map = reader.explain(&dabs(), emotion, || true).unwrap().unwrap();
        [[1.5, 1.5], [5.5, 1.5], [3.5, 5.5], [0.5, 6.5]].map(|[x, y]| map.at(x / 7.0, y / 7.0))
    };
    let [large, small, blue, bare] = heat(Anger);
    assert!(large > 0.99 && (0.4..0.7).contains(&small) && blue < 0.01 && bare == 0.0, "{:?}", heat(Anger));
    assert_eq!(heat(Sadness).map(f32::round), [0.0, 0.0, 1.0, 0.0]);

    let drawn = reader.explain(&dabs(), Anger, || true).unwrap().unwrap().over(&dabs(), 200);
    let is_grey = |x, y| drawn[(x, y)][0] == drawn[(x, y)][2];
    assert!(drawn.dimensions() == (200, 150) && !is_grey(43, 32) && is_grey(100, 118));
}

#[test]
fn a_blank_canvas_is_cold_and_an_unwanted_map_is_given_up() {
    let map = READER.explain(&canvas(GROUND).into(), Anger, || true).unwrap().unwrap();
    assert_eq!(map.at(0.5, 0.5), 0.0);
    assert_eq!(READER.explain(&dabs(), Anger, || false).unwrap(), None);
}
