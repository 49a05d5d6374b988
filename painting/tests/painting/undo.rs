use crate::*;
use moodroom_painting::Painter;

#[test]
fn any_walk_through_undo_and_redo_restores_each_state_exactly() {
    let (mut rng, mut scene) = (Rng::with_seed(3), still_life());
    let mut painter = Painter::new(&scene);
    let (mut states, mut now) = (vec![texels(&scene)], 0);
    for _ in 0..80 {
        match rng.u8(..4) {
            0 => {
                assert_eq!(painter.undo(&mut scene), now > 0);
                now = now.max(1) - 1;
            }
            1 => {
                assert_eq!(painter.redo(&mut scene), now + 1 < states.len());
                now = (now + 1).min(states.len() - 1);
            }
            2 => {
                painter.begin(&mut scene, scribble(&mut rng)).unwrap();
                painter.cancel(&mut scene);
            }
            _ => {
                assert!(painter.paint(&mut scene, scribble(&mut rng)).unwrap());
                now += 1;
                states.splice(now.., [texels(&scene)]);
            }
        }
        assert!(texels(&scene) == states[now]);
    }
    while painter.undo(&mut scene) {}
    assert!(texels(&scene).is_empty());
}

#[test]
fn a_thousand_steps_are_kept_and_no_more() {
    let (mut rng, mut scene) = (Rng::with_seed(4), still_life());
    let mut painter = Painter::new(&scene);
    for _ in 0..1010 {
        assert!(painter.paint(&mut scene, stroke(Vec3::X * rng.f32(), 0.003, [Vec3::X * 0.1])).unwrap());
    }
    assert_eq!(std::iter::from_fn(|| painter.undo(&mut scene).then_some(())).count(), 1000);
}
