//! The parts that every report is made of, each written for a terminal and for a browser.

use std::ops::Add;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use textwrap::core::display_width;

use crate::picture::{PIECES, board, svg};

const WIDTH: usize = 79;
/// What follows the last part of a page that [`page_start`] began.
pub(super) const PAGE_END: &str = "</main></body></html>\n";

/// A report or a part of one. Parts join with `+` and `collect`.
#[derive(Default)]
pub struct Document {
    pub text: String,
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
    /// A page that needs no other file and has no script.
    pub fn page(&self, title: &str) -> String {
        page_start(title) + &self.html.0 + PAGE_END
    }
}

/// A long page is written as it grows, so its last tags stay open.
pub(super) fn page_start(title: &str) -> String {
    let body = html! { (PreEscaped(PIECES)) main { h1 { (title) } } };
    let page = styled_page(title, include_str!("page.css"), &body);
    page.0.trim_end_matches(PAGE_END.trim_end()).to_owned()
}

/// Every page that is written to a file: it can run no script and fetch nothing.
pub fn styled_page(title: &str, style: &str, body: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(style)) }
            }
            body { (body) }
        }
    }
}

pub fn text_only(text: String) -> Document {
    Document { text, ..Document::default() }
}

pub fn html_only(html: Markup) -> Document {
    Document { html, ..Document::default() }
}

pub fn heading(text: &str) -> Document {
    Document { text: format!("\n{}", wrapped("", text)), html: html! { h2 { (text) } } }
}

pub fn paragraph(text: &str) -> Document {
    Document { text: wrapped("", text), html: html! { p { (text) } } }
}

pub fn note(text: &str) -> Document {
    Document { text: wrapped("", text), html: html! { p.faint { (text) } } }
}

pub fn bullets(items: &[&str]) -> Document {
    let text = items.iter().map(|item| wrapped("  - ", item)).collect();
    Document { text, html: html! { ul { @for item in items { li { (item) } } } } }
}

/// A heading that starts with `>` is that of numbers, which are set to the right.
pub fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Document {
    let titles = headings.map(|heading| heading.trim_start_matches('>').to_owned());
    let rows: Vec<_> = std::iter::once(titles).chain(rows).collect();
    let width =
        |column: usize| rows.iter().map(|row| display_width(&row[column])).max().unwrap_or(0);
    let columns: Vec<_> = (0..N).map(|at| (width(at), headings[at].starts_with('>'))).collect();
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(&columns).map(|(cell, &(width, is_number))| {
            let gap = " ".repeat(width - display_width(cell));
            if is_number { format!("{gap}{cell}  ") } else { format!("{cell}{gap}  ") }
        });
        printable(cells.collect::<String>().trim_end()) + "\n"
    };
    let html = html! {
        div.scroll { table { @for (index, row) in rows.iter().enumerate() {
            tr { @for (cell, &(_, is_number)) in row.iter().zip(&columns) {
                @if index == 0 { th.number[is_number] { (cell) } }
                @else { td.number[is_number] { (cell) } }
            } }
        } } }
    };
    Document { text: format!("\n{}", rows.iter().map(line).collect::<String>()), html }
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

/// What a page shows under a click, and a terminal under a title.
pub(super) fn hidden(title: &str, inside: Document) -> Document {
    text_only(format!("\n{title}\n")) + folded(title, inside)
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
