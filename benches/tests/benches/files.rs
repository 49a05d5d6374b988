use crate::{IDLE, plain_run};
use fastrand::Rng;
use moodroom_benches::{Comparison, Error, Page, Report, Run, Sweep, write_csv, write_trace};
use serde_json::Value;

fn text(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn load(text: &str) -> Result<Run, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("run.json"), text).unwrap();
    Run::load(&folder.path().join("run.json"))
}

#[test]
fn a_saved_run_comes_back_whole_even_through_a_windows_editor() {
    let run = Run { scene: "画室 \"1\"".into(), contention: Some(0.25), ..IDLE.run(&mut Rng::with_seed(3), |_| 1.0) };
    let saved = text(|out| run.write(out));
    assert_eq!(load(&saved).unwrap(), run);
    assert_eq!(load(&format!("\u{feff}\r\n{}\r\n", saved.replace('{', "{\r\n"))).unwrap(), run);
}

#[test]
fn a_bad_file_is_refused_by_name_and_cause() {
    let saved = |spoil: fn(&mut Run)| {
        let mut run = plain_run();
        spoil(&mut run);
        text(|out| run.write(out))
    };
    let good = saved(|_| {});
    for (file, cause) in [
        (String::new(), "EOF"),
        (good[..good.len() / 2].into(), "EOF"),
        (serde_json::to_string(&Report::of(&plain_run())).unwrap(), "--save"),
        (good.replace("\"version\":1", "\"version\":2"), "version 2"),
        (good.replace("\"spans\"", "\"spams\""), "spans"),
        (saved(|run| run.frames.clear()), "no frames"),
        (saved(|run| run.frames[6].spans[0].ms = -1.0), "frame 7"),
    ] {
        let error = load(&file).unwrap_err().to_string();
        assert!(error.contains("run.json") && error.contains(cause), "{error}");
    }
}

#[test]
fn the_trace_holds_every_pass_in_order_and_within_its_frame() {
    let run = Run { scene: "a \"b\"\n".into(), ..plain_run() };
    let trace: Value = serde_json::from_str(&text(|out| write_trace(std::slice::from_ref(&run), out))).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let mut on_gpu = events.iter().filter(|event| event["ph"] == "X" && event["tid"] == 2);
    for frame in &run.frames {
        let mut busy_until = frame.start_ms;
        for span in &frame.spans {
            let event = on_gpu.next().unwrap();
            let [start, ms] = ["ts", "dur"].map(|key| event[key].as_f64().unwrap() / 1e3);
            assert!(event["name"] == *span.name && (ms - span.ms).abs() < 1e-5 && start > busy_until - 1e-9);
            busy_until = start + ms;
        }
        assert!(busy_until < frame.start_ms + frame.ms + 1e-5);
    }
    assert_eq!(on_gpu.next(), None);
}

#[test]
fn the_csv_has_a_row_for_each_frame_and_a_column_for_each_pass() {
    let mut runs = [plain_run(), plain_run()];
    runs[1].conditions[0].value = "=1".into();
    runs[1].frames[0].spans.remove(0);
    let csv = text(|out| write_csv(&runs, out));
    let rows: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
    assert!(rows.len() == 61 && rows.iter().all(|row| row.len() == rows[0].len()));
    let geometry = rows[0].iter().position(|&name| name == "geometry_ms").unwrap();
    assert_eq!((rows[1][geometry], rows[31][geometry], rows[31][1]), ("50.000000", "", "'=1"));
}

#[test]
fn a_users_text_stays_text_on_every_page() {
    const TEXT: &str = "</title><script>\"&";
    let mut runs = [plain_run(), plain_run()];
    for run in &mut runs {
        (run.scene, run.adapter.name, run.conditions[0].value) = (TEXT.into(), TEXT.into(), TEXT.into());
        run.frames.iter_mut().for_each(|frame| frame.spans[0].name = TEXT.into());
    }
    let comparison = Comparison::new(&runs[0], &runs[1], Comparison::USUAL_THRESHOLD);
    for page in
        [Page::of_report(&Report::of(&runs[0])), Page::of_comparison(&comparison), Page::of_sweep(&Sweep::of(&runs))]
    {
        let html = page.to_string();
        assert!(html.contains("&lt;/title&gt;&lt;script&gt;&quot;&amp;") && html.contains("<svg"));
        assert!(!html.contains("<script") && !html.contains("NaN") && !html.contains("http"));
    }
}
