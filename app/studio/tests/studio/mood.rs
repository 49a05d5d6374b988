use crate::*;
use moodroom_assets::Ray;
use moodroom_ml::{Emotion, Model, Models};
use moodroom_studio::{Heat, MoodAction, Paint, Panel, Siglip};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};

const OFFER: Siglip = Siglip::Offered { megabytes: 372 };

/// A visit whose canvas has a broad red stroke down its left side, and the events up to its first reading.
fn painted(options: Options) -> (Studio, Vec<Event>) {
    let mut studio = Studio::open(place(), options);
    let mut events = studio.update(&Input::default(), 0.0);
    (0..30).for_each(|_| events.extend(studio.update(&Input { walk: Vec2::Y, ..Input::default() }, 0.1)));
    events.extend(act(&mut studio, [Action::Use]));
    events.extend(paint(&mut studio));
    (studio, events)
}

fn paint(studio: &mut Studio) -> Vec<Event> {
    let stroke = painting::stroke(&[[-0.3, 0.25], [-0.3, -0.25], [-0.25, 0.25], [-0.2, -0.25]]);
    act_until(studio, stroke, |event| matches!(event, Event::Mood { .. }))
}

fn ask(studio: &mut Studio, asked: MoodAction) -> Vec<Event> {
    act(studio, [Action::Mood(asked)])
}

/// Takes a request, and gives its range.
fn request(hub: &TcpListener) -> (TcpStream, String) {
    let (stream, _) = hub.accept().unwrap();
    let head: Vec<_> = BufReader::new(&stream).lines().map(Result::unwrap).take_while(|it| !it.is_empty()).collect();
    (stream, head.iter().find_map(|line| line.strip_prefix("range: ")).unwrap().into())
}

#[test]
fn siglip_is_fetched_only_on_a_yes_and_a_stalled_cut_or_refused_download_leaves_the_studio_working() {
    let (home, hub) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let models = Models::at(home.path()).with_hub(format!("http://{}", hub.local_addr().unwrap()));
    let (mut studio, events) = painted(Options { models, ..options(home.path()) });
    assert!(events.contains(&Event::Model { name: "builtin".into() }));
    assert_eq!(studio.interface().critique.siglip, OFFER);
    hub.set_nonblocking(true).unwrap();
    assert!(hub.accept().is_err());
    hub.set_nonblocking(false).unwrap();

    ask(&mut studio, MoodAction::Download);
    let (mut stream, _) = request(&hub);
    let head = "HTTP/1.1 206 Part\r\ncontent-length: 371536896\r\ncontent-range: bytes 441135424-812672319/812672320";
    stream.write_all(&[head.as_bytes(), b"\r\n\r\n", &vec![0; 4_000_000]].concat()).unwrap();
    paint(&mut studio);
    assert!(matches!(studio.interface().critique.siglip, Siglip::Downloading { .. }));

    drop(stream);
    request(&hub).0.write_all(b"HTTP/1.1 503 Busy\r\ncontent-length: 0\r\n\r\n").unwrap();
    wait_for(&mut studio, |event| has_notice(std::slice::from_ref(event), "503"));
    paint(&mut studio);
    assert_eq!(studio.interface().mood.unwrap().reading.model, "builtin");
    assert_eq!(studio.interface().critique.siglip, Siglip::Offered { megabytes: 368 });

    ask(&mut studio, MoodAction::Download);
    assert_eq!(request(&hub).1, "bytes=445135424-");
    ask(&mut studio, MoodAction::StopDownload);
    assert!(matches!(studio.interface().critique.siglip, Siglip::Offered { .. }));
}

