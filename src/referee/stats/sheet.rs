//! A table of text, ready for a terminal or a page.

use std::fmt;

use serde::Serialize;
use textwrap::core::display_width;

/// The columns headed `Name` and `Note` hold words, and the others figures.
#[derive(Debug, Serialize)]
pub struct Sheet {
    pub title: &'static str,
    pub head: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    pub fn holds_words(&self, column: usize) -> bool {
        ["Name", "Note"].contains(&self.head[column].as_str())
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = || [&self.head].into_iter().chain(&self.rows);
        let width = |column: usize| lines().map(|line| display_width(&line[column])).max();
        let widths: Vec<usize> = (0..self.head.len()).filter_map(width).collect();
        lines().try_for_each(|line| {
            let padded = line.iter().enumerate().map(|(column, cell)| {
                let gap = " ".repeat(widths[column] - display_width(cell));
                if self.holds_words(column) { format!("{cell}{gap}") } else { gap + cell }
            });
            writeln!(f, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())
        })
    }
}
