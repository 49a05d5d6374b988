//! What `--help` shows under each command. The tests parse every line.

use clap::Command;

const EXAMPLES: &[(&str, &[&str])] = &[
    ("moodroom", &["moodroom", "moodroom run room.glb", "moodroom doctor", "moodroom help render"]),
    ("run", &["moodroom run --source ~/Music", "moodroom run room.glb --video talk.mp4", "moodroom run --xr"]),
    (
        "bake",
        &[
            "moodroom bake room.gltf -o baked.glb",
            "moodroom bake room.glb -o dusk.glb --sun -1,0.2,0,4000 --quality draft",
        ],
    ),
    (
        "render",
        &[
            "moodroom render -o studio.png --mood awe",
            "moodroom render room.glb -o room.png --eye 4,1.6,2 --target 0,1,0 --sky day.hdr",
        ],
    ),
    (
        "bench",
        &[
            "moodroom bench room.glb --size 1920x1080 --orbit 60 --save before.json",
            "moodroom bench --compare before.json after.json --html change.html",
            "moodroom bench room.glb --sweep-lights 0,16,256",
        ],
    ),
    ("mood", &["moodroom mood paintings/*.png --json", "moodroom mood storm.jpg --heat-map why.png"]),
    ("music", &["moodroom music play --mood awe", "moodroom music search rain --source ~/Music"]),
    (
        "play",
        &[
            "moodroom music play --mood sadness --source ~/Music",
            "moodroom music play --mood awe --seconds 30 -o awe.wav",
        ],
    ),
    ("search", &["moodroom music search blue train --source ~/Music --limit 10"]),
    ("paint", &["moodroom paint vase.glb -o painted.glb --strokes strokes.json"]),
    ("key", &["moodroom key talk.mp4 -o talk.webm", "moodroom key talk.mp4 -o talk-on-beach.mp4 --over beach.jpg"]),
    ("doctor", &["moodroom doctor"]),
    (
        "completions",
        &[
            "moodroom completions bash > ~/.local/share/bash-completion/completions/moodroom",
            "moodroom completions fish > ~/.config/fish/completions/moodroom.fish",
            "moodroom completions zsh > ~/.zfunc/_moodroom",
        ],
    ),
];

fn examples_of(command: &Command) -> &'static [&'static str] {
    EXAMPLES.iter().find(|(name, _)| *name == command.get_name()).map_or(&[], |(_, lines)| lines)
}

/// Ends the help of a command, and of all under it, with their examples.
pub fn with_examples(command: Command) -> Command {
    let notes = command.get_after_help().map(|notes| format!("{notes}\n\n")).unwrap_or_default();
    let help = format!("{notes}Examples:\n  {}", examples_of(&command).join("\n  "));
    command.after_help(help).mut_subcommands(with_examples)
}

#[test]
fn every_command_shows_examples_of_itself_that_parse() {
    fn check(command: &Command, name: &str) {
        let help = command.clone().render_help().to_string();
        let lines = Vec::from_iter(help.split_once("Examples:\n").unwrap().1.lines().map(str::trim));
        assert!(!lines.is_empty(), "{name} has no example");
        for line in lines {
            assert!(line.starts_with(name), "`{line}` is no example of {name}");
            let parsed = crate::program().try_get_matches_from(line.split(' ').take_while(|&word| word != ">"));
            let mistake = parsed.err().filter(clap::Error::use_stderr);
            assert!(mistake.is_none(), "{line}: {}", mistake.unwrap());
        }
        command.get_subcommands().for_each(|inner| check(inner, &format!("{name} {}", inner.get_name())));
    }
    crate::program().debug_assert();
    check(&crate::program(), "moodroom");
}
