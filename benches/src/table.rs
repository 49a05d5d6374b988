//! Rows of text, for a terminal or a page.

use std::fmt;

/// The first row is the heading.
pub struct Table {
    pub rows: Vec<Vec<String>>,
    /// Whether the last column holds words and not figures. The first always does.
    pub ends_in_words: bool,
}

impl Table {
    pub fn new(heading: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { rows: vec![heading.into_iter().map(Into::into).collect()], ends_in_words: false }
    }

    pub fn holds_words(&self, column: usize) -> bool {
        column == 0 || (self.ends_in_words && column + 1 == self.rows[0].len())
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width =
            |column| self.rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max();
        let widths: Vec<usize> = (0..).map_while(width).collect();
        for row in &self.rows {
            let mut line = String::new();
            for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
                let padding = " ".repeat(width - cell.chars().count());
                line.extend(if self.holds_words(column) { ["  ", cell, &padding] } else { ["  ", &padding, cell] });
            }
            writeln!(out, "{}", printable(line.trim_end()))?;
        }
        Ok(())
    }
}

/// Keeps a name from a file from steering the terminal.
pub fn printable(text: &str) -> String {
    text.replace(moodroom_files::is_unprintable, "\u{fffd}")
}

/// Milliseconds, to about three figures.
pub fn ms(time: f64) -> String {
    let decimals = if time < 1.0 {
        3
    } else if time < 100.0 {
        2
    } else {
        1
    };
    format!("{time:.decimals$}")
}

/// A whole number with its thousands set apart.
pub fn count(number: f64) -> String {
    let mut digits = format!("{number:.0}");
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

#[test]
fn counts_are_grouped_in_threes() {
    assert_eq!([0.0, 999.0, 1000.0, 161_843.0, 1_234_567.0].map(count), ["0", "999", "1,000", "161,843", "1,234,567"]);
}
