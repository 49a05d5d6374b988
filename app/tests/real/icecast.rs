//! Icecast, fed by ffmpeg.

use crate::loopback::{get, isolated, music, output, start_server};
use crate::pulse::{Pulse, RATE, Running, command, wait_until};
use crate::tone::{HERTZ, pitch, whole_sound, worst_click};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

const PORT: u16 = 8000;
/// `source:sesame`
const LOGIN: &str = "Authorization: Basic c291cmNlOnNlc2FtZQ==";
/// With no `<charset>` for its mount, it sends titles in Latin-1, and Chinese as `&#21187;`.
const SETTINGS: &str = "<icecast>
    <hostname>127.0.0.1</hostname> <location>here</location> <admin>nobody</admin>
    <listen-socket><port>8000</port><bind-address>127.0.0.1</bind-address></listen-socket>
    <limits><sources>2</sources><burst-size>65535</burst-size></limits>
    <authentication><source-password>sesame</source-password></authentication>
    <paths><webroot>/usr/share/icecast2/web</webroot><adminroot>/usr/share/icecast2/admin</adminroot></paths>
    <logging><accesslog>-</accesslog><errorlog>-</errorlog><loglevel>1</loglevel></logging>
    <security><changeowner><user>nobody</user><group>nogroup</group></changeowner></security>
</icecast>";

#[test]
#[ignore = "needs Icecast, ffmpeg and PulseAudio"]
fn stations_are_heard_with_their_titles() {
    isolated("icecast::stations_are_heard_with_their_titles", |home| {
        std::fs::write(home.join("icecast.xml"), SETTINGS).unwrap();
        let _server = start_server(command("icecast2", home).arg("-c").arg(home.join("icecast.xml")), PORT);
        let formats = [
            ("mp3", "-b:a 320k -id3v2_version 0 -write_xing 0 -content_type audio/mpeg"),
            ("ogg", "-c:a libvorbis -q:a 8 -page_duration 200000 -metadata title=A440 -content_type application/ogg"),
        ];
        let _sources = formats.map(|(kind, options)| {
            let mount = format!("icecast://source:sesame@127.0.0.1:{PORT}/live.{kind}");
            let arguments =
                format!("-v error -re -f lavfi -i sine={HERTZ} -ice_name Tuning {options} -f {kind} {mount}");
            Running::start(command("ffmpeg", home).args(arguments.split(' ')))
        });
        let title = utf8_percent_encode("勃拉姆斯 - It's; No. 5", NON_ALPHANUMERIC);
        let retitle = format!("/admin/metadata?mount=/live.mp3&mode=updinfo&charset=UTF-8&song={title}");
        wait_until("the title is set", || get(PORT, &retitle, LOGIN).contains("<return>1"));
        // Recording takes what has been sent and then keeps step, which leaves each mount a burst for the next listener.
        for (kind, title) in [("ogg", "A440\n"), ("mp3", "It's; No. 5 — 勃拉姆斯\n")] {
            let mount = format!("http://127.0.0.1:{PORT}/live.{kind}");
            let record = || music(home, &mount, &["play", "--no-fallback", "--seconds", "3", "-o", "out.wav"]).output();
            wait_until("the title comes through", || record().unwrap().stdout.ends_with(title.as_bytes()));
        }

        for mount in ["live.mp3.m3u", "live.ogg"] {
            let pulse = Pulse::start(home);
            output(&mut music(
                home,
                &format!("http://127.0.0.1:{PORT}/{mount}"),
                &["play", "--no-fallback", "--seconds", "5"],
            ));
            let tone = whole_sound(&pulse);
            // An MP3 that is joined in the middle lacks the start of its first frames.
            let middle = &tone[RATE / 4..tone.len() - RATE / 10];
            println!("{mount}: {} samples at {} Hz, worst click {:e}", tone.len(), pitch(middle), worst_click(middle));
            assert!(tone.len() > 4 * RATE && (pitch(middle) - HERTZ).abs() < 0.05 && worst_click(middle) < 2e-3);
        }
    });
}
