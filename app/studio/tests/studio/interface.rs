//! The settings, the guide and the signs.

use crate::{CANVAS, PLAYER, act, act_until, has_notice, look_at, options, place, wait_after, wait_for, walk};
use glam::{Vec2, Vec3};
use moodroom_assets::{Light, LightKind, Object, Projection, Ray};
use moodroom_audio::State;
use moodroom_scenery::Weather;
use moodroom_studio::{
    Action, Browse, Event, Forecast, GuideStep, Input, Language, Move, Options, Panel, PictureQuality, Preferences,
    Studio,
};
use std::{fs, path::Path};

fn open(home: &Path) -> Studio {
    Studio::open(place(), options(home))
}

fn prefer(studio: &mut Studio, change: impl FnOnce(&mut Preferences)) -> Vec<Event> {
    let mut wanted = studio.preferences().clone();
    change(&mut wanted);
    act(studio, [Action::Prefer(wanted)])
}

#[test]
fn every_setting_is_there_at_the_next_start() {
    let home = tempfile::tempdir().unwrap();
    let wanted = Preferences {
        quality: PictureQuality::Low,
        sources: vec!["composer".into()],
        sensitivity: 2.5,
        invert_y: true,
        field_of_view: Some(85.0),
        language: Some(Language::English),
        guide_seen: true,
        comfort: moodroom_studio::Comfort { seated: true, turn_angle: 45.0, vibration: false, guide_seen: true },
    };
    act(&mut open(home.path()), [Action::Prefer(wanted.clone())]);
    let mut studio = open(home.path());
    assert!(!has_notice(&act(&mut studio, []), "settings"));
    assert_eq!((studio.preferences(), studio.preferences().steering()), (&wanted, Vec2::new(2.5, -2.5)));
    assert!(matches!(studio.camera().projection, Projection::Perspective { fov: 85.0, .. }));
}

#[test]
fn a_file_typed_by_hand_is_read_and_keeps_its_comments_and_later_edits() {
    let home = tempfile::tempdir().unwrap();
    let (file, text) = (home.path().join("settings.toml"), "\u{feff}# Mine.\r\n\r\nQuality = ' HIGH' # Sharp.\r\n");
    fs::write(&file, text).unwrap();
    let mut studio = open(home.path());
    assert_eq!(studio.preferences().quality, PictureQuality::High);
    fs::write(&file, format!("{text}sensitivity = 3\r\n")).unwrap();
    let events = prefer(&mut studio, |it| it.quality = PictureQuality::Medium);
    wait_after(&mut studio, events, |event| *event == Event::SettingsSaved);
    let saved = fs::read_to_string(&file).unwrap().replace('\r', "");
    assert_eq!(saved, "# Mine.\n\nQuality = \"medium\" # Sharp.\nsensitivity = 3\nversion = 1\n");
}

#[test]
fn a_change_that_cannot_be_saved_is_saved_once_it_can_be() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().join("home");
    fs::write(&home, "in the way").unwrap();
    let mut studio = open(&home);
    let events = prefer(&mut studio, |it| it.invert_y = true);
    wait_after(&mut studio, events, |event| has_notice(std::slice::from_ref(event), "cannot save the settings"));
    fs::remove_file(&home).unwrap();
    wait_for(&mut studio, |event| *event == Event::SettingsSaved);
    assert!(open(&home).preferences().invert_y);
}

#[test]
fn a_bad_file_is_reported_and_left_as_it_is() {
    for (text, cause) in [
        (&b"invert_y = true\nsources = ['subsonic:ann:sesame@host"[..], "line 2"),
        (b"sensitivity = nan", "`sensitivity` must be a number from 0.1 to 10"),
        (b"langauge = 'zh'", "no setting `langauge`"),
        (b"version = 2", "newer version"),
        (b"\xff\x00", "not UTF-8"),
    ] {
        let home = tempfile::tempdir().unwrap();
        let file = home.path().join("settings.toml");
        fs::write(&file, text).unwrap();
        let mut studio = open(home.path());
        let events = act(&mut studio, [Action::SkipGuide]);
        assert!(has_notice(&events, cause) && has_notice(&events, "settings.toml"), "{events:?}");
        assert!(!has_notice(&events, "sesame") && studio.preferences().guide_seen);
        drop(studio);
        assert_eq!(fs::read(&file).unwrap(), text);
    }
}

