//! Pictures for a terminal.

use std::fmt::Write;

use crate::{
    Layout, LinkKind, Progress, Result,
    error::require,
    formats::{Picture, Writing, drawing, squares::Squares},
    grid::{Cell, Sides},
    memory,
};

/// For each set of a post's sides that have a wall.
const POSTS: [char; 16] = [' ', '╶', '╵', '└', '╴', '─', '┘', '┴', '╷', '┌', '│', '├', '┐', '┬', '┤', '┼'];
const STEP: char = '•';

/// Box drawing, with row numbers at the left and column numbers below.
pub fn write(squares: &Squares, writing: &Writing) -> Result<Vec<u8>> {
    let (layout, width, height) = (squares.layout, squares.width, squares.height);
    let open = squares.open()?;
    // What stands in each place, or nothing where there is no cell.
    let mut marks: Vec<Option<char>> = memory::collect(std::iter::repeat_n(None, open.len()))?;
    (0..layout.cell_count() as Cell).for_each(|cell| {
        marks[squares.place(cell)] =
            Some(if layout.is_filled(cell) && !layout.is_blocks() { '▒' } else { ' ' })
    });
    let (route, mut trodden) = (squares.route(writing)?, memory::zeroed::<Sides>(open.len())?);
    for pair in route.windows(2) {
        let (low, high) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
        marks[pair[1]] = Some(STEP);
        trodden[low] |=
            Sides::only(0).when(high == low + 1 && width > 1) | Sides::only(1).when(high == low + width);
    }
    for link in layout.links().iter().filter(|link| link.kind == LinkKind::Stair) {
        (marks[squares.place(link.ends[0].0)], marks[squares.place(link.ends[1].0)]) = (Some('▲'), Some('▼'));
    }
    layout.goals().into_iter().for_each(|goal| marks[squares.place(goal)] = Some('G'));
    marks[squares.place(layout.start())] = Some('S');

    let digits = |count: usize| (count - 1).max(1).ilog10() as usize + 1;
    let (margin, inside) = (digits(height), digits(width).max(3));
    memory::ensure_room(6 * open.len() * (inside + 1))?;
    let mut text = String::new();
    for level in writing.levels(layout)?.rev().map(|level| level as usize) {
        if layout.levels() > 1 {
            writeln!(text, "Floor {}", level + 1).expect("a string takes it");
        }
        let place = |x: usize, y: usize| {
            Some(x.wrapping_add(y.wrapping_add(level * height).wrapping_mul(width)))
                .filter(|&place| x < width && y < height && marks[place].is_some())
        };
        // Whether there is a wall on the left of a place, for side 2, or below it, for side 3.
        let wall = |x: usize, y: usize, side: u8| {
            let before = if side == 2 { place(x.wrapping_sub(1), y) } else { place(x, y.wrapping_sub(1)) };
            place(x, y)
                .map(|own| !open[own].contains(side))
                .or(before.map(|other| !open[other].contains(side ^ 2)))
                .unwrap_or(false)
        };
        let is_trodden = |x: usize, y: usize, side: u8| {
            place(x, y).is_some_and(|own| trodden[own].contains(side) && open[own].contains(side))
        };
        let span = |text: &mut String, middle: char, rest: char| {
            (0..inside).for_each(|at| text.push(if at == inside / 2 { middle } else { rest }))
        };
        let end_line = |text: &mut String| {
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        };
        for y in (0..=height).rev() {
            if y < height {
                write!(text, "{y:>margin$} ").expect("a string takes it");
                for x in 0..=width {
                    text.push(if wall(x, y, 2) {
                        '│'
                    } else if is_trodden(x.wrapping_sub(1), y, 0) {
                        STEP
                    } else {
                        ' '
                    });
                    let mark = place(x, y).and_then(|own| marks[own]).unwrap_or(' ');
                    span(&mut text, mark, if mark == '▒' { mark } else { ' ' });
                }
                end_line(&mut text);
            }
            text.extend(std::iter::repeat_n(' ', margin + 1));
            for x in 0..=width {
                let arms = [
                    wall(x, y, 3),
                    wall(x, y, 2),
                    wall(x.wrapping_sub(1), y, 3),
                    wall(x, y.wrapping_sub(1), 2),
                ];
                text.push(POSTS[arms.iter().rfold(0, |bits, &arm| bits << 1 | usize::from(arm))]);
                let rest = if arms[0] { '─' } else { ' ' };
                span(&mut text, if is_trodden(x, y.wrapping_sub(1), 1) { STEP } else { rest }, rest);
            }
            end_line(&mut text);
        }
        text.extend(std::iter::repeat_n(' ', margin + 1));
        (0..width).for_each(|x| write!(text, " {x:^inside$}").expect("a string takes it"));
        end_line(&mut text);
    }
    Ok(text.into_bytes())
}

/// The drawing of any maze in braille, which has eight dots to a letter.
pub fn dots(layout: &Layout, writing: &Writing) -> Result<String> {
    const DOTS_PER_CELL: u32 = 10;
    require!(
        layout.cell_count() <= 1_000_000,
        Limit,
        "a terminal cannot show {} cells of this shape; write a file instead",
        layout.cell_count()
    );
    let drawn =
        drawing::of(layout, &Writing { line_width: 1.0 / f64::from(DOTS_PER_CELL), ..writing.clone() })?;
    let Picture { width, height, pixels } = drawing::raster(&drawn, DOTS_PER_CELL, Progress::IGNORED)?;
    let is_inked = |x: usize, y: usize| x < width && y < height && pixels[x + y * width][2] < 150;
    let letter = |x: usize, y: usize| {
        let dots = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
        let bits =
            dots.iter().rfold(0, |bits, (right, down)| bits << 1 | u32::from(is_inked(x + right, y + down)));
        char::from_u32(0x2800 + bits).filter(|_| bits > 0).unwrap_or(' ')
    };
    let line = |y: usize| {
        (0..width).step_by(2).map(|x| letter(x, y)).collect::<String>().trim_end().to_owned() + "\n"
    };
    Ok((0..height).step_by(4).map(line).collect::<String>().trim_matches('\n').to_owned() + "\n")
}
