use crate::{Frame, Run, Sweep};
use serde_json::{Value, json};
use std::io::{self, Write};

const CPU: u32 = 1;
const GPU: u32 = 2;

/// Writes the runs in Chrome's trace format, which Perfetto opens: each is a process with a CPU and a GPU track.
pub fn write_trace(runs: &[Run], out: &mut impl Write) -> io::Result<()> {
    let (sweep, mut separator) = (Sweep::of(runs), "");
    write!(out, r#"{{"displayTimeUnit":"ms","traceEvents":["#)?;
    for (process, report) in (1..).zip(&sweep.reports) {
        let title = format!("{}, {} {}, {}", report.run.scene, sweep.axis, sweep.label(report), report.adapter);
        let names = [("process_name", CPU, title.as_str()), ("thread_name", CPU, "CPU"), ("thread_name", GPU, "GPU")]
            .map(|(kind, track, name)| json!({"ph": "M", "name": kind, "tid": track, "args": {"name": name}}));
        let frames = (1..).zip(&report.run.frames).flat_map(|(number, frame)| events(number, frame));
        for mut event in names.into_iter().chain(frames) {
            event["pid"] = json!(process);
            write!(out, "{}\n{event}", std::mem::replace(&mut separator, ","))?;
        }
    }
    writeln!(out, "\n]}}")
}

fn events(number: u32, frame: &Frame) -> Vec<Value> {
    // Whole nanoseconds, so that rounding does not make neighbours overlap.
    let event = |track: u32, name: &str, [from_ms, to_ms]: [f64; 2], args: Value| {
        let [from, to] = [from_ms, to_ms].map(|ms| ((frame.start_ms + ms) * 1e6).round());
        json!({"ph": "X", "name": name, "tid": track, "ts": from / 1e3, "dur": (to - from) / 1e3, "args": args})
    };
    let counts = json!({"frame": number, "draws": frame.draws, "triangles": frame.triangles});
    let mut events = vec![event(CPU, "frame", [0.0, frame.ms], counts)];
    let marks = [0.0, frame.update_ms, frame.update_ms + frame.record_ms, frame.cpu_ms(), frame.ms];
    for (name, step) in ["update", "record", "submit", "wait"].into_iter().zip(marks.windows(2)) {
        events.push(event(CPU, name, [step[0], step[1]], json!({})));
    }

    // The GPU's clock cannot be read against the CPU's, so its passes are placed to end when the wait does.
    let gpu_start = (frame.ms - frame.spans.last().map_or(0.0, |last| last.start_ms + last.ms)).max(0.0);
    events.extend(frame.spans.iter().map(|span| {
        let start = gpu_start + span.start_ms;
        event(GPU, &span.name, [start, start + span.ms], json!({"draws": span.draws, "triangles": span.triangles}))
    }));
    events
}
