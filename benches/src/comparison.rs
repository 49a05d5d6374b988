//! Whether one run is slower than another, and in which pass.

mod evidence;
mod wording;

use self::evidence::Evidence;
use crate::{
    Frame, Run,
    report::rounded,
    run::all_passes,
    statistics::{mean, median},
    warning::MOST_NOISE,
};
use serde::Serialize;

/// How far a machine's speed may shift between runs, as a log ratio, and still be allowed for.
const USUAL_DRIFT: f64 = 0.1;
/// Fewer passes cannot outvote one that really changed.
const FEWEST_WITNESSES: usize = 3;
/// The CPU's threshold is this many times the others', as nothing else that is timed shows its drift.
const CPU_LENIENCE: f64 = 3.0;
/// A row that is under this share of the frame need not be settled for two runs to be equal.
const MINOR_SHARE: f64 = 0.05;
/// A row that moves by less than this share of the frame, for each unit of the threshold, has not changed. At the
/// usual threshold that is a thousandth of the frame.
const NEGLIGIBLE_SHARE: f64 = 0.02;

/// Two runs, judged row by row.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison<'a> {
    #[serde(skip)]
    pub(crate) runs: [&'a Run; 2],
    /// What it comes to.
    pub outcome: Outcome,
    /// The smallest change that counts, as a share.
    pub threshold: f64,
    /// The change that the passes have in common, as a share. It is put down to the machine, and blames no pass.
    pub drift: f64,
    /// The whole frame.
    pub frame: Change<'a>,
    /// The CPU's part of it.
    pub cpu: Change<'a>,
    /// Each pass.
    pub passes: Vec<Change<'a>>,
    /// How the runs' conditions differ.
    pub differences: Vec<String>,
    /// Why rows could not be judged.
    pub doubts: Vec<String>,
}

/// What a comparison comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Nothing changed, and a change of twice the threshold would have shown.
    Equal,
    /// Something is slower, though something else may be faster.
    Slower,
    /// Something is faster, and nothing slower.
    Faster,
    /// The noise could hide a change.
    TooNoisy,
    /// The runs did not draw the same frames on the same GPU.
    NotComparable,
}

/// One row of a comparison.
#[derive(Clone, Debug, Serialize)]
pub struct Change<'a> {
    /// The pass's name, `CPU` or `frame`.
    pub name: &'a str,
    /// The median over the frames that ran it, each at its best lap.
    pub before_ms: Option<f64>,
    /// The same in the second run.
    pub after_ms: Option<f64>,
    /// As a share, from like frames and with the drift left in: 0.1 is 10% slower.
    pub change: Option<f64>,
    /// Half the width of its 99% interval.
    pub margin: Option<f64>,
    /// What to make of it.
    pub verdict: Verdict,
}

/// What to make of one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It changed by less than the threshold, or by too little of the frame to matter.
    Same,
    /// By more than noise and drift explain.
    Slower,
    /// Likewise.
    Faster,
    /// The pass is new, or runs in more of the frames.
    RunsMore,
    /// The pass is gone, or runs in fewer of the frames.
    RunsLess,
    /// There is no telling.
    Unclear,
}

impl Verdict {
    fn is_worse(self) -> bool {
        matches!(self, Self::Slower | Self::RunsMore)
    }

    fn is_better(self) -> bool {
        matches!(self, Self::Faster | Self::RunsLess)
    }
}

impl<'a> Comparison<'a> {
    /// Halfway between no change and one of 10%.
    pub const USUAL_THRESHOLD: f64 = 0.05;

