use crate::{IDLE, Machine, PERFECT, plain_run};
use fastrand::Rng;
use moodroom_benches::{Comparison, Outcome, Run, Verdict};

const TRIALS: usize = 500;

fn compare<'a>(before: &'a Run, after: &'a Run) -> Comparison<'a> {
    Comparison::new(before, after, Comparison::USUAL_THRESHOLD)
}

/// The passes that are said to have changed.
fn blamed<'a>(comparison: &Comparison<'a>) -> Vec<(&'a str, Verdict)> {
    let verdicts = comparison.passes.iter().map(|pass| (pass.name, pass.verdict));
    verdicts.filter(|(_, verdict)| !matches!(verdict, Verdict::Same | Verdict::Unclear)).collect()
}

/// In how many of the trials `holds`, when the second run's passes are scaled by `factor`.
fn count(machines: [Machine; 2], factor: impl Fn(&str) -> f64, holds: impl Fn(&Comparison) -> bool) -> usize {
    let random = &mut Rng::with_seed(5);
    (0..TRIALS)
        .filter(|_| holds(&compare(&machines[0].run(random, |_| 1.0), &machines[1].run(random, &factor))))
        .count()
}

fn is_changed(comparison: &Comparison) -> bool {
    matches!(comparison.outcome, Outcome::Slower | Outcome::Faster)
}

#[test]
fn equal_runs_compare_as_equal() {
    let equal = count([IDLE; 2], |_| 1.0, |comparison| comparison.outcome == Outcome::Equal);
    assert!(equal >= TRIALS * 98 / 100, "{equal}");
    assert_eq!(count([IDLE; 2], |_| 1.0, is_changed), 0);
}

#[test]
fn a_tenth_in_one_pass_is_blamed_on_that_pass_alone() {
    for pass in ["geometry", "lighting", "bloom", "finish"] {
        for (change, verdict) in [(1.1, Verdict::Slower), (1.0 / 1.1, Verdict::Faster)] {
            let factor = |name: &str| if name == pass { change } else { 1.0 };
            let right = count([IDLE; 2], factor, |comparison| blamed(comparison) == [(pass, verdict)]);
            assert!(right >= TRIALS * 95 / 100, "{pass} {verdict:?}: {right}");
            let wrong = count([IDLE; 2], factor, |comparison| blamed(comparison).iter().any(|row| row.0 != pass));
            assert_eq!(wrong, 0, "{pass} {verdict:?}");
        }
    }
}

#[test]
fn noise_is_not_blamed_on_a_pass_and_a_change_that_it_hides_is_not_called_equal() {
    let jittery = [0.04, 0.08, 0.2, 0.5].map(|jitter| Machine { jitter, ..IDLE });
    let others = [Machine { wander: 0.15, ..IDLE }, Machine { drift: 0.3, ..IDLE }, Machine { hiccups: 0.5, ..IDLE }];
    for (index, machine) in jittery.into_iter().chain(others).enumerate() {
        for machines in [[machine; 2], [IDLE, machine]] {
            let false_blames = count(machines, |_| 1.0, is_changed);
            assert!(false_blames <= TRIALS / 100, "machine {index}: {false_blames}");
            let slow_lighting = |name: &str| if name == "lighting" { 1.1 } else { 1.0 };
            let missed = count(machines, slow_lighting, |comparison| comparison.outcome == Outcome::Equal);
            assert!(missed <= TRIALS / 50, "machine {index}: {missed}");
        }
    }
}

