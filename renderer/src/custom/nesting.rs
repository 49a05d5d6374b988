//! How deep WGSL is. The compiler goes down its stack for each operator of a long sum, and for each `else if`.

/// What fits the stack of any thread.
pub const DEEPEST: usize = 200;

/// The byte at which the code first lies deeper than [`DEEPEST`], if it does.
pub fn too_deep_at(code: &str) -> Option<usize> {
    // The depth at which each open bracket began, and how many comments are open.
    let (mut brackets, mut comments) = (Vec::new(), 0_usize);
    let (mut depth, mut at) = (0, 0);
    while let Some(rest) = code.as_bytes().get(at..).filter(|rest| !rest.is_empty()) {
        let mut length = 1;
        match rest {
            [b'/', b'*', ..] => (comments, length) = (comments + 1, 2),
            [b'*', b'/', ..] if comments > 0 => (comments, length) = (comments - 1, 2),
            _ if comments > 0 => {}
            [b'/', b'/', ..] => length = code[at..].find(is_line_break).unwrap_or(rest.len()),
            [b'(' | b'[' | b'{', ..] => {
                brackets.push(depth);
                depth += 1;
            }
            [b')', ..] => depth = brackets.pop().unwrap_or(0),
            // An index leads on to the next, and a block to its `else`.
            [b']', ..] => depth = brackets.pop().unwrap_or(0) + 1,
            [b'}', ..] => depth = brackets.pop().unwrap_or(0),
            [b',' | b';', ..] => depth = brackets.last().map_or(0, |start| start + 1),
            [b'-', b'>', ..] => length = 2,
            [b'e', b'l', b's', b'e', ..] | [b'.', b'A'..=0xff, ..] => depth += 1,
            [sign, ..] => depth += usize::from(b"+-*/%&|^!~<>".contains(sign)),
            [] => {}
        }
        if depth > DEEPEST {
            return Some(at);
        }
        at += length;
    }
    None
}

fn is_line_break(letter: char) -> bool {
    matches!(letter, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

#[test]
fn long_chains_are_too_deep_but_long_lists_and_comments_are_not() {
    for link in ["a + ", "-", "a[0]", ".x", "(", "if a {} else ", "f(1, 2) * ", "// \r+"] {
        assert!(too_deep_at(&link.repeat(50)).is_none() && too_deep_at(&link.repeat(201)).is_some(), "{link}");
    }
    for item in ["-1.5, ", "a = b * c.x;", "fn f() -> f32 { return 1.0; }", "// ---\n", "/* - /* + */ - */"] {
        assert_eq!(too_deep_at(&item.repeat(1000)), None, "{item}");
    }
}