    /// Judges `after` against `before`. Changes under `threshold`, a share, do not count.
    pub fn new(before: &'a Run, after: &'a Run, threshold: f64) -> Self {
        let runs = [before, after];
        let (differences, comparable) = wording::differences(runs);
        let frame = Evidence::new("frame", runs, |frame| Some(frame.ms));
        let cpu = Evidence::new("CPU", runs, |frame| Some(frame.cpu_ms()));
        // If one run has no timestamps, its passes must not seem gone.
        let names = if runs.into_iter().all(has_timestamps) { all_passes(runs) } else { Vec::new() };
        let passes: Vec<Evidence> = names
            .into_iter()
            .map(|name| Evidence::new(name, runs, |frame| frame.total(name, |span| span.ms)))
            .collect();

        let frame_ms = mean(&before.series(|frame| frame.ms));
        let is_major = |row: &Evidence| row.mean_ms >= MINOR_SHARE * frame_ms;
        // Interruptions that fall now in one pass and now in another can leave the frame as a whole steady.
        let of_passes = passes.iter().filter(|pass| is_major(pass)).filter_map(|pass| pass.jitter);
        let jitter = frame.jitter.map(|of_frame| of_passes.fold(of_frame, f64::max));
        let mut doubts = wording::doubts(runs, jitter);
        let contended = |run: &Run| run.contention.is_some_and(|share| share > MOST_NOISE);
        let cpu_is_quiet = !runs.into_iter().any(contended);
        let is_quiet = jitter.is_some_and(|jitter| jitter <= MOST_NOISE) && (cpu_is_quiet || !before.adapter.software);
        let drift = if comparable && is_quiet { drift(&passes, threshold) } else { 0.0 };
        if drift.abs() > USUAL_DRIFT {
            doubts.push(wording::all_moved(drift.exp_m1()));
        } else if drift.abs() == USUAL_DRIFT {
            doubts.push(wording::MOST_MOVED.into());
        }

        let judge = |threshold| Judge { threshold, drift, negligible_ms: NEGLIGIBLE_SHARE * threshold * frame_ms };
        let row = |evidence: &Evidence<'a>, threshold: f64, is_quiet: bool| Change {
            name: evidence.name,
            before_ms: evidence.median_ms[0].map(rounded),
            after_ms: evidence.median_ms[1].map(rounded),
            change: evidence.level.filter(|_| comparable).map(|level| rounded(level.value.exp_m1())),
            margin: evidence.level.filter(|_| comparable).map(|level| rounded(level.value.exp() * level.margin.sinh())),
            verdict: if comparable { judge(threshold).verdict(evidence, is_quiet) } else { Verdict::Unclear },
        };
        let mut comparison = Self {
            runs,
            outcome: Outcome::NotComparable,
            threshold,
            drift: rounded(drift.exp_m1()),
            frame: row(&frame, threshold, is_quiet),
            cpu: row(&cpu, CPU_LENIENCE * threshold, is_quiet && cpu_is_quiet),
            passes: passes.iter().map(|pass| row(pass, threshold, is_quiet)).collect(),
            differences,
            doubts,
        };
        if comparable {
            let majors = passes.iter().chain([&cpu, &frame]).map(is_major);
            comparison.outcome = outcome(&comparison.rows().map(|row| row.verdict).zip(majors).collect::<Vec<_>>());
        }
        comparison
    }

    /// The passes, the CPU and the frame.
    pub fn rows(&self) -> impl Iterator<Item = &Change<'a>> {
        self.passes.iter().chain([&self.cpu, &self.frame])
    }
}

fn has_timestamps(run: &Run) -> bool {
    median(&run.series(Frame::gpu_ms)) > 0.0
}

/// The middle one of the best-measured passes' changes, as a log ratio: a machine's speed moves all passes, and an
/// edit moves few. Past the usual drift it counts only as far as every one of them moved.
fn drift(passes: &[Evidence], threshold: f64) -> f64 {
    let mut levels: Vec<_> = passes.iter().filter_map(|pass| pass.level).collect();
    levels.sort_by(|a, b| a.margin.total_cmp(&b.margin));
    let well_measured = levels.partition_point(|level| level.margin < 2.0 * threshold);
    let mut changes: Vec<_> =
        levels.iter().take(well_measured.max(FEWEST_WITNESSES)).map(|level| level.value).collect();
    changes.sort_by(f64::total_cmp);
    let count = changes.len();
    if count < FEWEST_WITNESSES {
        return 0.0;
    }
    let middle = 0.0_f64.clamp(changes[(count - 1) / 2], changes[count / 2]);
    middle.clamp(changes[count - 1].min(-USUAL_DRIFT), changes[0].max(USUAL_DRIFT))
}

struct Judge {
    threshold: f64,
    drift: f64,
    negligible_ms: f64,
}

impl Judge {
    fn verdict(&self, evidence: &Evidence, is_quiet: bool) -> Verdict {
        // Which frames run a pass is no matter of timing.
        match evidence.surplus.signum() {
            1 => return Verdict::RunsMore,
            -1 => return Verdict::RunsLess,
            _ if !is_quiet => return Verdict::Unclear,
            _ => {}
        }
        let Some(level) = evidence.level else { return Verdict::Unclear };
        let (least, own) = (self.threshold.ln_1p(), level.value - self.drift);
        // Noise only ever adds time, so it shifts a median too, by up to about its own size.
        let slack = evidence.jitter.unwrap_or(0.0).max(least / 2.0);
        // As measured, and with the drift taken out: both must point the same way.
        let measured = level.value * own.signum();
        let is_sure = own.abs() >= least.max(slack + level.margin) && measured > slack.max(level.margin);
        let is_negligible = |log_ratio: f64| evidence.mean_ms * -(-log_ratio).exp_m1() < self.negligible_ms;
        let is_level = own.abs() < least && own.abs() + level.margin < 2.0 * least && self.drift.abs() <= USUAL_DRIFT;
        match (is_sure && !is_negligible(own.abs()), own > 0.0) {
            (true, true) => Verdict::Slower,
            (true, false) => Verdict::Faster,
            _ if is_level || is_negligible(own.abs() + level.margin) => Verdict::Same,
            _ => Verdict::Unclear,
        }
    }
}

/// From each row's verdict, and whether the row is a large part of the frame.
fn outcome(rows: &[(Verdict, bool)]) -> Outcome {
    if rows.iter().any(|(verdict, _)| verdict.is_worse()) {
        Outcome::Slower
    } else if rows.iter().any(|(verdict, _)| verdict.is_better()) {
        Outcome::Faster
    } else if rows.contains(&(Verdict::Unclear, true)) {
        Outcome::TooNoisy
    } else {
        Outcome::Equal
    }
}
