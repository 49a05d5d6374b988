//! A network with nothing but loopback, and the programs that are run in it.

use crate::pulse::{Running, command, take_turn, wait_until};
use serde_json::Value;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const IS_ISOLATED: &str = "MOODROOM_TEST_IS_ISOLATED";
/// An X server that finds no other in its network takes display 0, and would replace the real desktop's socket.
const SET_UP: &str = r#"set -e
    PATH=$PATH:/usr/sbin:/sbin ip link set lo up
    [ ! -d /tmp/.X11-unix ] || mount -t tmpfs sockets /tmp/.X11-unix
    exec "$@""#;

/// Runs the test called `name` again in a network namespace of its own, where it does `test` in a new home.
/// No server there can reach another machine, or find its port taken.
pub fn isolated(name: &str, test: impl FnOnce(&Path)) {
    in_own_network(name, take_turn, test);
}

/// The same, while it holds what `take_turn` gives.
pub fn in_own_network<Turn>(name: &str, take_turn: fn() -> Turn, test: impl FnOnce(&Path)) {
    if std::env::var_os(IS_ISOLATED).is_some() {
        return test(tempfile::tempdir().unwrap().path());
    }
    let _turn = take_turn();
    let is_root = std::fs::metadata("/proc/self").unwrap().uid() == 0;
    let mut unshare = Command::new("unshare");
    unshare.args(["--net", "--mount"]).args(if is_root { &[][..] } else { &["--map-current-user", "--keep-caps"] });
    unshare.args(["sh", "-c", SET_UP, "sh"]);
    unshare.arg(std::env::current_exe().unwrap()).args(["--exact", name, "--ignored", "--nocapture"]);
    let report = output(unshare.env(IS_ISOLATED, "1"));
    assert!(report.contains("1 passed"), "{report}");
    println!("{report}");
}

/// Where `./dev test --real` has installed the servers that Debian lacks.
pub fn installed(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("MOODROOM_TEST_SERVERS").expect("run this with ./dev test --real")).join(path)
}

pub fn start_server(command: &mut Command, port: u16) -> Running {
    let mut server = Running::start(command.stdout(Stdio::null()));
    wait_until("the server listens", || {
        assert!(server.0.try_wait().unwrap().is_none(), "{command:?} has ended");
        TcpStream::connect(("127.0.0.1", port)).is_ok()
    });
    server
}

/// What a command that succeeds prints.
pub fn output(command: &mut Command) -> String {
    let run = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let [results, messages] = [run.stdout, run.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(run.status.success(), "{command:?} failed:\n{results}\n{messages}");
    results
}

pub fn music(home: &Path, source: &str, arguments: &[&str]) -> Command {
    let mut music = command(env!("CARGO_BIN_EXE_moodroom"), home);
    music.arg("music").args(arguments).args(["--source", source]).current_dir(home);
    music
}

pub fn search(home: &Path, source: &str, arguments: &[&str]) -> Vec<Value> {
    let lines = output(music(home, source, &["search", "--json"]).args(arguments));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The whole reply to a GET, for setting a server up.
pub fn get(port: u16, path: &str, header: &str) -> String {
    let (mut connection, mut reply) = (TcpStream::connect(("127.0.0.1", port)).unwrap(), String::new());
    write!(connection, "GET {path} HTTP/1.0\r\nHost: 127.0.0.1:{port}\r\n{header}\r\n\r\n").unwrap();
    connection.read_to_string(&mut reply).unwrap();
    reply
}
