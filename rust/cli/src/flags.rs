//! Flags from the core's declarations, and their values back.

use std::path::PathBuf;

use clap::{
    Arg, ArgMatches,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
    value_parser,
};
use mazesmith::parameter::{Item, Kind, Parameter, Parameters, convert_whole_floats};
use serde_json::{Map, Value, json};

pub fn of(parameters: &'static [Parameter], heading: &'static str) -> Vec<Arg> {
    let flag = |parameter: &'static Parameter| {
        let Parameter { name, description, default, kind, .. } = parameter;
        let shown = match default {
            Value::Null | Value::Bool(false) => String::new(),
            Value::String(text) if text.is_empty() => String::new(),
            Value::Array(items) if items.is_empty() => String::new(),
            Value::Array(pair) => format!(" [default: {} {}]", pair[0], pair[1]),
            other => {
                format!(" [default: {}]", other.as_str().map_or_else(|| other.to_string(), str::to_owned))
            }
        };
        let flag = Arg::new(name)
            .long(name.replace('_', "-"))
            .help(format!("{description}{shown}"))
            .help_heading(heading);
        let checked =
            move |text: &str| kind.parse("it", parsed(text, kind)).map_err(|error| error.to_string());
        match kind {
            Kind::Mask => flag.value_name("PICTURE").value_parser(value_parser!(PathBuf)),
            Kind::Choice { choices } => {
                let choices = choices.iter().map(|choice| {
                    PossibleValue::new(choice.name)
                        .alias(choice.name.replace('_', "-"))
                        .help(choice.description)
                });
                let named = PossibleValuesParser::new(choices)
                    .map(|name| Value::from(name.to_lowercase().replace('-', "_")));
                flag.value_name("NAME").ignore_case(true).value_parser(named)
            }
            Kind::Switch => flag
                .value_name("true|false")
                .num_args(0..=1)
                .require_equals(default == false)
                .default_missing_value("true")
                .value_parser(checked),
            Kind::Pair { parts, .. } => {
                let part = move |text: &str| {
                    let part = parsed(text, kind);
                    kind.parse("they", json!([part, part]))
                        .map(|mut pair| pair[0].take())
                        .map_err(|_| format!("they must be {}", kind.range()))
                };
                flag.value_names(parts.map(str::to_uppercase))
                    .num_args(2)
                    .allow_negative_numbers(true)
                    .value_parser(part)
            }
            Kind::List { item } => flag
                .value_name(if *item == Item::Wall { "X,Y/X,Y=open|shut ..." } else { "X,Y ..." })
                .allow_hyphen_values(true)
                .value_parser(checked),
            Kind::Place => flag.value_name("X,Y").allow_hyphen_values(true).value_parser(checked),
            Kind::Text => flag.value_name("TEXT").value_parser(checked),
            _ => flag.value_name("N").allow_negative_numbers(true).value_parser(checked),
        }
    };
    parameters.iter().map(flag).collect()
}

/// What cannot be read stays text, which the core then refuses by name.
fn parsed(text: &str, kind: &Kind) -> Value {
    let number = |text: &str| {
        let text = text.trim();
        text.parse::<u64>().map(Value::from).or(text.parse::<i64>().map(Value::from)).ok().or(text
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
            .map(Value::from))
    };
    match kind {
        Kind::Text => None,
        Kind::List { item: Item::Wall } => {
            Some(text.split_whitespace().map(|own| wall(own).unwrap_or(own.into())).collect())
        }
        Kind::List { .. } => Some(text.split_whitespace().map(|own| parsed(own, &Kind::Place)).collect()),
        Kind::Switch => text.to_lowercase().parse::<bool>().ok().map(Value::from),
        Kind::Place if text.contains(',') => text.split(',').map(number).collect(),
        _ => number(text),
    }
    .unwrap_or_else(|| text.into())
}

/// Parses an integer as a recipe does, so `4.0` is 4.
pub fn parse_integer<T: TryFrom<i64>>(text: &str) -> Option<T> {
    let mut value = parsed(text, &Kind::Place);
    convert_whole_floats(&mut value);
    value.as_i64()?.try_into().ok()
}

/// Reads `3,4/3,5=open`. A third number is the floor, and `3,4:2=shut` names a side by its number.
fn wall(text: &str) -> Option<Value> {
    let (cells, state) = text.split_once('=')?;
    let is_open = ["shut", "open"].iter().position(|own| own.eq_ignore_ascii_case(state))? == 1;
    let place = |text: &str| match parsed(text, &Kind::Place) {
        Value::Array(parts) if parts.len() == 3 => (json!(parts[..2]), parts[2].clone()),
        other => (other, json!(0)),
    };
    let (first, second) = cells.split_once(['/', ':'])?;
    let ((cell, level), key) = (place(first), if cells.contains('/') { "to" } else { "side" });
    Some(json!({"cell": cell, "level": level, key: place(second).0, "open": is_open}))
}

/// The values of those flags of a group that are given.
pub fn values<P: Parameters>(given: &ArgMatches) -> Map<String, Value> {
    let value = |parameter: &Parameter| {
        let mut parts = given.try_get_many::<Value>(parameter.name).ok()??.cloned();
        Some((
            parameter.name.into(),
            if matches!(parameter.kind, Kind::Pair { .. }) { parts.collect() } else { parts.next()? },
        ))
    };
    P::parameters().iter().filter_map(value).collect()
}

pub fn read<P: Parameters>(given: &ArgMatches) -> mazesmith::Result<P> {
    P::from_values(values::<P>(given))
}
