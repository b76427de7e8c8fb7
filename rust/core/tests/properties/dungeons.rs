//! Every guarantee of a dungeon, checked from its passages alone.

use std::collections::{BTreeSet, VecDeque};

use mazesmith::{
    DungeonRecipe, DungeonStyle, Layout, Look, NO_ROOM, Progress, Role, Scatter,
    formats::{Format, Reading, Writing},
    tile,
    tiles::{Dressing, Scheme, TileSet},
};
use proptest::{prelude::*, sample::select};

use crate::{recipes::seeded, solids, tiles};

fn any_recipe(most_rooms: u32) -> impl Strategy<Value = DungeonRecipe> {
    let range =
        |least: u32, most: u32| (least..most, 1..5_u32).prop_map(|(low, more): (u32, u32)| [low, low + more]);
    let counts = (
        1..=most_rooms,
        prop_oneof![2 => Just(1), 1 => 2..5_u32],
        prop_oneof![Just(0.0), Just(1.0), 0.0..0.5_f64],
        1..4_u32,
        1..5_u32,
        [0..4_u32, 0..4, 0..4],
    );
    let sizes =
        (range(1, 7), range(1, 7), range(1, 5), range(1, 4), prop_oneof![Just([0; 2]), [0..90_u32, 0..90]]);
    let share = || prop_oneof![Just(0.0), Just(1.0), 0.0..1.0];
    (select(DungeonStyle::ALL), any::<u64>(), counts, sizes, (share(), any::<bool>(), share())).prop_map(
        |(style, seed, counts, sizes, (loops, maze, trim))| {
            let (
                (rooms, levels, locked, rows, columns, [loot, shops, forges]),
                (x, y, spacing, extension, [width, height]),
            ) = (counts, sizes);
            let (rooms, more) = (
                if style == DungeonStyle::Cells { rows * columns * levels } else { rooms.max(levels) },
                if levels > 1 { 3 } else { 0 },
            );
            let (min, max, locks) = (
                [x[0] + more, y[0] + more],
                [x[1] + more, y[1] + more],
                (locked * f64::from(rooms - 1)) as u32,
            );
            DungeonRecipe {
                style,
                rooms,
                seed,
                levels,
                locks,
                min,
                max,
                spacing,
                extension,
                width,
                height,
                loops,
                maze,
                trim,
                rows,
                columns,
                loot,
                shops,
                forges,
            }
        },
    )
}

/// The only refusal that these recipes may meet is of an area that is too small.
fn any_dungeon(most_rooms: u32) -> impl Strategy<Value = (DungeonRecipe, Layout)> {
    any_recipe(most_rooms).prop_filter_map("too small", |recipe| match recipe.generate(Progress::IGNORED) {
        Ok(layout) => Some((recipe, layout)),
        Err(mazesmith::Error::Unsatisfiable(_)) if recipe.width + recipe.height > 0 => None,
        Err(error) => panic!("{recipe:?}: {error}"),
    })
}

fn neighbors(layout: &Layout) -> Vec<Vec<u32>> {
    let mut neighbors = vec![Vec::new(); layout.cell_count()];
    for [a, b] in layout.passages().unwrap() {
        neighbors[a as usize].push(b);
        neighbors[b as usize].push(a);
    }
    neighbors
}

/// What can be reached from the start, without going through the passages that are shut.
fn reached(layout: &Layout, neighbors: &[Vec<u32>], shut: &[[u32; 2]]) -> Vec<bool> {
    let (mut seen, mut open) = (vec![false; layout.cell_count()], vec![layout.start()]);
    while let Some(cell) = open.pop() {
        if !std::mem::replace(&mut seen[cell as usize], true) {
            open.extend(
                neighbors[cell as usize]
                    .iter()
                    .filter(|&&next| !shut.contains(&[cell, next]) && !shut.contains(&[next, cell])),
            );
        }
    }
    seen
}

