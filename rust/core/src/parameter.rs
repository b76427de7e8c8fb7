//! Parameters, declared once. Keywords, checks, tooltips and the reference page all follow the
//! declaration.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Number, Value};

use crate::{Error, Result, WallEdit, error::require};

/// One setting of a recipe.
#[derive(Debug, Clone, Serialize)]
pub struct Parameter {
    /// The keyword.
    pub name: &'static str,
    /// What a panel calls it.
    pub label: &'static str,
    /// One or two sentences for a tooltip.
    pub description: &'static str,
    /// The value it has when left out.
    pub default: Value,
    /// The values it takes.
    #[serde(flatten)]
    pub kind: Kind,
}

/// The values that a parameter takes. Bounds are inclusive, and `usual` is the span of a slider.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Kind {
    Whole {
        min: u64,
        max: u64,
        usual: [u64; 2],
    },
    Factor {
        min: f64,
        max: f64,
    },
    Length {
        min: f64,
        max: f64,
        usual: [f64; 2],
    },
    Number {
        min: f64,
        max: f64,
    },
    /// Two whole numbers, and what each is called.
    Pair {
        min: i64,
        max: i64,
        parts: [&'static str; 2],
    },
    Switch,
    Text,
    Choice {
        choices: &'static [Choice],
    },
    /// A [`Place`](crate::grid::Place), or nothing.
    Place,
    /// A [`Mask`](crate::grid::Mask), or nothing.
    Mask,
    /// Any number of items.
    List {
        item: Item,
    },
}

/// What a list holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    /// [`Place`](crate::grid::Place)s.
    Cell,
    /// Points in cell units.
    Point,
    /// [`WallEdit`]s.
    Wall,
}

impl Item {
    fn allows(self, value: &Value) -> bool {
        match self {
            Self::Cell => !value.is_null() && Kind::Place.allows(value),
            Self::Point => {
                <[f64; 2]>::deserialize(value).is_ok_and(|point| point.iter().all(|part| part.abs() < 1e9))
            }
            Self::Wall => value.is_object() && WallEdit::deserialize(value).is_ok(),
        }
    }
}

/// One value of a parameter that takes a name.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Choice {
    /// The name in a recipe.
    pub name: &'static str,
    /// What a panel calls it.
    pub label: &'static str,
    /// A sentence for a tooltip.
    pub description: &'static str,
    /// Stored in .blend files in place of the name, so it never changes.
    pub number: u8,
}

impl Kind {
    fn allows(&self, value: &Value) -> bool {
        let index = |value: &Value| value.as_u64().is_some_and(|n| u32::try_from(n).is_ok());
        match *self {
            Self::Whole { min, max, .. } => value.as_u64().is_some_and(|n| (min..=max).contains(&n)),
            Self::Factor { min, max } | Self::Number { min, max } | Self::Length { min, max, .. } => {
                value.as_f64().is_some_and(|x| (min..=max).contains(&x))
            }
            Self::Pair { min, max, .. } => {
                let is_part = |part: &Value| part.as_i64().is_some_and(|n| (min..=max).contains(&n));
                value.as_array().is_some_and(|pair| pair.len() == 2 && pair.iter().all(is_part))
            }
            Self::Switch => value.is_boolean(),
            Self::Text => value.as_str().is_some_and(|text| text.len() <= 4096),
            Self::Choice { choices } => choices.iter().any(|choice| value == choice.name),
            Self::List { item } => {
                value.as_array().is_some_and(|items| items.iter().all(|own| item.allows(own)))
            }
            Self::Mask => value.is_null() || value.is_object(),
            Self::Place => match value {
                Value::Array(pair) => pair.len() == 2 && pair.iter().all(Value::is_i64),
                _ => value.is_null() || index(value),
            },
        }
    }

    /// Converts `value` to its canonical form and checks it. A choice may have any case, and a float with a whole
    /// value counts as an integer.
    pub fn parse(&self, name: &str, mut value: Value) -> Result<Value> {
        convert_whole_floats(&mut value);
        if let (Self::Choice { choices }, Some(text)) = (self, value.as_str())
            && let Some(choice) = choices.iter().find(|choice| choice.name.eq_ignore_ascii_case(text))
        {
            value = choice.name.into();
        }
        self.check(name, &value)?;
        Ok(value)
    }