#[test]
fn the_built_in_model_stands_in_for_a_damaged_download_or_a_missing_file() {
    let home = tempfile::tempdir().unwrap();
    let models = Models::at(home.path());
    std::fs::write(models.siglip_path(), "not weights").unwrap();
    for (model, words, siglip) in
        [(None, "damaged", OFFER), (Some(Model::File("lost.onnx".into())), "lost.onnx", Siglip::NotOffered)]
    {
        let visit = tempfile::tempdir().unwrap();
        let (studio, events) = painted(Options { model, models: models.clone(), ..options(visit.path()) });
        assert!(has_notice(&events, words) && events.contains(&Event::Model { name: "builtin".into() }), "{events:?}");
        assert_eq!(studio.interface().critique.siglip, siglip);
    }
}

#[test]
fn a_chosen_model_is_loaded_before_anything_is_painted() {
    let home = tempfile::tempdir().unwrap();
    let model = Some(Model::File("lost.onnx".into()));
    let mut studio =
        Studio::open(Place { scene: yard(), ..Place::default() }, Options { model, ..options(home.path()) });
    assert!(has_notice(&wait_for(&mut studio, |event| matches!(event, Event::Model { .. })), "lost.onnx"));
}

#[test]
fn a_doodle_on_a_wall_is_read_close_up_and_the_bare_wall_is_blank_whatever_its_colour() {
    for shade in [0.8, 0.02] {
        let (home, mut scene) = (tempfile::tempdir().unwrap(), yard());
        let mesh = scene.add_mesh(Mesh::cuboid(Vec3::new(5.0, 3.0, 0.1))).unwrap();
        let plaster = scene.add_material(Material::matte(Vec3::splat(shade)));
        scene.add(Object::shape(mesh, plaster).at(CANVAS));
        let hall = Place { scene, start: place().start, file: Some(home.path().join("hall.toml")), ..Place::default() };
        let mut studio = Studio::open(hall, options(home.path()));
        act(&mut studio, [Action::Paint(Paint::InView)]);
        let origin = studio.aiming_camera().eye();
        let [from, to] = [-0.1, 0.1].map(|x| Ray { origin, direction: (CANVAS.with_x(x) - origin).normalize() });
        let mut other_after = |actions: Vec<Action>| {
            act_until(&mut studio, actions, |event| matches!(event, Event::Mood { .. }));
            studio.interface().mood.unwrap().reading.score(Emotion::Other)
        };
        assert_eq!(other_after(vec![Action::Press(from), Action::Drag(to), Action::Lift]), 0.0, "{shade}");
        assert_eq!(other_after(vec![Action::Undo]), 1.0, "{shade}");
    }
}

#[test]
fn the_painter_overrules_the_reading_and_gives_it_back() {
    let home = tempfile::tempdir().unwrap();
    let (mut studio, _) = painted(options(home.path()));
    let (read, chosen) = (studio.interface().mood.unwrap().emotion, Event::Mood { emotion: Emotion::Contentment });
    assert_ne!(read, Emotion::Contentment);
    assert!(ask(&mut studio, MoodAction::Overrule(Some(Emotion::Contentment))).contains(&chosen));
    assert!(paint(&mut studio).contains(&chosen));
    assert!(ask(&mut studio, MoodAction::Overrule(None)).contains(&Event::Mood { emotion: read }));
}

#[test]
fn the_heat_map_comes_on_request_and_glows_on_the_paint() {
    let home = tempfile::tempdir().unwrap();
    let (mut studio, _) = painted(options(home.path()));
    assert_eq!(studio.interface().critique.heat, Heat::Hidden);
    let events =
        act_until(&mut studio, [Action::Mood(MoodAction::Explain)], |it| matches!(it, Event::Explained { .. }));
    assert!(events.contains(&Event::Panel { panel: Some(Panel::Mood) }));
    let Heat::Shown(_, picture) = studio.interface().critique.heat else { panic!("it is not shown") };
    let glowing: Vec<_> = picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] != pixel[1]).collect();
    assert!(!glowing.is_empty() && glowing.iter().all(|&(x, ..)| x < picture.width() * 3 / 5));
    act(&mut studio, [Action::Leave]);
    assert_eq!(studio.interface().critique.heat, Heat::Hidden);
}
