//! A disk that is really full: a tiny tmpfs, in a mount namespace of the test's own.
#![cfg(target_os = "linux")]

use super::*;
use std::process::Command;

const DISK: &str = "MOODROOM_TINY_DISK";

#[test]
fn on_a_full_disk_strokes_wait_until_there_is_room() {
    let Some(disk) = std::env::var_os(DISK).map(PathBuf::from) else { return run_on_a_tiny_disk() };
    let (folder, ballast) = (disk.join("painting"), disk.join("ballast"));
    let (mut scene, mut painter, _) = start(still_life(), &folder);
    painter.paint(&mut scene, dab(0)).unwrap();
    assert!(matches!(next_event(&painter), SaveEvent::Saved));
    assert!(fs::write(&ballast, vec![1; 1 << 20]).is_err());

    // Longer than what is left of the journal's last block, so that a part of it is written.
    let long = |y| stroke(Vec3::Z, 0.004, (0..400).map(move |step| Vec3::new(step as f32 * 3e-4, y, 0.0)));
    [-0.1, -0.12].into_iter().for_each(|y| _ = painter.paint(&mut scene, long(y)));
    assert!(
        matches!(next_event(&painter), SaveEvent::Failed { cause, .. } if cause.kind() == std::io::ErrorKind::StorageFull)
    );
    assert_eq!(painter.unsaved(), 2);

    fs::remove_file(&ballast).unwrap();
    assert!(matches!([(); 2].map(|()| next_event(&painter)), [SaveEvent::Saved, SaveEvent::Saved]));
    let (again, _, restored) = start(still_life(), &folder);
    assert!(painter.unsaved() == 0 && restored.notices.is_empty() && texels(&again) == texels(&scene));
}

fn run_on_a_tiny_disk() {
    let disk = tempdir().unwrap();
    let mounted = |then: &str| {
        let mut command = Command::new("unshare");
        let script = format!("mount -t tmpfs -o size=128k tiny \"${DISK}\" && {then}");
        command.args(["--map-root-user", "--mount", "sh", "-c", &script]).env(DISK, disk.path());
        command.arg(std::env::current_exe().unwrap()).output()
    };
    if !mounted("true").is_ok_and(|output| output.status.success()) {
        return eprintln!("skipped: this system lets no user mount a tmpfs");
    }
    let report = String::from_utf8(mounted("exec \"$0\" on_a_full_disk").unwrap().stdout).unwrap();
    assert!(report.contains("ok. 1 passed"), "{report}");
}
