//! The position in a line of EPD.

/// The FEN in a line of EPD, whose move counters are fields, operations, or missing.
pub fn epd_position(line: &str) -> String {
    let words: Vec<&str> = line
        .split(|c: char| c.is_whitespace() || c == ';')
        .filter(|word| !word.is_empty())
        .collect();
    let (fields, rest) = words.split_at(words.len().min(4));
    if fields.len() < 4 {
        return fields.join(" ");
    }
    let is_number = |word: &&str| word.parse::<u32>().is_ok();
    let counter = |field: usize, opcode: &str, usual| {
        let as_field = rest.iter().copied().take_while(is_number).nth(field);
        let as_operation = rest.iter().copied().skip_while(|&word| word != opcode).nth(1);
        as_field.or(as_operation.filter(is_number)).unwrap_or(usual)
    };
    format!("{} {} {}", fields.join(" "), counter(0, "hmvc", "0"), counter(1, "fmvn", "1"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn move_counters_are_found_wherever_they_stand() {
        for (line, counters) in [
            ("B w - - 3 17", "3 17"),
            ("B w - - hmvc 3; fmvn 17; id \"x\";", "3 17"),
            ("B w - - 3 17; c0 \"x\";", "3 17"),
            ("B w - - ce 25;", "0 1"),
        ] {
            assert_eq!(epd_position(line), format!("B w - - {counters}"));
        }
    }
}
