//! A drawing as SVG: one plain path for each layer, with inline attributes.

use std::io::Write;

use super::{Drawing, Style};
use crate::{Result, memory};

/// SVG units for each of the drawing's.
const SCALE: f32 = 20.0;

fn number(svg: &mut Vec<u8>, value: f32) {
    let hundredths = (f64::from(value) * f64::from(SCALE) * 100.0).round();
    match hundredths % 100.0 {
        0.0 => svg.extend(itoa::Buffer::new().format(hundredths as i64 / 100).bytes()),
        _ => svg.extend(zmij::Buffer::new().format(hundredths / 100.0).bytes()),
    }
}

pub fn svg(drawing: &Drawing) -> Result<Vec<u8>> {
    drawing.check_finite()?;
    let mut svg = memory::reserved(
        4096 + 22 * drawing.layers.iter().map(|layer| layer.paths.point_count()).sum::<usize>(),
    )?;
    write(drawing, &mut svg).expect("a vector takes it");
    Ok(svg)
}

fn write(drawing: &Drawing, svg: &mut Vec<u8>) -> std::io::Result<()> {
    let tidy = |value: f32| (value * SCALE * 100.0).round() / 100.0;
    let (width, height) = (tidy(drawing.size.x), tidy(drawing.size.y));
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
    )?;
    writeln!(svg, r##"<rect id="paper" width="{width}" height="{height}" fill="#fff"/>"##)?;
    let mut parts = std::collections::HashMap::new();
    for layer in &drawing.layers {
        let color = format!("#{:02x}{:02x}{:02x}", layer.color[0], layer.color[1], layer.color[2]);
        let stroke = |width, cap, join| {
            format!(
                r#"fill="none" stroke="{color}" stroke-width="{}" stroke-linecap="{cap}" stroke-linejoin="{join}""#,
                tidy(width)
            )
        };
        let paint = match layer.style {
            Style::Filled => format!(r#"fill="{color}""#),
            Style::Round(width) => stroke(width, "round", "round"),
            Style::Square(width) => stroke(width, "square", "miter"),
        };
        // XML readers refuse an attribute of over ten million bytes.
        let mut paths = layer.paths.iter().peekable();
        loop {
            let part = *parts.entry(layer.name).and_modify(|part| *part += 1).or_insert(0);
            let id = if part == 0 { layer.name.into() } else { format!("{}-{}", layer.name, part + 1) };
            write!(svg, r#"<path id="{id}" {paint} d=""#)?;
            let limit = svg.len() + (1 << 20);
            while let Some(path) = paths.next_if(|_| svg.len() < limit) {
                for (index, at) in path.iter().enumerate() {
                    svg.push(if index == 0 { b'M' } else { b'L' });
                    number(svg, at.x);
                    svg.push(b' ');
                    number(svg, drawing.size.y - at.y);
                }
                svg.extend((layer.style == Style::Filled).then_some(b'Z'));
            }
            writeln!(svg, r#""/>"#)?;
            if paths.peek().is_none() {
                break;
            }
        }
    }
    for label in &drawing.labels {
        let (x, y, size) = (tidy(label.at.x), tidy(drawing.size.y - label.at.y), tidy(label.size));
        let text = label.text.replace('&', "&amp;").replace('<', "&lt;");
        writeln!(
            svg,
            r#"<text x="{x}" y="{y}" font-size="{size}" font-family="DejaVu Sans, sans-serif" text-anchor="middle">{text}</text>"#
        )?;
    }
    writeln!(svg, "</svg>")
}
