//! Long arrays in JSON: their little-endian bytes, in Base64. For `#[serde(with = "packed")]`.

use base64::{Engine, engine::general_purpose::STANDARD};
use bytemuck::Pod;
use serde::{Deserialize, Deserializer, Serializer, de::Error};

pub fn serialize<T: Pod, S: Serializer>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&base64::display::Base64Display::new(bytemuck::cast_slice(items), &STANDARD))
}

pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let bytes = STANDARD.decode(String::deserialize(deserializer)?).map_err(D::Error::custom)?;
    if !bytes.len().is_multiple_of(size_of::<T>()) {
        return Err(D::Error::custom("an array is cut short"));
    }
    Ok(bytemuck::pod_collect_to_vec(&bytes))
}
