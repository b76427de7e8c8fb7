//! A map from its tiles' pictures.

use glam::{UVec2, Vec2, uvec2, vec2};

use super::{Pose, TileMap, Variant};
use crate::{
    Progress, Result,
    error::require,
    files,
    formats::{MOST_BYTES, Picture},
    tiles::MapGrid,
};

const CLEAR: [u8; 4] = [0; 4];

impl Picture {
    fn clear(width: usize, height: usize) -> Result<Self> {
        let mut picture = Self::blank(width, height)?;
        picture.pixels.fill(CLEAR);
        Ok(picture)
    }

    /// Replaces each pixel with a square of `scale` by `scale` pixels.
    pub(super) fn upscale(&self, scale: usize) -> Result<Self> {
        let mut scaled = Self::blank(scale * self.width, scale * self.height)?;
        for (y, row) in scaled.pixels.chunks_mut(scale * self.width).enumerate() {
            for (block, &pixel) in row.chunks_mut(scale).zip(&self.pixels[y / scale * self.width..]) {
                block.fill(pixel);
            }
        }
        Ok(scaled)
    }

    /// The corners of a hexagon's picture lie over its neighbours, so with `overlaps` the more solid pixel stays.
    fn paste(&mut self, other: &Self, [left, top]: [usize; 2], overlaps: bool) {
        for (row, pixels) in
            self.pixels.chunks_mut(self.width).skip(top).zip(other.pixels.chunks(other.width))
        {
            let row = &mut row[left..][..other.width];
            if overlaps {
                row.iter_mut()
                    .zip(pixels)
                    .filter(|(under, over)| over[3] > under[3])
                    .for_each(|(under, over)| *under = *over);
            } else {
                row.copy_from_slice(pixels);
            }
        }
    }
}

/// A picture of each variant, all of one size.
pub struct Cuts(pub Vec<Picture>);

impl Cuts {
    pub fn size(&self) -> [usize; 2] {
        [self.0[0].width, self.0[0].height]
    }

    /// The distance between rows of hexagons.
    pub fn hex_row(&self) -> usize {
        self.size()[1] * 3 / 4
    }

    /// All of them in rows, and the number in a row.
    pub fn sheet(&self) -> Result<(Picture, usize)> {
        let ([width, height], columns) = (self.size(), self.0.len().isqrt());
        let mut sheet = Picture::clear(columns * width, self.0.len().div_ceil(columns) * height)?;
        for (index, own) in self.0.iter().enumerate() {
            sheet.paste(own, [index % columns * width, index / columns * height], false);
        }
        Ok((sheet, columns))
    }
}

impl TileMap {
    pub(super) fn cuts(&self) -> Result<Cuts> {
        let grid = self.field.grid;
        require!(
            grid != MapGrid::Blocks,
            ParameterConflict,
            "a map of 3D blocks cannot be a picture; write it as json"
        );
        let (mut cuts, mut read): (Vec<Picture>, Option<(&String, Picture)>) = (Vec::new(), None);
        for variant in &self.variants {
            let tile = &self.set.tiles[variant.tile as usize];
            let (paths, poses) = (&tile.edges.pictures, Pose::of(tile, grid));
            require!(!paths.is_empty(), ParameterConflict, "tile {:?} has no picture", tile.name);
            require!(
                paths.len() == 1 || paths.len() == poses.len() && tile.edges.span.is_none(),
                ParameterConflict,
                "tile {:?} must have one picture, or if it is one cell one for each of its {} poses",
                tile.name,
                poses.len()
            );
            let (path, pose) = match poses.iter().position(|&pose| pose == variant.pose) {
                Some(index) if paths.len() > 1 => (&paths[index], Pose::default()),
                _ => (&paths[0], variant.pose),
            };
            let source = match read.take().filter(|(last, _)| *last == path) {
                Some((_, source)) => source,
                None => Picture::decode(&files::read(&self.set.folder.join(path), MOST_BYTES)?)
                    .map_err(|error| error.with_source_name(path))?,
            };
            let cut =
                cut(&source, UVec2::from_slice(&tile.edges.size()), &Variant { pose, ..*variant }, grid)?;
            let first = cuts.first().unwrap_or(&cut);
            require!(
                (cut.width, cut.height) == (first.width, first.height),
                ParameterConflict,
                "{path} has {} x {} pixels a cell and {} has {} x {}; use one size, or choose a `subset`",
                cut.width,
                cut.height,
                self.set.tiles[self.variants[0].tile as usize].name,
                first.width,
                first.height
            );
            cuts.push(cut);
            read = Some((path, source));
        }
        Ok(Cuts(cuts))
    }

    /// The picture of each number in [`variants`](Self::variants), all of one size.
    pub fn pictures(&self) -> Result<Vec<Picture>> {
        Ok(self.cuts()?.0)
    }

    /// The whole map, with its first row at the bottom.
    pub fn picture(&self, progress: Progress) -> Result<Picture> {
        let (cuts, [columns, rows, _]) = (self.cuts()?, self.field.size.map(|size| size as usize));
        let ([width, height], is_hex) = (cuts.size(), self.field.grid == MapGrid::Hex);
        let (shift, pitch) = if is_hex { (width / 2, cuts.hex_row()) } else { (0, height) };
        let mut picture =
            Picture::clear(columns * width + shift * usize::from(rows > 1), (rows - 1) * pitch + height)?;
        for (y, row) in self.cells.chunks(columns).enumerate() {
            progress.report(y as f32 / rows as f32)?;
            for (x, &variant) in row.iter().enumerate() {
                picture.paste(
                    &cuts.0[usize::from(variant)],
                    [x * width + y % 2 * shift, (rows - 1 - y) * pitch],
                    is_hex,
                );
            }
        }
        Ok(picture)
    }
}

/// One cell of a tile's picture, in its pose.
fn cut(source: &Picture, span: UVec2, variant: &Variant, grid: MapGrid) -> Result<Picture> {
    let size = uvec2(source.width as u32, source.height as u32) / span;
    let (mut cut, back) =
        (Picture::clear(size.x as usize, size.y as usize)?, variant.pose.matrix(grid).transpose());
    // A cell's extent in its own widths, with y turned over since a picture's rows run downward.
    let extent = vec2(1.0, if grid == MapGrid::Hex { -(4.0_f32 / 3.0).sqrt() } else { -1.0 });
    let corner = uvec2(variant.part.x, span.y - 1 - variant.part.y) * size;
    for (index, pixel) in (0..).zip(&mut cut.pixels) {
        let at = (uvec2(index % size.x, index / size.x).as_vec2() + 0.5) / size.as_vec2() - 0.5;
        let from = back * (at * extent) / extent + 0.5;
        if from.cmpge(Vec2::ZERO).all() && from.cmplt(Vec2::ONE).all() {
            let from = corner + (from * size.as_vec2()).as_uvec2().min(size - 1);
            *pixel = source.pixels[from.x as usize + from.y as usize * source.width];
        }
    }
    Ok(cut)
}
