//! The one suite that every grid must pass.

use std::collections::HashMap;

use mazesmith::{
    MazeRecipe,
    grid::{Outline, Outlines},
    with_grid,
};

use crate::recipes::shapes;

fn check<G: Outlines>(grid: &G) {
    let mut corners = HashMap::new();
    for (cell, spot) in grid.spots().enumerate() {
        assert_eq!(spot.cell as usize, cell);
        let count = grid.edge_count(spot);
        for edge in 0..count {
            let point = |share| grid.point(spot, edge, share, 0.0);
            let corner = grid.corner(spot, edge);
            assert!(corner < grid.corner_count());
            assert!(
                corners.entry(corner).or_insert(point(0.0)).distance(point(0.0)) < 1e-9,
                "corners are shared"
            );
            assert!(
                point(1.0).distance(grid.point(spot, (edge + 1) % count, 0.0, 0.0)) < 1e-9,
                "outlines are closed"
            );
            let normal = grid.normal(spot, edge, point(0.5));
            assert!((point(1.0) - point(0.0)).cross(normal).normalize().z < -0.999, "edges go anticlockwise");
            assert!(
                (point(0.5) - grid.point(spot, edge, 0.5, 0.02)).dot(normal) > 0.0199,
                "cells shrink by the inset"
            );
            if let Some((next, back)) = grid.across(spot, edge) {
                assert_eq!(grid.across(next, back), Some((spot, edge)));
                assert_eq!(grid.segments(next, back), grid.segments(spot, edge));
                assert_eq!(grid.corner(next, (back + 1) % grid.edge_count(next)), corner);
            }
        }

        let mut around = Vec::new();
        grid.around(spot, |side, next| around.push((side, Some(next))));
        assert!(
            (0..grid.side_count(spot))
                .map(|side| (side, grid.step(spot, side)))
                .filter(|step| step.1.is_some())
                .eq(around)
        );
        for side in 0..grid.side_count(spot) {
            assert_eq!(
                grid.across(spot, grid.edge_of(spot, side)).map(|across| across.0),
                grid.step(spot, side)
            );
            let [from, to] = [0.0, 1.0].map(|share| grid.point(spot, grid.edge_of(spot, side), share, 0.05));
            assert!(from.distance(to) > 0.25, "a passage is wide enough to walk");
            let Some(next) = grid.step(spot, side) else { continue };
            let back = grid.back(spot, side);
            assert_eq!(next, grid.at(next.cell));
            assert_eq!(grid.step(next, back), Some(spot));
            assert_eq!(grid.back(next, back), side);
            assert_eq!(grid.along_x(next).contains(back), grid.along_x(spot).contains(side));
        }
    }
    assert!(grid.border().eq(
        grid.spots().filter(|&spot| (0..grid.edge_count(spot)).any(|edge| grid.across(spot, edge).is_none()))
    ));
}

#[test]
fn every_grid_is_consistent() {
    for (shape, outline) in
        shapes().into_iter().flat_map(|shape| [(shape, Outline::Rectangle), (shape, Outline::Diamond)])
    {
        for (width, height) in
            [(1, 1), (1, 2), (2, 1), (3, 2), (4, 7), (5, 1), (8, 3), (9, 9), (17, 4), (33, 2)]
        {
            let grid = MazeRecipe { shape, outline, width, height, rings: width, ..MazeRecipe::default() }
                .grid()
                .unwrap();
            with_grid!(&grid, grid => check(grid));
        }
    }
}
