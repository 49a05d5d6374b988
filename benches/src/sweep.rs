use crate::{
    Report, Run,
    table::{Table, count, ms, percent, printable},
};
use serde_json::Value;
use std::fmt;

/// Runs that differ in one condition, side by side.
#[derive(Clone, Debug)]
pub struct Sweep<'a> {
    /// The condition's name.
    pub(crate) axis: &'a str,
    pub(crate) reports: Vec<Report<'a>>,
}

impl<'a> Sweep<'a> {
    /// Lines the runs up along the first condition that they differ in.
    pub fn of(runs: &'a [Run]) -> Self {
        let mut conditions = runs.iter().take(1).flat_map(|first| &first.conditions);
        let varied = conditions.find(|own| runs.iter().any(|run| run.condition(&own.name) != Some(&own.value)));
        Self { axis: varied.map_or("size", |varied| &varied.name), reports: runs.iter().map(Report::of).collect() }
    }

    /// What sets one of its runs apart.
    pub(crate) fn label(&self, report: &Report<'a>) -> &'a str {
        report.run.condition(self.axis).unwrap_or_default()
    }

    /// Each run's report as JSON, with `sweep`: the condition that is varied, and its value.
    pub fn json(&self) -> impl Iterator<Item = Value> {
        self.reports.iter().map(|report| {
            let mut json = serde_json::json!(report);
            json["sweep"] = serde_json::json!({ self.axis: self.label(report) });
            json
        })
    }

    /// The passes of all runs.
    pub(crate) fn passes(&self) -> Vec<&'a str> {
        crate::run::all_passes(self.reports.iter().map(|report| report.run))
    }

    pub(crate) fn table(&self) -> Table {
        let mut table = Table::new([self.axis].into_iter().chain(self.reports.iter().map(|report| self.label(report))));
        let mut add = |name: String, cell: &dyn Fn(&Report) -> Option<String>| {
            let cells: Vec<_> = self.reports.iter().map(cell).collect();
            if cells.iter().any(Option::is_some) {
                table
                    .rows
                    .push([name].into_iter().chain(cells.into_iter().map(|cell| cell.unwrap_or("-".into()))).collect());
            }
        };
        for pass in self.passes() {
            add(format!("{pass} ms"), &|report| report.pass_ms(pass).map(ms));
        }
        add("CPU ms".into(), &|report| Some(ms(report.cpu_ms)));
        add("frame ms".into(), &|report| Some(ms(report.frame_ms)));
        add("frame p95 ms".into(), &|report| Some(ms(report.p95_ms)));
        add("throughput fps".into(), &|report| report.throughput.map(|throughput| format!("{:.1}", throughput.fps)));
        add("draws".into(), &|report| Some(count(report.draws)));
        add("triangles".into(), &|report| Some(count(report.triangles)));
        add("GPU memory MB".into(), &|report| report.gpu_memory_mb.map(count));
        add("noise".into(), &|report| report.noise.map(percent));
        table
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let of_run = |report: &Report<'a>| -> Vec<String> {
            report
                .warnings
                .iter()
                .map(|warning| format!("With {} {}: {warning}", self.axis, self.label(report)))
                .collect()
        };
        self.reports.iter().flat_map(of_run).collect()
    }
}

impl fmt::Display for Sweep<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Report { run, frames, .. }) = self.reports.first() {
            writeln!(out, "{}, medians of {frames} frames", printable(&run.scene))?;
            writeln!(out, "{}\n", printable(&run.adapter.to_string()))?;
        }
        out.write_str(self.table().to_string().trim_end())?;
        let warnings = self.warnings();
        if !warnings.is_empty() {
            writeln!(out)?;
        }
        warnings.iter().try_for_each(|warning| write!(out, "\n{}", printable(warning)))
    }
}
