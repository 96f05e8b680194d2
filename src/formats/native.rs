//! Billet's own part file: versioned JSON, laid out for people to read and compare.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::part::{Dimension, Step};
use crate::{Error, Part, Result};

pub(super) const NAME: &str = "billet-part";
/// Raise this with any change that an earlier release would refuse or misread, and keep reading the old versions.
const VERSION: u64 = 1;

/// Read first and alone, since a newer version may change everything else.
#[derive(Deserialize)]
struct Header {
    version: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    name: String,
    steps: Vec<Step>,
    #[serde(default)]
    dimensions: Vec<Dimension>,
}

pub(super) fn read(text: &str) -> Result<Part> {
    let damaged = |cause| Error::Format(format!("damaged Billet part: {cause}"));
    let Header { version } = serde_json::from_str(text).map_err(damaged)?;
    if version != VERSION {
        return Err(Error::Format(format!(
            "the file is {NAME} version {version}, and Billet {} reads version {VERSION}: update Billet",
            env!("CARGO_PKG_VERSION")
        )));
    }
    let File { name, steps, dimensions, .. } = serde_json::from_str(text).map_err(damaged)?;
    Ok(Part { name, steps, dimensions })
}

pub(super) fn write(part: &Part) -> Result<String> {
    let mut file = json!({"format": NAME, "version": VERSION});
    if let (Value::Object(file), Value::Object(fields)) =
        (&mut file, serde_json::to_value(part).map_err(super::encoding_failed)?)
    {
        file.extend(fields);
    }
    Ok(lay_out(&file))
}

/// JSON in which each object in a list, and each row of a matrix, starts a line. All else runs on.
pub(super) fn lay_out(value: &Value) -> String {
    let mut text = String::new();
    append(&mut text, value, 0);
    text + "\n"
}

fn spans_lines(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.first().is_some_and(|item| item.is_object() || item.is_array()),
        Value::Object(fields) => fields.values().any(spans_lines),
        _ => false,
    }
}

fn append(text: &mut String, value: &Value, depth: usize) {
    let (brackets, members): (_, Vec<_>) = match value {
        Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Value::Object(fields) => (['{', '}'], fields.iter().map(|(key, item)| (Some(key), item)).collect()),
        Value::Number(number) => {
            let digits = number.to_string();
            return text.push_str(if digits == "-0.0" { "0" } else { digits.trim_end_matches(".0") });
        }
        _ => return text.push_str(&value.to_string()),
    };
    // An object with one field, such as a loop, only names its content and needs no lines of its own.
    let breaks = spans_lines(value) && (value.is_array() || members.len() > 1);
    let new_line = |depth| format!("\n{}", "  ".repeat(depth));
    text.push(brackets[0]);
    for (index, (key, item)) in members.into_iter().enumerate() {
        if index > 0 {
            text.push_str(if breaks { "," } else { ", " });
        }
        if breaks {
            text.push_str(&new_line(depth + 1));
        }
        if let Some(key) = key {
            text.push_str(&format!("\"{key}\": "));
        }
        append(text, item, depth + usize::from(breaks));
    }
    if breaks {
        text.push_str(&new_line(depth));
    }
    text.push(brackets[1]);
}
