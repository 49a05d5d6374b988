//! Runs libFuzzer on the target that `FUZZ_TARGET` names, and puts its seeds in the folder that `FUZZ_CORPUS` names.
#![no_main]
#![allow(missing_docs, reason = "libFuzzer's entry points come from macros")]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use moodroom_fuzz::{Mutator, Target};
use std::{env, fs, path::Path, sync::LazyLock};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    env::var("FUZZ_TARGET").ok().and_then(|name| Target::named(&name)).unwrap_or_else(|| {
        eprintln!("the targets are: {}", Vec::from_iter(Target::ALL.iter().map(|target| target.name)).join(", "));
        std::process::exit(2)
    })
});
static MUTATOR: LazyLock<Mutator> = LazyLock::new(|| Mutator::new(&TARGET));

fn sow() {
    let (seeds, corpus) = (TARGET.seeds(), env::var_os("FUZZ_CORPUS"));
    for (corpus, (index, seed)) in corpus.iter().cycle().zip(seeds.iter().enumerate()) {
        fs::write(Path::new(corpus).join(format!("seed-{index}")), seed).expect("the corpus can be written");
    }
}

fuzz_target!(init: sow(), |input: &[u8]| {
    TARGET.accepts(input);
});

fuzz_mutator!(|input: &mut [u8], size: usize, most: usize, seed: u32| {
    // libFuzzer's own mutations know which values the code has compared with.
    let own = (!seed.is_multiple_of(3)).then(|| MUTATOR.mutated(&input[..size], seed.into()));
    match own.filter(|mutated| mutated.len() <= most) {
        Some(mutated) => {
            input[..mutated.len()].copy_from_slice(&mutated);
            mutated.len()
        }
        None => fuzzer_mutate(input, size, most),
    }
});
