//! A comparison in words.

use super::{Change, Comparison, Outcome, Verdict, has_timestamps};
use crate::{
    Run,
    statistics::FEWEST_SAMPLES,
    table::{Table, ms, percent, printable},
    warning::MOST_NOISE,
};
use std::fmt;

const ORDINALS: [&str; 2] = ["first", "second"];
pub const MOST_MOVED: &str =
    "Most passes moved by over 10%. A shared machine can do that by itself, so make both runs again, back to back.";

/// How the runs' conditions differ, and whether they can be compared all the same.
pub fn differences([before, after]: [&Run; 2]) -> (Vec<String>, bool) {
    let mut facts = vec![
        ("adapter", before.adapter.name.as_str(), after.adapter.name.as_str(), true),
        ("backend", &before.adapter.backend, &after.adapter.backend, false),
        ("driver", &before.adapter.driver, &after.adapter.driver, false),
        ("scene", &before.scene, &after.scene, false),
    ];
    facts.extend(before.conditions.iter().filter_map(|condition| {
        Some((&*condition.name, &*condition.value, after.condition(&condition.name)?, condition.must_match))
    }));
    facts.retain(|(_, was, is, _)| was != is);
    let sentences = facts.iter().map(|(name, was, is, _)| format!("{name}: {was} \u{2192} {is}")).collect();
    (sentences, facts.iter().all(|&(.., must_match)| !must_match))
}

pub fn doubts(runs: [&Run; 2], jitter: Option<f64>) -> Vec<String> {
    let mut doubts = Vec::new();
    for (run, which) in runs.into_iter().zip(ORDINALS) {
        if let Some(share) = run.contention.filter(|&share| share > MOST_NOISE) {
            doubts.push(format!("Other programs took {} of the CPU during the {which} run.", percent(share)));
        }
        if !has_timestamps(run) {
            doubts.push(format!("The {which} run has no working timestamps, so passes and drift are unknown."));
        }
    }
    match jitter {
        None => doubts.push(format!("Each run needs at least {FEWEST_SAMPLES} frames.")),
        Some(jitter) if jitter > MOST_NOISE => {
            doubts.push(format!("Like frames or their passes jitter by {}.", percent(jitter)))
        }
        Some(_) => {}
    }
    doubts
}

pub fn all_moved(drift: f64) -> String {
    format!("Every pass moved by {} or more, as when a machine's clocks change. Make both runs again.", signed(drift))
}

fn signed(share: f64) -> String {
    format!("{:+.1}%", 100.0 * share + 0.0)
}

impl Change<'_> {
    fn verdict_in_words(&self) -> &'static str {
        match self.verdict {
            Verdict::Same => "same",
            Verdict::Slower => "slower",
            Verdict::Faster => "faster",
            Verdict::RunsMore if self.before_ms.is_none() => "new",
            Verdict::RunsMore => "run in more frames",
            Verdict::RunsLess if self.after_ms.is_none() => "gone",
            Verdict::RunsLess => "run in fewer frames",
            Verdict::Unclear => "cannot tell",
        }
    }
}

impl Comparison<'_> {
    pub(crate) fn table(&self) -> Table {
        let mut table = Table::new(["", "before ms", "after ms", "change", "99% margin", ""]);
        table.ends_in_words = true;
        let cell = |figure: Option<f64>, text: fn(f64) -> String| figure.map_or("-".into(), text);
        table.rows.extend(self.rows().map(|row| {
            vec![
                row.name.into(),
                cell(row.before_ms, ms),
                cell(row.after_ms, ms),
                cell(row.change, signed),
                cell(row.margin, |margin| format!("\u{b1}{}", percent(margin))),
                if self.outcome == Outcome::NotComparable { "" } else { row.verdict_in_words() }.into(),
            ]
        }));
        table
    }

    /// The outcome in a sentence.
    pub fn conclusion(&self) -> String {
        let changed = self.rows().filter(|row| row.verdict.is_worse() || row.verdict.is_better());
        let changed = changed.map(|row| match row.change {
            Some(change) if matches!(row.verdict, Verdict::Slower | Verdict::Faster) => {
                format!("{} is {} ({})", row.name, row.verdict_in_words(), signed(change))
            }
            _ => format!("{} is {}", row.name, row.verdict_in_words()),
        });
        match self.outcome {
            Outcome::Equal => {
                format!("Equal: drift aside, the frame and its passes are within {}.", percent(self.threshold))
            }
            Outcome::Slower | Outcome::Faster => format!("Changed: {}.", changed.collect::<Vec<_>>().join("; ")),
            Outcome::TooNoisy => "Too noisy to tell. Use an idle machine, or more laps.".into(),
            Outcome::NotComparable => "Not comparable: the runs did not draw the same frames on the same GPU.".into(),
        }
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        let differences = self.differences.iter().map(|difference| format!("The runs differ in {difference}."));
        let drift = (self.drift.abs() >= self.threshold / 2.0).then(|| {
            format!("The passes have {} in common, which is put down to the machine's drift.", signed(self.drift))
        });
        let doubts = self.doubts.iter().filter(|_| self.outcome != Outcome::NotComparable).cloned();
        differences.chain(drift).chain(doubts).collect()
    }
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", self.table())?;
        self.notes().iter().try_for_each(|note| writeln!(out, "{}", printable(note)))?;
        out.write_str(&printable(&self.conclusion()))
    }
}
