//! Results on standard output; messages and progress on standard error. Bars are drawn only on a terminal.

use anyhow::{Context, Result};
use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use std::{
    fmt::Display,
    io::{ErrorKind, Write, stderr, stdout},
    ops::ControlFlow,
    sync::LazyLock,
    time::Duration,
};

/// Slow enough to cost a benchmark nothing.
const TICK: Duration = Duration::from_millis(250);

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Prints a line of the results. It breaks once the reader has gone, as `head` does, which is no failure.
pub fn print(line: impl Display) -> Result<ControlFlow<()>> {
    let line = spelled_out(line);
    match BARS.suspend(|| writeln!(stdout(), "{line}")) {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(ControlFlow::Break(())),
        written => written.map(ControlFlow::Continue).context("cannot write to standard output"),
    }
}

/// Says something that is no result.
pub fn tell(message: impl Display) {
    let line = spelled_out(message);
    // There is nowhere to report that this failed.
    _ = BARS.suspend(|| writeln!(stderr(), "moodroom: {line}"));
}

/// wgpu panics when its device is lost, which the program survives. Its words are then a message like any other.
pub fn tell_gpu_panics_plainly() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| match (panic.location(), panic.payload_as_str()) {
        (Some(place), Some(words))
            if place.file().contains("wgpu-") && std::env::var_os("RUST_BACKTRACE").is_none() =>
        {
            tell(format!("wgpu: {}", Vec::from_iter(words.split_whitespace()).join(" ")));
        }
        _ => usual(panic),
    }));
}

/// Names come from files and servers, so control characters are written as JSON writes them, which keeps JSON whole.
fn spelled_out(text: impl Display) -> String {
    let spell = |letter: char| match letter {
        '\n' | '\t' => letter.into(),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    };
    text.to_string().chars().map::<String, _>(spell).collect()
}

/// A bar with one of indicatif's templates. It is erased when it is dropped.
pub fn bar(length: Option<u64>, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is sound");
    let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden()).with_style(style);
    let bar = BARS.add(bar.with_finish(ProgressFinish::AndClear));
    if !bar.is_hidden() {
        bar.enable_steady_tick(TICK);
    }
    bar
}

/// Shows what is going on, and for how long, during work that cannot tell how far it is.
pub fn busy<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    let _spinner = bar(None, &format!("{doing} {{spinner}} {{elapsed}}"));
    work()
}

/// For a program that ends without dropping its bars.
pub fn erase_bars() {
    _ = BARS.clear();
    BARS.set_draw_target(ProgressDrawTarget::hidden());
}

#[test]
fn no_name_is_a_terminal_escape() {
    assert_eq!(spelled_out("é\u{1b}[2J\u{9b}\r\n"), "é\\u001b[2J\\u009b\\u000d\n");
}
