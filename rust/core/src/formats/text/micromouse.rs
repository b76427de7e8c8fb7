//! Writes rows of posts with dashes between them, and between those rows bars, `S` and `G`.

use crate::{Result, formats::squares::Squares, memory};

pub fn write(squares: &Squares) -> Result<Vec<u8>> {
    let (open, stride) = (squares.open_both_ways()?, 4 * squares.width + 2);
    let mut text = memory::collect(std::iter::repeat_n(b' ', stride * (2 * squares.height + 1)))?;
    let middle = |place: usize| {
        4 * (place % squares.width) + 2 + (2 * (squares.height - place / squares.width) - 1) * stride
    };
    for (row, line) in text.chunks_mut(stride).enumerate() {
        line[stride - 1] = b'\n';
        line.iter_mut().step_by(4).filter(|_| row % 2 == 0).for_each(|post| *post = b'o');
    }
    for (at, sides) in open.iter().enumerate().map(|(place, sides)| (middle(place), sides)) {
        for (side, at) in
            (0..).zip([at + 2, at - stride, at - 2, at + stride]).filter(|&(side, _)| !sides.contains(side))
        {
            if side % 2 == 0 { text[at] = b'|' } else { text[at - 1..=at + 1].fill(b'-') }
        }
    }
    squares.layout.goals().into_iter().for_each(|goal| text[middle(squares.place(goal))] = b'G');
    text[middle(squares.place(squares.layout.start()))] = b'S';
    Ok(text)
}
