use super::{
    drawing::{Drawing, Scale, WIDTH},
    escaped,
};
use crate::{Comparison, Report, Run, Sweep, Verdict, statistics::mean, table::ms};

/// The first seven are Okabe and Ito's, which the colour-blind can tell apart.
const COLORS: [&str; 11] = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#7b5ea7", "#8c6d46", "#99c24d",
    "#17657a",
];
const GREY: &str = "#aab1ba";
const BAND: &str = "#aab1ba33";
const RULE: &str = "var(--rule)";
const INK: &str = "var(--ink)";
const REST: &str = "CPU and the rest";

/// Where rows of bars start and end, and how far apart they are.
const BARS: [f64; 2] = [110.0, WIDTH - 100.0];
const ROW: f64 = 28.0;
/// Room under a chart for its labels.
const FOOT: f64 = 24.0;
const MOST_COLUMNS: usize = 120;

fn color(pass: usize) -> &'static str {
    COLORS[pass % COLORS.len()]
}

fn legend(passes: &[&str]) -> String {
    let entry = |(color, name)| format!("<span><i style=\"background:{color}\"></i>{}</span> ", escaped(name));
    let entries = (0..).map(color).zip(passes.iter().copied()).chain([(GREY, REST)]);
    format!("<p class=\"legend\">{}</p>\n", entries.map(entry).collect::<String>())
}

/// A chart of named rows over one scale. `draw` is given a row's number and the height of its middle.
fn rows(names: &[&str], scale: &Scale, unit: &str, mut draw: impl FnMut(&mut Drawing, usize, f64)) -> String {
    let (mut drawing, bottom) = (Drawing::default(), names.len() as f64 * ROW);
    for (x, label) in scale.ticks(unit) {
        drawing.line([x; 2], [0.0, bottom], RULE);
        drawing.text([x, bottom + FOOT / 2.0], "middle", &label);
    }
    for (row, name) in names.iter().enumerate() {
        let y = (row as f64 + 0.5) * ROW;
        drawing.text([BARS[0] - 10.0, y], "end", name);
        draw(&mut drawing, row, y);
    }
    drawing.finish(bottom + FOOT)
}

/// The passes end to end, and then what is left of `whole_ms`: each part's ends, colour and tip.
fn stack(passes: &[&str], pass_ms: impl Fn(&str) -> f64, whole_ms: f64) -> Vec<([f64; 2], &'static str, String)> {
    let (mut parts, mut end) = (Vec::new(), 0.0);
    for (index, pass) in passes.iter().enumerate() {
        let time = pass_ms(pass);
        parts.push(([end, end + time], color(index), format!("{pass}: {} ms", ms(time))));
        end += time;
    }
    parts.push(([end, whole_ms], GREY, format!("{REST}: {} ms", ms(whole_ms - end))));
    parts.retain(|([from, to], ..)| from < to);
    parts
}

pub fn passes(report: &Report) -> String {
    let (names, figures): (Vec<_>, Vec<_>) = report.pass_details.iter().copied().unzip();
    let scale = Scale::new(figures.iter().map(|figures| figures.p95_ms), BARS);
    rows(&names, &scale, " ms", |drawing, row, y| {
        let [middle, slow] = [figures[row].median_ms, figures[row].p95_ms].map(|ms| scale.place(ms));
        let label = format!("{} / {}", ms(figures[row].median_ms), ms(figures[row].p95_ms));
        drawing.block([BARS[0], middle], [y - 9.0, y + 9.0], color(row), &label);
        drawing.line([middle, slow], [y; 2], INK);
        drawing.line([slow; 2], [y - 4.0, y + 4.0], INK);
        drawing.text([slow + 8.0, y], "start", &label);
    })
}