/// The rooms that are entered on the way to each cell.
fn room_counts(layout: &Layout, neighbors: &[Vec<u32>], rooms: &[u32]) -> Vec<u32> {
    let (mut counts, mut queue) = (vec![u32::MAX; rooms.len()], VecDeque::from([(layout.start(), 0)]));
    while let Some((cell, count)) = queue.pop_front() {
        if count < counts[cell as usize] {
            counts[cell as usize] = count;
            for &next in &neighbors[cell as usize] {
                match ![NO_ROOM, rooms[cell as usize]].contains(&rooms[next as usize]) {
                    true => queue.push_back((next, count + 1)),
                    false => queue.push_front((next, count)),
                }
            }
        }
    }
    counts
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn a_dungeon_keeps_every_promise((recipe, layout) in any_dungeon(30)) {
        let (dungeon, neighbors, rooms) = (layout.dungeon().unwrap(), neighbors(&layout), layout.cell_rooms().unwrap());
        let place = |cell: u32| layout.place_of(cell).unwrap();
        prop_assert_eq!((dungeon.rooms.len() as u32, dungeon.locks.len() as u32, layout.levels()), (recipe.rooms, recipe.locks, recipe.levels));
        let is_open: Vec<bool> = dungeon.tiles.iter().map(|&own| own != tile::ROCK).collect();
        prop_assert_eq!(reached(&layout, &neighbors, &[]), is_open);
        prop_assert_eq!((rooms[layout.start() as usize], layout.piece_count()), (0, 1));

        // Rooms are whole, odd and apart, and corridors meet them only at doors.
        let mut cells = vec![Vec::new(); dungeon.rooms.len()];
        for (cell, &room) in (0..).zip(&rooms) {
            prop_assert_eq!(room != NO_ROOM, dungeon.tiles[cell as usize] == tile::ROOM);
            let [x, y, _] = place(cell);
            prop_assert!(dungeon.tiles[cell as usize] < tile::CORRIDOR || x % 2 == 0 || y % 2 == 0);
            if room != NO_ROOM {
                cells[room as usize].push(place(cell));
                let fits = |&next: &u32| rooms[next as usize] == room || dungeon.tiles[next as usize] == tile::DOOR || place(next)[..2] == [x, y];
                prop_assert!(neighbors[cell as usize].iter().all(fits));
            } else if dungeon.tiles[cell as usize] != tile::ROCK && !(recipe.style == DungeonStyle::Partition && recipe.maze && recipe.trim < 1.0) {
                prop_assert!(neighbors[cell as usize].len() > 1, "a dead end at {x}, {y}");
            }
        }
        for own in cells.iter().filter(|_| recipe.style != DungeonStyle::Caves) {
            let size = [0, 1].map(|axis| own[own.len() - 1][axis] - own[0][axis] + 1);
            prop_assert_eq!(size[0] * size[1], own.len() as u32);
            prop_assert!((0..2).all(|axis| size[axis] % 2 == 1 && (recipe.min[axis]..=recipe.max[axis]).contains(&size[axis])));
        }
        if recipe.style == DungeonStyle::Cells {
            prop_assert!(dungeon.connections.len() as u32 == recipe.rooms - 1 && dungeon.connections.iter().all(|link| link.len() == 2));
        }

        let counts = room_counts(&layout, &neighbors, &rooms);
        let distances: Vec<u32> = dungeon.rooms.iter().map(|room| counts[room.center as usize]).collect();
        let farthest = *distances.iter().max().unwrap();
        let of_role = |role| dungeon.rooms.iter().zip(&distances).filter(move |(room, _)| room.role == role).map(|(_, &distance)| distance);
        prop_assert!(dungeon.rooms.iter().zip(&distances).all(|(room, &distance)| room.distance == Some(distance)));
        prop_assert!(of_role(Role::Safe).eq([0]) && of_role(Role::Boss).eq((recipe.rooms > 1).then_some(farthest)));
        prop_assert_eq!(counts[layout.goal() as usize], farthest);
        let wanted = [(Role::Loot, recipe.loot), (Role::Shop, recipe.shops), (Role::Forge, recipe.forges)];
        prop_assert!(wanted.iter().all(|&(role, count)| of_role(role).count() as u32 <= count && of_role(role).all(|distance| (2..farthest).contains(&distance))));
        let fitting = distances.iter().filter(|&distance| (2..farthest).contains(distance)).count();
        prop_assert_eq!(wanted.iter().map(|&(role, _)| of_role(role).count()).sum::<usize>(), fitting.min((recipe.loot + recipe.shops + recipe.forges) as usize));

        // No lock can be walked around, and a player who picks up every key in reach opens them all.
        for lock in &dungeon.locks {
            prop_assert!(!reached(&layout, &neighbors, &[lock.passage])[lock.passage[1] as usize] && rooms[lock.key as usize] != NO_ROOM);
        }
        let mut locks = dungeon.locks.clone();
        while !locks.is_empty() {
            let (seen, before) = (reached(&layout, &neighbors, &locks.iter().map(|lock| lock.passage).collect::<Vec<_>>()), locks.len());
            prop_assert!(!seen[layout.goal() as usize]);
            locks.retain(|lock| !seen[lock.key as usize]);
            prop_assert!(locks.len() < before, "the level cannot be finished");
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_dungeon_is_meshed_dressed_furnished_and_stored((recipe, layout) in any_dungeon(4), scheme in select(Scheme::FOR_MAZES.as_slice()), format in select(Format::ALL)) {
        let (dungeon, rooms) = (layout.dungeon().unwrap(), layout.cell_rooms().unwrap());
        solids::assert_closed(&solids::build(&layout, &Look::default()));
        if layout.cell_count() < 400 {
            let set = TileSet::starter(scheme);
            let placed = layout.place(&set, &Dressing::default(), &Look::default(), Progress::IGNORED).unwrap();
            tiles::assert_follows(&layout, &set.look(&Look::default(), false), &tiles::blocks(&set, &placed));
            let doors = placed.tiles.iter().filter(|&&own| set.tiles[own as usize].name == "door").count();
            prop_assert_eq!(doors, dungeon.doors.len());
        }

        let (centers, props) = (layout.centers().unwrap(), layout.scatter(&Scatter { density: 1.0, seed: 3, sequential: false }, &Look::default()).unwrap());
        let kept_clear: BTreeSet<u32> = dungeon.doors.concat().into_iter().chain(dungeon.locks.iter().map(|lock| lock.key)).collect();
        for (at, &role) in props.positions.iter().zip(&props.roles) {
            let cell = centers.iter().position(|&center| (center * glam::vec3(2.0, 2.0, 2.2)).abs_diff_eq(*at, 0.5)).unwrap();
            prop_assert!(dungeon.rooms[rooms[cell] as usize].role as u32 == role && !kept_clear.contains(&(cell as u32)));
        }

        let encode = |layout: &Layout, format| layout.encode(format, &Writing { level: 1, pixels: 2, ..Writing::default() }, &Look::default(), Progress::IGNORED);
        prop_assert_eq!(&Layout::decode(&encode(&layout, Format::Json).unwrap(), None, &Reading::default()).unwrap(), &layout);
        let text = encode(&layout, Format::Dungeon).unwrap();
        // Thin rooms with no door could also be the walls of a maze.
        let text_format = (!text.contains(&b'o')).then_some(Format::Dungeon);
        let read = Layout::decode(&text, text_format, &Reading::default()).unwrap();
        prop_assert_eq!(encode(&read, Format::Dungeon).unwrap(), text);
        prop_assert!(recipe.levels > 1 || read.passages() == layout.passages() && read.dungeon().unwrap().rooms.len() == dungeon.rooms.len());
        // These formats share each wall between two cells, and refuse a mask that would read back differently.
        let may_refuse = recipe.levels > 1 || matches!(format, Format::Micromouse | Format::Num);
        prop_assert!(encode(&layout, format).map_or_else(|error| may_refuse && error.code() == mazesmith::ErrorCode::ParameterConflict, |_| true));
    }
}
