//! What lets a command line of cutechess-cli's be pasted after `tabiya match`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, iter};

use anyhow::{Result, anyhow};
use clap::Args;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabiya_rules::notation::names::quoted;
use tabiya_rules::notation::text;

/// Flags that only cutechess-cli's users would look for.
#[derive(Args, Debug)]
pub struct CutechessArgs {
    /// What `-each` becomes. Unlike those of `--each`, its keys override an engine's own.
    #[arg(long, hide = true, num_args = 1..)]
    pub each_last: Vec<String>,
    /// Shows the dialogue with the engines. With `all`, they are also sent `debug on`.
    #[arg(long, hide = true, num_args = 0..=1, default_missing_value = "lines", value_parser = ["lines", "all"])]
    pub debug: Option<String>,
    /// Engines are always restarted.
    #[arg(long, hide = true)]
    recover: bool,
    /// These shape output that the referee does not have.
    #[arg(long, hide = true, aliases = ["outcomeinterval", "bookmode"], num_args = 1..)]
    resultformat: Vec<String>,
}

/// The program's arguments, with a second dash for each flag of `match` that has only one.
pub fn with_double_dashes(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<OsString> = arguments.collect();
    if arguments.get(1).is_some_and(|command| command == "match") {
        for argument in &mut arguments {
            match argument.to_str().and_then(|word| word.strip_prefix('-')) {
                Some("each") => *argument = "--each-last".into(),
                Some(name) if name.len() > 1 && name.starts_with(char::is_alphabetic) => {
                    *argument = format!("--{name}").into();
                }
                _ => {}
            }
        }
    }
    arguments
}

/// An engine of Cute Chess's `engines.json`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Configuration {
    name: String,
    #[serde(default)]
    command: String,
    #[serde(default)]
    init_strings: Vec<String>,
    #[serde(default)]
    options: Vec<Map<String, Value>>,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

/// Each field that a key of `--engine` stands for.
const KEYS: [(&str, &str); 8] = [
    ("workingDirectory", "dir"),
    ("stderrFile", "stderr"),
    ("protocol", "proto"),
    ("timeoutScaleFactor", "tscale"),
    ("restart", "restart"),
    ("whitepov", "whitepov"),
    ("ponder", "ponder"),
    ("debug", "debug"),
];

/// The words, with each `conf=NAME` replaced by the keys that Cute Chess has stored for that engine.
pub fn with_configurations(words: &[String]) -> Result<Vec<String>> {
    let expand = |word: &String| word.strip_prefix("conf=").map_or(Ok(vec![word.clone()]), stored);
    Ok(words.iter().map(expand).collect::<Result<Vec<_>>>()?.concat())
}

fn stored(name: &str) -> Result<Vec<String>> {
    let path = engines_file();
    let naming = |cause: String| anyhow!("conf={name}: {}: {cause}", path.display());
    let bytes = fs::read(&path).map_err(|error| naming(error.to_string()))?;
    let engines: Vec<Configuration> =
        serde_json::from_str(&text::decode(&bytes)).map_err(|error| naming(error.to_string()))?;
    let engine = engines.into_iter().find(|engine| engine.name == name);
    let engine = engine.ok_or_else(|| naming(format!("it has no engine {}", quoted(name))))?;

    let word = |key: &str, value: &Value| {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        (!text.is_empty()).then(|| format!("{key}={text}"))
    };
    let mut words = vec![format!("name={name}")];
    let folder = engine.fields.get("workingDirectory").and_then(Value::as_str).unwrap_or_default();
    let keys = iter::once("cmd").chain(iter::repeat("arg"));
    let parts = split_command(&engine.command, Path::new(folder));
    words.extend(keys.zip(parts).map(|(key, part)| format!("{key}={part}")));
    words.extend(KEYS.iter().filter_map(|(field, key)| word(key, engine.fields.get(*field)?)));
    words.extend(word("initstr", &engine.init_strings.join("\n").into()));
    // The file lists every option that the engine has, changed or not.
    words.extend(engine.options.iter().filter_map(|option| {
        let value = option.get("value").filter(|&it| Some(it) != option.get("default"))?;
        word(&format!("option.{}", option.get("name")?.as_str()?), value)
    }));
    Ok(words)
}

/// The program and its arguments. Double quotes keep words together, and a backslash is part of a
/// path. The name of a file that exists needs no quotes.
fn split_command(command: &str, folder: &Path) -> Vec<String> {
    if folder.join(command).is_file() {
        return vec![command.to_owned()];
    }
    let mut is_quoted = false;
    let words = command.split(|c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    });
    words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect()
}

/// The one in the working folder, or else the one that the GUI keeps.
fn engines_file() -> PathBuf {
    let here = Path::new("engines.json");
    let settings = env::var_os(if cfg!(windows) { "APPDATA" } else { "XDG_CONFIG_HOME" });
    let settings = settings.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".config")));
    settings.filter(|_| !here.exists()).map_or(here.into(), |it| it.join("cutechess").join(here))
}
