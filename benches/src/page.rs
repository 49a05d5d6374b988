//! Reports as web pages that need no other file.

mod charts;
mod drawing;

use crate::{Comparison, Outcome, Report, Run, Sweep, table::Table};
use std::fmt;

/// A report with charts. Its `Display` is one HTML file, with no script.
#[derive(Clone, Debug)]
pub struct Page {
    title: String,
    body: String,
}

impl Page {
    /// About one run.
    pub fn of_report(report: &Report) -> Self {
        let (run, passes) = (report.run, report.run.passes());
        let mut page = Self::new(&run.scene, run, &report.subtitle());
        let facts = [("frame", format!("{} ms", crate::table::ms(report.frame_ms)))].into_iter().chain(report.facts());
        page.list("facts", facts);
        page.notes(report.warnings.iter().map(ToString::to_string));
        page.table(&report.table());
        if !passes.is_empty() {
            page.chart("Passes", "Median / 95th percentile, as a bar and a line.", charts::passes(report));
        }
        page.chart("Frames", "Wall time of each frame, by pass.", charts::frames(run, &passes, 0.0));
        page.conditions(run);
        page
    }

    /// About two runs.
    pub fn of_comparison(comparison: &Comparison) -> Self {
        let runs = comparison.runs;
        let mut page =
            Self::new(&format!("{}: before and after", runs[1].scene), runs[1], &Report::of(runs[1]).subtitle());
        page.body += &format!("<p class=\"conclusion\">{}</p>\n", escaped(&comparison.conclusion()));
        page.notes(comparison.notes());
        page.table(&comparison.table());
        if comparison.outcome != Outcome::NotComparable {
            let caption = "Lines are 99% intervals. The band is the threshold, about the drift.";
            page.chart("Changes", caption, charts::changes(comparison));
        }
        let passes = crate::run::all_passes(runs);
        let longest = runs.iter().flat_map(|run| &run.frames).map(|frame| frame.ms).fold(0.0, f64::max);
        for (run, heading) in runs.into_iter().zip(["Before", "After"]) {
            page.chart(heading, "Wall time of each frame, by pass.", charts::frames(run, &passes, longest));
        }
        page.conditions(runs[1]);
        page
    }

    /// About many.
    pub fn of_sweep(sweep: &Sweep) -> Self {
        let nothing = Run::default();
        let first = sweep.reports.first().map_or(&nothing, |report| report.run);
        let subtitle = format!("Medians of {} frames", first.frames.len());
        let mut page = Self::new(&format!("{}, by {}", first.scene, sweep.axis), first, &subtitle);
        page.notes(sweep.warnings());
        page.chart("Frames", "Median wall time, by pass.", charts::sweep(sweep));
        page.table(&sweep.table());
        page.conditions(first);
        page
    }

    fn new(title: &str, run: &Run, subtitle: &str) -> Self {
        let [title, subtitle, adapter] = [title, subtitle, &run.adapter.to_string()].map(escaped);
        Self { body: format!("<h1>{title}</h1>\n<p class=\"quiet\">{subtitle}<br>{adapter}</p>\n"), title }
    }

    fn notes(&mut self, notes: impl IntoIterator<Item = String>) {
        self.body.extend(notes.into_iter().map(|note| format!("<p class=\"note\">{}</p>\n", escaped(&note))));
    }

    fn list<'a>(&mut self, class: &str, pairs: impl Iterator<Item = (&'a str, String)>) {
        let pair =
            |(name, value): (_, String)| format!("<div><dt>{}</dt><dd>{}</dd></div>\n", escaped(name), escaped(&value));
        self.body += &format!("<dl class=\"{class}\">\n{}</dl>\n", pairs.map(pair).collect::<String>());
    }

    fn conditions(&mut self, run: &Run) {
        self.body += "<h2>Conditions</h2>\n";
        self.list(
            "conditions",
            run.conditions.iter().map(|condition| (condition.name.as_str(), condition.value.clone())),
        );
    }

    fn chart(&mut self, heading: &str, caption: &str, chart: String) {
        self.body += &format!("<h2>{heading}</h2>\n<p class=\"quiet\">{caption}</p>\n{chart}");
    }

    fn table(&mut self, table: &Table) {
        self.body += "<table>\n";
        for (index, row) in table.rows.iter().enumerate() {
            let tag = if index == 0 { "th" } else { "td" };
            let cell = |column| {
                let class = if table.holds_words(column) { " class=\"words\"" } else { "" };
                format!("<{tag}{class}>{}</{tag}>", escaped(row.get(column).map_or("", String::as_str)))
            };
            self.body += &format!("<tr>{}</tr>\n", (0..table.rows[0].len()).map(cell).collect::<String>());
        }
        self.body += "</table>\n";
    }
}

impl fmt::Display for Page {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            include_str!("page/page.html"),
            title = self.title,
            style = include_str!("page/page.css"),
            body = self.body
        )
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
