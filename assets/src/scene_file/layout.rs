//! Writing a document out gathers its dotted keys and drops its carriage returns. This keeps the text as it was typed.

use toml_edit::DocumentMut;

/// `text` with only the lines changed in which `before`, its document written out, differs from `after`. If those are
/// not together in the text, it is all of `after`.
pub fn carried_over(text: &str, before: &str, after: &str) -> String {
    let ending = |sample: &str| if sample.ends_with("\r\n") { "\r\n" } else { "\n" };
    let joined = |lines: &[&str], ending: &str| String::from_iter(lines.iter().flat_map(|&line| [line, ending]));
    let (typed, ended) = (Vec::from_iter(text.lines()), Vec::from_iter(text.split_inclusive('\n')));
    let [old, new] = [before, after].map(|document| Vec::from_iter(document.lines()));

    let same_start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let same_end =
        old[same_start..].iter().rev().zip(new[same_start..].iter().rev()).take_while(|(a, b)| a == b).count();
    // Lines that are only added are placed by the one before them.
    let start = same_start.saturating_sub(usize::from(same_start + same_end == old.len()));
    let (removed, added) = (&old[start..old.len() - same_end], &new[start..new.len() - same_end]);

    // Reordering moves a line only within its table, so the nearest match is the likeliest.
    let places = (0..typed.len()).filter(|&at| typed[at..].starts_with(removed));
    let spliced = places.min_by_key(|at| at.abs_diff(start)).map(|at| {
        let sample = if ended[at].ends_with('\n') { ended[at] } else { ended[0] };
        [ended[..at].concat(), joined(added, ending(sample)), ended[at + removed.len()..].concat()].concat()
    });
    let says_after =
        |text: &String| text.parse::<DocumentMut>().is_ok_and(|it| it.to_string().lines().eq(after.lines()));
    let spliced = spliced.filter(|spliced| typed == old || says_after(spliced));
    spliced.unwrap_or_else(|| joined(&new, ending(ended.first().unwrap_or(&""))))
}