    /// The allowed values in words, to follow "must be".
    pub fn range(&self) -> String {
        match *self {
            Self::Whole { min, max, .. } => format!("a whole number from {min} to {max}"),
            Self::Factor { min, max } | Self::Number { min, max } | Self::Length { min, max, .. } => {
                format!("a number from {min} to {max}")
            }
            Self::Pair { min, max, .. } => format!("two whole numbers from {min} to {max}"),
            Self::Text => "text of at most 4096 bytes".into(),
            Self::Switch => "true or false".into(),
            Self::Choice { choices } => {
                format!("one of {}", listed(choices.iter().map(|choice| choice.name)))
            }
            Self::Place => "a cell's number or its (column, row), counting from 0".into(),
            Self::List { item: Item::Cell } => "a list of cells, each a number or (column, row)".into(),
            Self::List { item: Item::Point } => "a list of points, each (x, y)".into(),
            Self::List { item: Item::Wall } => {
                r#"a list of walls, each like {"cell": [3, 4], "to": [3, 5], "open": true}"#.into()
            }
            Self::Mask => "a two-dimensional array that is true where the maze goes".into(),
        }
    }

    /// Refuses a value that this kind does not allow, naming the parameter and its range.
    pub fn check(&self, name: &str, value: &Value) -> Result<()> {
        if let (Self::List { item }, Some(items)) = (self, value.as_array()) {
            let wrong = items.iter().find(|own| !item.allows(own));
            require!(
                wrong.is_none(),
                InvalidParameter,
                "`{name}` must be {}, and has {}",
                self.range(),
                wrong.unwrap_or(value)
            );
            return Ok(());
        }
        require!(self.allows(value), InvalidParameter, "`{name}` must be {}, not {value}", self.range());
        Ok(())
    }
}

/// Replaces each float that has a whole value with that integer, at any depth. Float fields deserialize from both.
pub fn convert_whole_floats(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(convert_whole_floats),
        Value::Object(fields) => fields.values_mut().for_each(convert_whole_floats),
        Value::Number(number) if number.is_f64() => {
            let whole_float = number.as_f64().filter(|float| float.fract() == 0.0);
            // The cast saturates, and `from_i128` rejects anything outside the ranges of i64 and u64.
            if let Some(integer) = whole_float.and_then(|float| Number::from_i128(float as i128)) {
                *number = integer;
            }
        }
        _ => {}
    }
}

pub(crate) fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

/// A parameter that must keep its default because of another, and the reason in a few words.
pub type Clash = (&'static str, &'static str);

/// Plain data whose every field is a declared [`Parameter`].
pub trait Parameters: Serialize + DeserializeOwned {
    /// The declaration, in field order.
    fn parameters() -> &'static [Parameter];

    /// Reads named values; the rest keep their defaults.
    fn from_values(values: Map<String, Value>) -> Result<Self> {
        let parse_entry = |(name, value): (String, Value)| {
            let value = find_parameter(Self::parameters(), &name)?.kind.parse(&name, value)?;
            Ok((name, value))
        };
        let values = values.into_iter().map(parse_entry).collect::<Result<Map<String, Value>>>()?;
        serde_json::from_value(values.into())
            .map_err(|error| Error::InvalidParameter(error.to_string().into()))
    }

    /// Reads those of the named values that are its own, and leaves the others.
    fn take_from(values: &mut Map<String, Value>) -> Result<Self> {
        Self::from_values(
            Self::parameters().iter().filter_map(|parameter| values.remove_entry(parameter.name)).collect(),
        )
    }

