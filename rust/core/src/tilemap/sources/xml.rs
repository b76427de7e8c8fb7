//! The rule files of WaveFunctionCollapse.

use std::path::Path;

use roxmltree::{Document, Node};

use crate::{
    Error, Result,
    error::require,
    tilemap::Pose,
    tiles::{Edges, MapGrid, Scheme, Slot, Tile, TileSet},
};

/// The parser descends by recursion, and a rule file nests four deep.
const DEEPEST: usize = 32;

fn inside<'a, 'i>(node: Node<'a, 'i>, name: &'a str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.tag_name().name().eq_ignore_ascii_case(name))
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|own| own.name().eq_ignore_ascii_case(name)).map(|own| own.value().trim())
}

fn refused(node: Node, what: &str) -> Error {
    let at = node.document().text_pos_at(node.range().start);
    Error::parse_at("line", at.row as usize, at.col as usize, what)
}

fn needed<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str> {
    attribute(node, name)
        .ok_or_else(|| refused(node, &format!("this <{}> has no {name}", node.tag_name().name())))
}

/// Reads the rules of the set `name`, whose XML file is in `directory`.
pub fn read(text: &str, name: &str, directory: &Path) -> Result<TileSet> {
    let mut depth = 0_usize;
    for token in xmlparser::Tokenizer::from(text.trim_start()).map_while(|token| token.ok()) {
        match token {
            xmlparser::Token::ElementEnd { end: xmlparser::ElementEnd::Open, .. } => depth += 1,
            xmlparser::Token::ElementEnd { end: xmlparser::ElementEnd::Close(..), .. } => {
                depth = depth.saturating_sub(1)
            }
            _ => {}
        }
        require!(depth <= DEEPEST, Limit, "its elements nest more than {DEEPEST} deep");
    }
    let document = Document::parse(text.trim_start())
        .map_err(|error| Error::Parse(format!("not valid XML: {error}").into()))?;
    let root = document.root_element();
    let within = |group, item| inside(root, group).flat_map(move |node| inside(node, item));
    let is_unique = attribute(root, "unique").is_some_and(|value| value.eq_ignore_ascii_case("true"));
    let mut tiles = within("tiles", "tile").map(|node| tile(node, is_unique)).collect::<Result<Vec<_>>>()?;
    resolve_image_paths(&mut tiles, name, directory);
    require!(!tiles.is_empty(), Parse, "it has no <tile> inside <tiles>");
    let mut set = TileSet { name: name.into(), tiles, ..TileSet::starter(Scheme::Map) };
    let names: rustc_hash::FxHashSet<&str> = set.tiles.iter().map(|tile| tile.name.as_str()).collect();

    for node in within("neighbors", "neighbor") {
        let end = |side| {
            let given = needed(node, side)?;
            let numbered = given
                .rsplit_once(' ')
                .and_then(|(name, number)| Some((name.trim_end(), number.parse::<u8>().ok()?)));
            let (name, number) = numbered.filter(|_| !names.contains(given)).unwrap_or((given, 0));
            if !names.contains(name) || number > 7 {
                return Err(refused(
                    node,
                    &format!("{given:?} is no tile's name, with or without a number from 0 to 7"),
                ));
            }
            Ok((name.to_owned(), pose(number)))
        };
        let (left, right) = (end("left")?, end("right")?);
        set.matching.allow.push((left.0, left.1, right.0, right.1));
    }
    for node in within("subsets", "subset") {
        let tiles = inside(node, "tile").map(|own| needed(own, "name").map(String::from));
        set.matching.subsets.insert(needed(node, "name")?.into(), tiles.collect::<Result<_>>()?);
    }
    set.check()?;
    Ok(set)
}

/// WaveFunctionCollapse has two directory layouts: `Set.xml` with its images in `Set/`, and `Set/data.xml` with
/// its images beside it. The first applies unless more of the images exist in the second.
fn resolve_image_paths(tiles: &mut [Tile], set_name: &str, directory: &Path) {
    let count_images = |directory: &Path| {
        let images = tiles.iter().flat_map(|tile| &tile.edges.pictures);
        images.filter(|image| directory.join(image).is_file()).count()
    };
    if count_images(&directory.join(set_name)) >= count_images(directory) {
        for image in tiles.iter_mut().flat_map(|tile| &mut tile.edges.pictures) {
            *image = format!("{set_name}/{image}");
        }
    }
}

/// These files mirror after turning, and a pose mirrors before.
fn pose(variant: u8) -> u8 {
    if variant < 4 { variant } else { 4 + (8 - variant) % 4 }
}

fn tile(node: Node, is_unique: bool) -> Result<Tile> {
    let (name, letter) = (needed(node, "name")?, attribute(node, "symmetry").unwrap_or("X"));
    let symmetry = serde_json::from_value(letter.to_uppercase().into())
        .map_err(|_| refused(node, &format!("symmetry must be X, I, \\, L, T or F, not {letter:?}")))?;
    let weight = attribute(node, "weight").unwrap_or("1");
    let weight: f64 = weight
        .parse()
        .map_err(|_| refused(node, &format!("weight must be a number such as 0.5, not {weight:?}")))?;
    let edges = Edges { symmetry: Some(symmetry), ..Edges::default() };
    let mut tile = Tile { spin: true, mirror: true, edges, ..Tile::new(name, Slot::Free) };
    let poses = Pose::of(&tile, MapGrid::Square).len() as u8;
    // There each variant has the whole weight, and here they share it.
    tile.weight = weight * f64::from(poses);
    tile.edges.pictures = if is_unique {
        (0..poses).map(|own| format!("{name} {}.png", pose(own))).collect()
    } else {
        vec![format!("{name}.png")]
    };
    Ok(tile)
}
