//! The parts that every report is made of, each written for a terminal and for a browser.

use std::fmt;
use std::ops::Add;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;
use textwrap::core::display_width;

use crate::picture::{PIECES, board, svg};

const WIDTH: usize = 79;
/// What follows the last part of a page that [`page_start`] began.
pub(super) const PAGE_END: &str = "</main></body></html>\n";

/// A report or a part of one. Parts join with `+` and `collect`.
#[derive(Default)]
pub struct Document {
    /// For a terminal.
    pub text: String,
    /// For the body of a page.
    pub html: Markup,
}

impl Add for Document {
    type Output = Self;

    fn add(self, next: Self) -> Self {
        Self { text: self.text + &next.text, html: PreEscaped(self.html.0 + &next.html.0) }
    }
}

impl FromIterator<Self> for Document {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Self::add)
    }
}

impl Document {
    /// A page that can run no script and fetch nothing.
    pub fn page(&self, title: &str) -> String {
        page_start(title) + &self.html.0 + PAGE_END
    }
}

/// A long page is written as it grows, so its last tags stay open.
pub(super) fn page_start(title: &str) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { (PreEscaped(PIECES)) main { h1 { (title) } } }
        }
    };
    page.0.trim_end_matches(PAGE_END.trim_end()).to_owned()
}

/// What a page leaves out.
pub fn text_only(text: String) -> Document {
    Document { text, ..Document::default() }
}

/// What a terminal leaves out.
pub fn html_only(html: Markup) -> Document {
    Document { html, ..Document::default() }
}

/// The title of a section.
pub fn heading(text: &str) -> Document {
    Document { text: format!("\n{}", wrapped("", text)), html: html! { h2 { (text) } } }
}

/// Prose, which a terminal gets in lines of 79 columns.
pub fn paragraph(text: &str) -> Document {
    Document { text: wrapped("", text), html: html! { p { (text) } } }
}

/// A paragraph that a page sets small and faint.
pub fn note(text: &str) -> Document {
    Document { text: wrapped("", text), html: html! { p.faint { (text) } } }
}

/// A list.
pub fn bullets(items: impl IntoIterator<Item = impl AsRef<str>>) -> Document {
    let item = |text: &str| Document { text: wrapped("  - ", text), html: html! { li { (text) } } };
    let list: Document = items.into_iter().map(|text| item(text.as_ref())).collect();
    Document { html: html! { ul { (list.html) } }, ..list }
}

/// A heading that starts with `>` is that of numbers, which are set to the right.
pub fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Document {
    Table::new(&headings, rows.into_iter().map(Vec::from).collect()).into()
}

/// Rows of text under headings. It prints with its columns lined up.
#[derive(Debug, Serialize)]
pub struct Table {
    head: Vec<String>,
    rows: Vec<Vec<String>>,
    #[serde(skip)]
    is_number: Vec<bool>,
}

impl Table {
    /// As [`table`], for any number of columns. Each row has a cell for each heading.
    pub fn new(headings: &[impl AsRef<str>], rows: Vec<Vec<String>>) -> Self {
        let column = |heading: &str| (heading.replacen('>', "", 1), heading.starts_with('>'));
        let (head, is_number) = headings.iter().map(AsRef::as_ref).map(column).unzip();
        Self { head, rows, is_number }
    }

    /// Its lines of text with these rows, which are made twice so that they need not be held.
    pub(crate) fn lines<R: Iterator<Item = Vec<String>>>(
        &self,
        rows: impl Fn() -> R,
    ) -> impl Iterator<Item = String> {
        let lines = || std::iter::once(self.head.clone()).chain(rows());
        let widths = lines().fold(vec![0; self.head.len()], |widths, line| {
            widths.iter().zip(line).map(|(&width, cell)| display_width(&cell).max(width)).collect()
        });
        lines().map(move |line| {
            let cells = line.iter().enumerate().map(|(column, cell)| {
                let gap = " ".repeat(widths[column] - display_width(cell));
                if self.is_number[column] { gap + cell } else { format!("{cell}{gap}") }
            });
            printable(cells.collect::<Vec<_>>().join("  ").trim_end())
        })
    }

    pub(crate) fn html_row(&self, row: &[String]) -> Markup {
        html! { tr { @for (cell, &is) in row.iter().zip(&self.is_number) { td.number[is] { (cell) } } } }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines(|| self.rows.iter().cloned()).try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl From<Table> for Document {
    fn from(table: Table) -> Self {
        let html = html! { div.scroll { table {
            tr { @for (cell, &is) in table.head.iter().zip(&table.is_number) { th.number[is] { (cell) } } }
            @for row in &table.rows { (table.html_row(row)) }
        } } };
        Self { text: format!("\n{table}"), html }
    }
}

/// A drawn board, for the page alone.
pub fn figure(caption: &str, drawn: &Markup) -> Markup {
    let picture = svg(board::SIDE, board::SIDE, caption, drawn);
    html! { figure { (picture) figcaption { (caption) } } }
}

/// The words, and on a page the figures to their left.
pub(super) fn beside(figures: &Markup, words: Document) -> Document {
    Document { html: html! { div.row { (figures) div { (words.html) } } }, ..words }
}

/// On a page, the reader opens it.
pub fn folded(title: &str, inside: Document) -> Document {
    Document { html: html! { details { summary { (title) } (inside.html) } }, ..inside }
}

/// Later lines are indented as far as the first one's lead.
fn wrapped(lead: &str, text: &str) -> String {
    let indent = " ".repeat(lead.len());
    let options = textwrap::Options::new(WIDTH).initial_indent(lead).subsequent_indent(&indent);
    // `O-O` and `1-0` are words.
    let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&printable(text), options) + "\n"
}

/// A terminal would obey a control character.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
