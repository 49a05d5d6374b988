use crate::{Run, Sweep, run::all_passes};
use std::io::{self, Write};

/// Writes every frame of the runs as a row. A pass's cell is empty in a frame that did not run it.
pub fn write_csv(runs: &[Run], out: &mut impl Write) -> io::Result<()> {
    let (sweep, passes) = (Sweep::of(runs), all_passes(runs));
    write!(out, "run,{},frame,start_ms,frame_ms,update_ms,record_ms,submit_ms,draws,triangles", field(sweep.axis))?;
    passes.iter().try_for_each(|pass| write!(out, ",{}", field(&format!("{pass}_ms"))))?;
    writeln!(out)?;
    for (run, report) in (1..).zip(&sweep.reports) {
        let label = field(sweep.label(report));
        for (number, frame) in (1..).zip(&report.run.frames) {
            write!(out, "{run},{label},{number}")?;
            let times = [frame.start_ms, frame.ms, frame.update_ms, frame.record_ms, frame.submit_ms];
            times.iter().try_for_each(|ms| write!(out, ",{ms:.6}"))?;
            write!(out, ",{},{}", frame.draws, frame.triangles)?;
            for pass in &passes {
                write!(out, ",{}", frame.total(pass, |span| span.ms).map(|ms| format!("{ms:.6}")).unwrap_or_default())?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}

/// Text, kept from ending its cell and from being taken for a spreadsheet's formula.
fn field(text: &str) -> String {
    let text = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.into() };
    if text.contains([',', '"', '\n', '\r']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
