//! Sheets with columns of remarks. Each row is put as PGN would have it, for the tokeniser to read.

use csv::StringRecord;

use super::layout::{Shape, is_move_column, shapes, split_line};
use super::write::braced;

const DELIMITERS: [char; 4] = ['\t', ',', '|', ';'];

/// What a sheet's header says.
pub(super) struct Columns {
    delimiter: char,
    white: usize,
    /// By column. The last stands for any further cells too.
    are_remarks: Vec<bool>,
}

impl Columns {
    /// `None` unless the line names White's column, Black's, and a later one that holds no moves.
    /// With it goes a plain header that has the two sides in the same order.
    pub(super) fn of_header(line: &str) -> Option<(Self, &'static str)> {
        // A comment may hold any words, and moves may stand before it.
        (!line.starts_with("; ") && !line.contains(['{', '[', '%'])).then_some(())?;
        DELIMITERS.into_iter().filter(|&it| line.contains(it)).find_map(|delimiter| {
            let column = |side| {
                let is_its =
                    |name: &str| is_move_column(name) && name.to_lowercase().contains(side);
                line.split(delimiter).position(is_its)
            };
            let (white, black) = (column("white")?, column("black")?);
            let names = line.trim_end().trim_end_matches(delimiter).split(delimiter).enumerate();
            let are_remarks: Vec<bool> =
                names.map(|(index, name)| index > white && !is_move_column(name)).collect();
            let plain = if white < black { "White Black" } else { "Black White" };
            (are_remarks.contains(&true) && shapes(line).all(|shape| shape != Shape::Move))
                .then_some((Self { delimiter, white, are_remarks }, plain))
        })
    }

    /// With no header, a row of a number, two moves and words shows its columns itself. Words after
    /// a semicolon are a comment anyway.
    pub(super) fn of_row(text: &str) -> Option<Self> {
        let line = split_line(text).0;
        let delimiter = line.chars().find(|&c| c != ';' && DELIMITERS.contains(&c))?;
        let shapes_of = |cell| shapes(cell).collect::<Vec<_>>();
        let white = 1 + usize::from(line.starts_with(delimiter));
        let mut cells = line.splitn(white + 3, delimiter).skip(white - 1).map(shapes_of);
        let is_row = matches!(cells.next()?[..], [Shape::Number(_)])
            && cells.next()? == [Shape::Move]
            && cells.next()? == [Shape::Move];
        let remark = cells.next()?;
        // More moves with a slip among them must be refused.
        let runs_on = matches!(remark[..], [Shape::Number(_), Shape::Move, ..]);
        let are_remarks = (0..white + 3).map(|index| index > white + 1).collect();
        (is_row && remark.contains(&Shape::Prose) && !runs_on).then_some(Self {
            delimiter,
            white,
            are_remarks,
        })
    }

    /// If the text starts with a row, its length, and the same in PGN on as many lines.
    pub(super) fn rewrite(&self, text: &str) -> Option<(usize, String)> {
        split_line(text).0.contains(self.delimiter).then_some(())?;
        let mut format = csv::ReaderBuilder::new();
        format.delimiter(self.delimiter as u8).has_headers(false);
        let (mut reader, mut cells) = (format.from_reader(text.as_bytes()), StringRecord::new());
        reader.read_record(&mut cells).ok()?;
        let row = text.get(..reader.position().byte() as usize)?.trim_end_matches('\n');
        // A quotation mark that is never closed would take the later rows into a remark.
        let is_closed = !row.contains('\n') || row.matches('"').count().is_multiple_of(2);
        (is_closed && shapes(cells.get(self.white)?).eq([Shape::Move])).then_some(())?;

        let last = self.are_remarks.len() - 1;
        let excess = cells.iter().skip(last).collect::<Vec<_>>().join(&self.delimiter.to_string());
        let cells = cells.iter().take(last).chain([excess.trim_end_matches(self.delimiter)]);
        let words = cells.zip(&self.are_remarks).map(|(cell, &is_remark)| {
            let is_result = shapes(cell).eq([Shape::Result]);
            if is_remark && !is_result { braced(cell) } else { cell.replace('\n', " ") }
        });
        let breaks = "\n".repeat(row.matches('\n').count());
        Some((row.len(), words.collect::<Vec<_>>().join(" ") + &breaks))
    }
}
