//! Whatever is done to an input, it is used or refused.

use moodroom_fuzz::{Mutator, Target};
use std::panic::catch_unwind;

/// Every seed is accepted, no mutation of one panics, and the mutations are neither all fatal nor all harmless.
fn survives(name: &str, cases: u64) {
    let target = Target::named(name).unwrap();
    let (seeds, mutator) = (target.seeds(), Mutator::new(target));
    for (index, seed) in seeds.iter().enumerate() {
        assert!(target.accepts(seed), "seed {index} is refused: {}", seed.escape_ascii());
    }
    let accepts = |&case: &u64| {
        let seed = seeds[case as usize % seeds.len()].clone();
        let input = (0..=case % 3).fold(seed, |input, round| mutator.mutated(&input, case * 3 + round));
        catch_unwind(|| target.accepts(&input)).unwrap_or_else(|_| panic!("case {case}: {}", input.escape_ascii()))
    };
    let accepted = (0..cases).filter(accepts).count() as u64;
    assert!((1..cases).contains(&accepted), "{accepted} of {cases} were accepted, so the test reaches too little");
}

macro_rules! targets {
    ($($name:ident: $cases:literal),*) => {
        $(#[test] fn $name() { survives(stringify!($name), $cases) })*

        #[test]
        fn no_target_is_left_out() {
            assert_eq!(Vec::from_iter(Target::ALL.iter().map(|target| target.name)), [$(stringify!($name)),*]);
        }
    };
}

targets! {
    gltf: 300, scene: 300, shader: 60, light: 500, strokes: 150, journal: 60, pictures: 300, probe: 500, music: 300,
    servers: 100, settings: 500, gallery: 60, runs: 300
}