#[test]
fn drift_is_allowed_for_but_a_great_one_is_doubted() {
    let outcome = |factor: &dyn Fn(&str) -> f64| {
        let (before, after) = (plain_run(), PERFECT.run(&mut Rng::with_seed(0), factor));
        let comparison = compare(&before, &after);
        (comparison.outcome, blamed(&comparison).iter().map(|row| row.0).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(outcome(&|_| 1.07), (Outcome::Equal, "".into()));
    assert_eq!(outcome(&|_| 1.5), (Outcome::TooNoisy, "".into()));
    assert_eq!(outcome(&|name| if name == "finish" { 1.07 * 1.1 } else { 1.07 }), (Outcome::Slower, "finish".into()));
    let most = |name: &str| if matches!(name, "geometry" | "lighting" | "finish") { 0.7 } else { 1.0 };
    assert_eq!(outcome(&most), (Outcome::Faster, "geometry lighting finish".into()));
}

#[test]
fn steady_work_of_other_programs_blames_nothing_on_a_software_driver() {
    let mut before = plain_run();
    let mut after = PERFECT.run(&mut Rng::with_seed(0), |name| if name == "geometry" { 1.5 } else { 1.0 });
    after.contention = Some(0.4);
    assert_eq!(compare(&before, &after).outcome, Outcome::Slower);
    (before.adapter.software, after.adapter.software) = (true, true);
    assert_eq!(compare(&before, &after).outcome, Outcome::TooNoisy);
}

#[test]
fn a_pass_that_runs_more_or_less_often_is_named() {
    let (always, mut seldom) = (plain_run(), plain_run());
    seldom.frames[3..].iter_mut().for_each(|frame| frame.spans.retain(|span| span.name != "bloom"));
    assert_eq!(blamed(&compare(&seldom, &always)), [("bloom", Verdict::RunsMore)]);
    assert_eq!(blamed(&compare(&always, &seldom)), [("bloom", Verdict::RunsLess)]);
    assert_eq!(compare(&seldom, &seldom).outcome, Outcome::Equal);
}

#[test]
fn without_timestamps_the_frame_is_still_judged() {
    let (before, mut after) = (plain_run(), PERFECT.run(&mut Rng::with_seed(0), |_| 1.2));
    after.frames.iter_mut().for_each(|frame| frame.spans.clear());
    let comparison = compare(&before, &after);
    assert_eq!((comparison.passes.len(), comparison.frame.verdict), (0, Verdict::Slower));
}

#[test]
fn unlike_runs_get_no_verdict_and_short_ones_none_either() {
    let (before, mut after) = (plain_run(), PERFECT.run(&mut Rng::with_seed(0), |_| 4.0));
    after.conditions[0].value = "1280x720".into();
    let comparison = compare(&before, &after);
    assert_eq!((comparison.outcome, blamed(&comparison)), (Outcome::NotComparable, vec![]));
    assert_eq!(comparison.differences, ["size: 640x360 → 1280x720"]);

    let mut short = plain_run();
    short.frames.truncate(5);
    assert_eq!(compare(&short, &short).outcome, Outcome::TooNoisy);
}

#[test]
fn drift_is_found_when_the_passes_are_noisier_than_their_frame() {
    let shaky = Machine { jitter: 0.08, ..PERFECT };
    let false_blames = count([shaky; 2], |_| 1.15, is_changed);
    assert!(false_blames <= TRIALS / 100, "{false_blames}");
}

#[test]
fn the_cpu_is_blamed_only_for_more_than_its_clock_may_drift() {
    let verdict = |factor: f64| {
        let (mut before, mut after) = (plain_run(), plain_run());
        before.frames.iter_mut().for_each(|frame| frame.record_ms = 20.0);
        after.frames.iter_mut().for_each(|frame| frame.record_ms = 20.0 * factor);
        compare(&before, &after).cpu.verdict
    };
    assert_eq!([1.1, 1.3].map(verdict), [Verdict::Same, Verdict::Slower]);
}

#[test]
fn a_steady_frame_of_unsteady_passes_is_too_noisy() {
    let (before, mut after) = (plain_run(), plain_run());
    for (number, frame) in after.frames.iter_mut().enumerate() {
        frame.spans[0].ms += 25.0;
        frame.spans[[1, 4][number % 2]].ms += 20.0;
        frame.ms += 45.0;
    }
    assert_eq!(compare(&before, &after).outcome, Outcome::TooNoisy);
}

#[test]
fn laps_shed_bursts_that_hide_a_change_in_one() {
    let run = |laps: u32, first_burst: usize, factor: f64| {
        let mut run = Run { laps, frames: Vec::new(), ..plain_run() };
        for lap in 0..laps as usize {
            let mut frames = plain_run().frames;
            frames.iter_mut().for_each(|frame| frame.spans[1].ms *= factor);
            frames[(first_burst + 10 * lap) % 30..][..10].iter_mut().for_each(|frame| frame.spans[1].ms *= 1.3);
            run.frames.extend(frames);
        }
        run
    };
    assert_eq!(compare(&run(1, 0, 1.0), &run(3, 10, 1.1)).outcome, Outcome::TooNoisy);
    assert_eq!(compare(&run(3, 0, 1.0), &run(3, 10, 1.0)).outcome, Outcome::Equal);
    assert_eq!(blamed(&compare(&run(3, 0, 1.0), &run(3, 10, 1.1))), [("lighting", Verdict::Slower)]);
}

#[test]
fn a_blame_on_most_passes_comes_with_a_doubt() {
    let doubts = |is_slowed: fn(&str) -> bool| {
        let after = PERFECT.run(&mut Rng::with_seed(0), |pass| if is_slowed(pass) { 1.3 } else { 1.0 });
        Comparison::new(&plain_run(), &after, Comparison::USUAL_THRESHOLD).doubts.concat()
    };
    assert!(doubts(|pass| pass != "finish").contains("back to back"));
    assert_eq!(doubts(|pass| pass == "finish"), "");
}
