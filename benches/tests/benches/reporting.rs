use crate::{Machine, PERFECT, plain_run};
use fastrand::Rng;
use moodroom_benches::{Frame, Report, Run, Span, Warning};

#[test]
fn figures_are_medians_and_a_skipped_pass_counts_as_zero() {
    let frame = |ms: f64| {
        let span = |name: &'static str, ms| Span { name: name.into(), ms, draws: 2, ..Span::default() };
        let shadows = (ms == 8.0).then(|| span("shadows", 3.0));
        let spans = shadows.into_iter().chain([span("finish", ms / 4.0), span("finish", ms / 4.0)]).collect();
        Frame { ms, spans, ..Frame::default() }
    };
    let run = Run { frames: [1.0, 8.0, 2.0, 4.0].map(frame).into(), ..Run::default() };
    let report = Report::of(&run);
    assert_eq!((report.frame_ms, report.p95_ms), (3.0, 8.0));
    assert_eq!(serde_json::json!(report)["passes"].to_string(), r#"{"shadows":0.0,"finish":1.5}"#);
    let [shadows, finish] = [0, 1].map(|index| report.pass_details[index].1);
    assert_eq!((shadows.frames, shadows.p95_ms, shadows.mean_ms, finish.draws), (1, 3.0, 0.75, 4.0));
}

#[test]
fn timestamps_that_cannot_be_right_are_warned_of() {
    let warnings = |spoil: fn(&mut Frame)| {
        let mut run = plain_run();
        run.frames.iter_mut().for_each(spoil);
        Report::of(&run).warnings
    };
    assert_eq!(warnings(|_| {}), []);
    assert_eq!(warnings(|frame| frame.spans.clear()), [Warning::NoTimestamps]);
    assert_eq!(warnings(|frame| frame.spans.iter_mut().for_each(|span| span.ms = 0.0)), [Warning::ZeroFrames(30)]);
    assert_eq!(warnings(|frame| frame.spans[2].ms = 0.0), [Warning::ZeroPasses(vec!["exposure".into()])]);
    assert!(matches!(warnings(|frame| frame.ms *= 2.0)[..], [Warning::Gap(share)] if (share - 0.5).abs() < 1e-9));
    assert!(matches!(warnings(|frame| frame.ms /= 2.0)[..], [Warning::Excess(sum)] if (sum - 1.98).abs() < 0.01));
}

#[test]
fn an_orbit_is_not_noise_but_jitter_is() {
    assert!(Report::of(&plain_run()).noise.unwrap() < 0.01);
    let noisy = Machine { jitter: 0.4, ..PERFECT }.run(&mut Rng::with_seed(1), |_| 1.0);
    assert!(matches!(Report::of(&noisy).warnings[..], [Warning::Noisy(_)]));
}