#[test]
fn a_source_is_remembered_without_its_password() {
    let (home, music) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (folder, host) = (music.path().to_str().unwrap(), server.local_addr().unwrap());
    let sources = [format!("subsonic:ann:sesame@{host}"), "absent".into(), folder.into()];
    act(&mut open(home.path()), sources.map(|source| Action::Browse(Browse::AddSource(source))));
    drop(server);
    assert!(!fs::read_to_string(home.path().join("settings.toml")).unwrap().contains("sesame"));

    let mut studio = open(home.path());
    assert_eq!(studio.preferences().sources, [folder.to_owned(), format!("subsonic:ann@{host}")]);
    act(&mut studio, [Action::Toggle(Panel::Music)]);
    assert!(studio.interface().music.shelf.unwrap().can_search, "the folder is chosen, and not the composer");
}

#[test]
fn a_language_chosen_in_the_settings_overrules_the_one_of_the_start() {
    let home = tempfile::tempdir().unwrap();
    let mut studio = Studio::open(place(), Options { language: Some(Language::Chinese), ..options(home.path()) });
    let lacks_font = has_notice(&act(&mut studio, [Action::SkipGuide]), "no font here has Chinese");
    assert_eq!(studio.language(), if lacks_font { Language::English } else { Language::Chinese });
    prefer(&mut studio, |it| it.language = Some(Language::English));
    assert_eq!(studio.language(), Language::English);
}

#[test]
fn the_guide_follows_a_first_visit_and_no_other() {
    let home = tempfile::tempdir().unwrap();
    let mut studio = open(home.path());
    assert_eq!(studio.interface().guide, Some(GuideStep::Look));
    look_at(&mut studio, PLAYER);
    assert_eq!(studio.interface().guide, Some(GuideStep::Walk));
    look_at(&mut studio, CANVAS);
    walk(&mut studio, Vec2::Y, 1);
    assert_eq!(studio.interface().guide, Some(GuideStep::Approach));
    act(&mut studio, [Action::Use]);
    assert_eq!(studio.interface().guide, Some(GuideStep::Paint));
    let ray = Ray { origin: CANVAS + Vec3::Z, direction: Vec3::NEG_Z };
    act_until(&mut studio, [Action::Press(ray), Action::Lift], |event| *event == Event::Stroke);
    assert_eq!(studio.interface().guide, Some(GuideStep::Listen));
    act(&mut studio, [Action::Leave]);
    assert_eq!(studio.interface().guide, None);
    drop(studio);
    assert_eq!(open(home.path()).interface().guide, None);
}

#[test]
fn the_panel_over_the_player_is_worked_by_the_crosshair_and_by_a_click() {
    let home = tempfile::tempdir().unwrap();
    let mut studio = open(home.path());
    let shapes = studio.scene().shapes().count();
    // The lower row of the panel, which faces +x: Play in its middle, and Next toward −z.
    let play = PLAYER + Vec3::new(0.14, 0.595, 0.0);
    act(&mut studio, []);
    look_at(&mut studio, play - Vec3::Z * 0.19);
    assert_eq!(studio.interface().prompt.as_deref(), Some("play the next track"));

    let origin = studio.camera().eye();
    act(&mut studio, [Action::Walk(Move::To(Ray { origin, direction: (play - origin).normalize() }))]);
    assert_eq!((studio.interface().music.state, studio.interface().destination), (State::Playing, None));

    studio.update(&Input::default(), 1.0);
    let before = studio.scene().revision();
    studio.update(&Input::default(), 0.0);
    assert_eq!((studio.scene().revision(), studio.scene().shapes().count()), (before, shapes));
}

#[test]
fn signs_and_lamps_that_change_do_not_have_the_floor_mapped_again() {
    let home = tempfile::tempdir().unwrap();
    let (mut place, is_mapped) = (place(), |event: &Event| matches!(event, Event::Walkable { .. }));
    place.scene.add(Object::light(Light::new(LightKind::Point, 1.0)).named("lamp").at(Vec3::Y * 2.0));
    let mut studio = Studio::open(place, options(home.path()));
    wait_for(&mut studio, is_mapped);
    let mut events = act_until(
        &mut studio,
        [Action::Weather(Forecast::ByHand(Weather { lamps: 0.8, ..Weather::default() }))],
        |event| matches!(event, Event::Weather { .. }),
    );
    look_at(&mut studio, crate::BRUSHES[0]);
    events.extend(act_until(&mut studio, [Action::Music(moodroom_studio::Transport::PlayOrPause)], |event| {
        matches!(event, Event::Track { .. })
    }));
    (0..10).for_each(|_| events.extend(studio.update(&Input::default(), 0.1)));
    // A walk waits for any mesh that is being made.
    let ray = Ray { origin: Vec3::new(0.0, 1.0, 0.0), direction: Vec3::NEG_Y };
    events
        .extend(act_until(&mut studio, [Action::Walk(Move::To(ray))], |event| matches!(event, Event::Arrived { .. })));
    assert!(!events.iter().any(is_mapped), "{events:?}");
}