    /// Every field by name.
    fn to_values(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(values)) => values,
            _ => unreachable!("`parameters!` declares structs of plain values"),
        }
    }

    /// Refuses the first of these parameters that is not at its default, with its reason.
    fn check_clashes(&self, clashes: &[Clash]) -> Result<()> {
        let values = serde_json::json!(self);
        for parameter in
            Self::parameters().iter().filter(|parameter| values[parameter.name] != parameter.default)
        {
            if let Some((name, reason)) = clashes.iter().find(|(name, _)| *name == parameter.name) {
                return Err(Error::ParameterConflict(crate::message!(
                    "`{name}` cannot be changed here: {reason}"
                )));
            }
        }
        Ok(())
    }

    /// Refuses a field that is out of its own range.
    fn check_ranges(&self) -> Result<()> {
        check_values(Self::parameters(), &self.to_values())
    }
}

pub(crate) const SHARE: Kind = Kind::Factor { min: 0.0, max: 1.0 };
pub(crate) const SEED: Kind = count(0, u64::MAX, i32::MAX as u64);

pub(crate) const fn count(min: u64, max: u64, usual: u64) -> Kind {
    Kind::Whole { min, max, usual: [min, usual] }
}

/// Parts values into two groups, and refuses any that belong to neither.
pub fn two_groups<A: Parameters, B: Parameters>(mut values: Map<String, Value>) -> Result<(A, B)> {
    let groups = (A::take_from(&mut values)?, B::take_from(&mut values)?);
    refuse_rest(&values, &[A::parameters(), B::parameters()]).map(|()| groups)
}

/// Refuses values that are left over once these groups have taken theirs.
pub fn refuse_rest(rest: &Map<String, Value>, groups: &[&[Parameter]]) -> Result<()> {
    if rest.is_empty() { Ok(()) } else { check_values(&groups.concat(), rest) }
}

fn check_values(parameters: &[Parameter], values: &Map<String, Value>) -> Result<()> {
    values.iter().try_for_each(|(name, value)| find_parameter(parameters, name)?.kind.check(name, value))
}

fn find_parameter<'a>(parameters: &'a [Parameter], name: &str) -> Result<&'a Parameter> {
    parameters.iter().find(|parameter| parameter.name == name).ok_or_else(|| {
        Error::InvalidParameter(
            format!(
                "unknown parameter {name:?}; the parameters are {}",
                listed(parameters.iter().map(|parameter| parameter.name))
            )
            .into(),
        )
    })
}

/// Declares a struct of parameters, each as `name: Type = default, "Label", kind;` under its
/// description.
macro_rules! parameters {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[doc = $doc:literal])+ $field:ident: $ty:ty = $default:expr, $label:literal, $kind:expr;)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($(#[doc = $doc])+ pub $field: $ty,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl $crate::parameter::Parameters for $name {
            fn parameters() -> &'static [$crate::parameter::Parameter] {
                use $crate::parameter::Parameter;
                static DECLARED: std::sync::LazyLock<Vec<Parameter>> = std::sync::LazyLock::new(|| {
                    let defaults = $name::default();
                    vec![$(Parameter {
                        name: stringify!($field),
                        label: $label,
                        description: concat!($($doc),+).trim_ascii(),
                        default: serde_json::json!(defaults.$field),
                        kind: $kind,
                    },)+]
                });
                &DECLARED
            }
        }
    };
}

/// Declares an enum of choices, each as `Variant = number, "name", "Label";` under its description.
macro_rules! choices {
    (
        $(#[$meta:meta])*
        pub enum $name:ident {
            $($(#[doc = $doc:literal])+ $variant:ident = $number:literal, $text:literal, $label:literal;)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[doc = $doc])+ #[serde(rename = $text)] $variant = $number,)+
        }

        impl $name {
            /// Every choice, in the order that menus show.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The choices, with their labels and descriptions.
            pub const KIND: $crate::parameter::Kind = $crate::parameter::Kind::Choice {
                choices: &[$($crate::parameter::Choice {
                    name: $text,
                    label: $label,
                    description: concat!($($doc),+).trim_ascii(),
                    number: $number,
                }),+],
            };

            /// What a panel calls it.
            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => $label,)+
                }
            }

            /// The name in a recipe.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }
    };
}

pub(crate) use {choices, parameters};
