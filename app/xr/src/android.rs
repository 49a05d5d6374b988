//! The entry point on a standalone headset.
#![allow(unsafe_code)]

use crate::{Error, Headset, Options};
use android_activity::{AndroidApp, InputStatus, MainEvent, PollEvent};
use moodroom_studio::{Event, Home, Room, Studio};
use std::time::Duration;

// SAFETY: `android-activity` looks for a function of this name and type, and nothing else has the name.
#[unsafe(no_mangle)]
fn android_main(app: AndroidApp) {
    // Standard error goes to logcat.
    visit(&app).unwrap_or_else(|error| eprintln!("moodroom: {error}"));
}

fn visit(app: &AndroidApp) -> Result<(), Error> {
    // SAFETY: both pointers are valid for as long as `app` is, which outlives the headset.
    let platform = unsafe { openxr::AndroidPlatformInfo::new(app.vm_as_ptr(), app.activity_as_ptr()) };
    let headset = Headset::connect_on(&platform, Options { is_mobile: true, ..Options::default() })?;
    // The external folder can be reached over USB.
    let home = app.external_data_path().or_else(|| app.internal_data_path()).map_or_else(Home::find, Home::at);
    // Android before 13 gives an app no temporary folder.
    _ = std::fs::create_dir_all(&home.cache);
    _ = tempfile::env::override_temp_dir(&home.cache);
    let mut studio = Studio::open(Room::studio(), moodroom_studio::Options::new(home));
    let outcome = headset.show(&mut studio, None, || is_destroyed(app), report);
    studio.close().into_iter().for_each(report);
    outcome
}

/// Android stops an app that leaves its events or its input unanswered.
fn is_destroyed(app: &AndroidApp) -> bool {
    let mut is_destroyed = false;
    app.poll_events(Some(Duration::ZERO), |event| is_destroyed |= matches!(event, PollEvent::Main(MainEvent::Destroy)));
    _ = app.input_events_iter().map(|mut input| while input.next(|_| InputStatus::Unhandled) {});
    is_destroyed
}

fn report(event: Event) {
    if let Event::Notice { text } = event {
        eprintln!("moodroom: {text}");
    }
}
