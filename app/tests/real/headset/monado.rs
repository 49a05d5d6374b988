//! A private Monado, whose simulated headset shows on a private screen.
//!
//! Its remote driver listens on every interface and trusts anyone, so it runs only in a network of its own.

use super::rig::Rig;
use crate::{
    desktop::{Desktop, Screenshot},
    loopback::in_own_network,
    pulse::{Running, command, wait_for_turn, wait_until},
    visit::Visit,
};
use std::{
    fs,
    net::TcpStream,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// In pixels. The screen shows the left eye, and then the right.
pub const EYE: [u32; 2] = [480, 540];
const PORT: u16 = 4242;

/// Runs the test called `name` with a runtime of its own.
pub fn with_monado(name: &str, test: impl FnOnce(Monado)) {
    in_own_network(name, wait_for_turn, |home| test(Monado::start(home)));
}

pub struct Monado {
    pub rig: Rig,
    pub home: PathBuf,
    service: Option<Running>,
    screen: Desktop,
}

impl Monado {
    fn start(home: &Path) -> Self {
        let screen = Desktop::start([2 * EYE[0], EYE[1]]);
        let config =
            serde_json::json!({ "active": "remote", "remote": { "version": 0, "port": PORT, "view_count": 2 } });
        fs::create_dir(home.join("monado")).unwrap();
        fs::write(home.join("monado/config_v0.json"), config.to_string()).unwrap();
        let log = home.join("monado.log");
        let mut service = unpacked_command(&unpacked("bin/monado-service"), home);
        service.env("DISPLAY", &screen.display).stdout(Stdio::null()).stderr(fs::File::create(&log).unwrap());
        service.envs([
            ("XRT_NO_STDIN", "1"),
            ("XRT_COMPOSITOR_FORCE_XCB", "1"),
            ("XRT_COMPOSITOR_SCALE_PERCENTAGE", "50"),
        ]);
        let (mut service, mut connection) = (Running::start(&mut service), None);
        wait_until("Monado listens", || {
            assert!(service.0.try_wait().unwrap().is_none(), "Monado ended:\n{}", fs::read_to_string(&log).unwrap());
            connection = connection.take().or_else(|| TcpStream::connect(("127.0.0.1", PORT)).ok());
            connection.is_some() && home.join("monado_comp_ipc").exists()
        });
        Self { rig: Rig::new(connection.unwrap()), home: home.into(), service: Some(service), screen }
    }

    /// The program as a client of this runtime, with no display and no sound device.
    pub fn moodroom(&self) -> Command {
        let mut moodroom = unpacked_command(env!("CARGO_BIN_EXE_moodroom").as_ref(), &self.home);
        moodroom.env("ALSA_CONFIG_PATH", "/dev/null").env("WINIT_X11_SCALE_FACTOR", "1");
        moodroom
    }

    /// `moodroom run --xr --events`, with the guide put away and a picture of this quality.
    pub fn run(&self, quality: &str, arguments: &[&str]) -> Command {
        fs::write(
            self.home.join("settings.toml"),
            format!("guide_seen = true\nheadset_guide_seen = true\nquality = '{quality}'\n"),
        )
        .unwrap();
        let mut run = self.moodroom();
        run.args(["run", "--xr", "--events", "--quality", "draft"]).args(arguments).current_dir(&self.home);
        run
    }

    /// Returns once the headset shows the studio, and gives it the controllers.
    pub fn visit(&self, run: &mut Command) -> Visit {
        let mut visit = Visit::of(run, "xr");
        visit.wait_until(|event| event["event"] == "headset" && event["focused"] == true);
        visit
    }

    /// As the button on a headset does.
    pub fn recentre(&self) {
        assert!(unpacked_command(&unpacked("bin/monado-ctl"), &self.home).arg("-c").status().unwrap().success());
    }

    /// With no warning to its clients.
    pub fn kill(&mut self) {
        self.service = None;
    }

    pub fn screenshot(&self) -> Screenshot {
        self.screen.screenshot()
    }
}

fn unpacked(path: &str) -> PathBuf {
    let folder = std::env::var_os("MOODROOM_TEST_MONADO").expect("run this with ./dev test --real");
    Path::new(&folder).join("root/usr").join(path)
}

/// A client loads Monado's library into itself, and that needs the newer Debian's C library. So every program starts
/// through that Debian's linker, and with its Vulkan driver.
fn unpacked_command(program: &Path, home: &Path) -> Command {
    let libraries = unpacked("lib/x86_64-linux-gnu");
    let search = std::env::join_paths(["", "blas", "lapack", "pulseaudio", ".."].map(|it| libraries.join(it)));
    // With real-time priority, which the service takes if it may, it would starve the software GPU.
    let mut command = command("setpriv", home);
    command.args(["--pdeathsig=KILL", "--inh-caps=-sys_nice", "--bounding-set=-sys_nice"]);
    command.arg(libraries.join("ld-linux-x86-64.so.2")).arg("--library-path").arg(search.unwrap()).arg(program);
    command.env("XR_RUNTIME_JSON", unpacked("share/openxr/1/openxr_monado.json"));
    command.env("VK_DRIVER_FILES", unpacked("share/vulkan/icd.d/lvp_icd.json"));
    command.env("VK_LAYER_PATH", unpacked("share/vulkan/explicit_layer.d"));
    command.env("MESA_SHADER_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("shaders"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}