/// A column for each frame, or for the mean of a few if there are many. The scale reaches at least `reach_ms`.
pub fn frames(run: &Run, passes: &[&str], reach_ms: f64) -> String {
    let (mut drawing, [left, right], bottom) = (Drawing::default(), [70.0, WIDTH - 10.0], 210.0);
    let scale = Scale::new(run.frames.iter().map(|frame| frame.ms).chain([reach_ms]), [bottom, 10.0]);
    for (y, label) in scale.ticks(" ms") {
        drawing.line([left, right], [y; 2], RULE);
        drawing.text([left - 8.0, y], "end", &label);
    }
    let together = run.frames.len().div_ceil(MOST_COLUMNS).max(1);
    let columns = run.frames.chunks(together);
    let (width, labelled) = ((right - left) / columns.len() as f64, columns.len().div_ceil(10));
    for (column, frames) in columns.enumerate() {
        let pass_ms = |pass: &str| {
            mean(&frames.iter().map(|frame| frame.total(pass, |span| span.ms).unwrap_or(0.0)).collect::<Vec<_>>())
        };
        let (x, whole_ms) =
            (left + (column as f64 + 0.5) * width, mean(&frames.iter().map(|frame| frame.ms).collect::<Vec<_>>()));
        for (ends, color, tip) in stack(passes, pass_ms, whole_ms) {
            drawing.block([x - 0.42 * width, x + 0.42 * width], ends.map(|ms| scale.place(ms)), color, &tip);
        }
        if column % labelled == 0 {
            drawing.text([x, bottom + FOOT / 2.0], "middle", &(column * together + 1).to_string());
        }
    }
    drawing.finish(bottom + FOOT) + &legend(passes)
}

pub fn sweep(sweep: &Sweep) -> String {
    let (names, passes) = (sweep.reports.iter().map(|report| sweep.label(report)).collect::<Vec<_>>(), sweep.passes());
    let length = |report: &Report| report.frame_ms.max(report.passes.iter().map(|(_, ms)| ms).sum());
    let scale = Scale::new(sweep.reports.iter().map(length), BARS);
    let chart = rows(&names, &scale, " ms", |drawing, row, y| {
        let report = &sweep.reports[row];
        for (ends, color, tip) in stack(&passes, |pass| report.pass_ms(pass).unwrap_or(0.0), report.frame_ms) {
            drawing.block(ends.map(|ms| scale.place(ms)), [y - 9.0, y + 9.0], color, &tip);
        }
        drawing.text([scale.place(length(report)) + 8.0, y], "start", &format!("{} ms", ms(report.frame_ms)));
    });
    chart + &legend(&passes)
}

pub fn changes(comparison: &Comparison) -> String {
    let changes: Vec<_> = comparison.rows().collect();
    let band = [-1.0, 1.0].map(|side| 100.0 * (comparison.drift + side * comparison.threshold));
    let values = changes.iter().filter_map(|row| row.change).map(|change| 120.0 * change);
    let scale = Scale::new(values.chain(band.map(|edge| 2.0 * edge)), BARS);
    rows(&changes.iter().map(|row| row.name).collect::<Vec<_>>(), &scale, "%", |drawing, row, y| {
        let down = [y - ROW / 2.0, y + ROW / 2.0];
        drawing.block(band.map(|edge| scale.place(edge)), down, BAND, "under the threshold");
        drawing.line([scale.place(0.0); 2], down, GREY);
        let Some((change, margin)) = changes[row].change.zip(changes[row].margin) else { return };
        let color = match changes[row].verdict {
            Verdict::Slower | Verdict::RunsMore => COLORS[5],
            Verdict::Faster | Verdict::RunsLess => COLORS[2],
            Verdict::Same => COLORS[0],
            Verdict::Unclear => GREY,
        };
        let [low, x, high] = [change - margin, change, change + margin].map(|share| scale.place(100.0 * share));
        let label = format!("{:+.1}%", 100.0 * change);
        drawing.block([low, high], [y - 1.0, y + 1.0], color, &label);
        drawing.block([x - 4.0, x + 4.0], [y - 5.0, y + 5.0], color, &label);
        drawing.text([WIDTH - 4.0, y], "end", &label);
    })
}
