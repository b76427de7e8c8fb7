//! A maze for a ball, to be printed. Every length is in millimetres.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, Vec3, dvec2};

use crate::{
    Layout, Look, MazeRecipe, Mesh, Progress, Result, Topology,
    error::require,
    grid::{AnyGrid, Cell, Outlines, Shape, Surface},
    mesh::{Bore, Shell},
    parameter::{Clash, Kind, Parameters, choices, parameters},
    with_grid,
};

/// The most cells in a marble maze, and the fewest round a cylinder.
const MOST_CELLS: u32 = 250_000;
const LEAST_AROUND: u32 = 8;

choices! {
    /// What a marble maze lies on.
    pub enum MarbleForm {
        /// A tray
        Flat = 0, "flat", "Flat";
        /// The outside of a tube. The ball needs a clear sleeve over it, and drops inside at the goal
        Cylinder = 1, "cylinder", "Cylinder";
    }
}

const fn millimetres(min: f64, max: f64) -> Kind {
    Kind::Number { min, max }
}

parameters! {
    /// The sizes of a marble maze, in millimetres.
    pub struct Marble {
        /// What the maze lies on
        form: MarbleForm = MarbleForm::Flat, "Form", MarbleForm::KIND;
        /// The width in mm, or the outer diameter of a cylinder
        size_x: f64 = 100.0, "Size X", millimetres(5.0, 5000.0);
        /// The depth in mm, or the height of a cylinder
        size_y: f64 = 100.0, "Size Y", millimetres(5.0, 5000.0);
        /// The diameter of the ball in mm
        ball: f64 = 6.0, "Ball", millimetres(0.5, 500.0);
        /// How much wider than the ball the narrowest corridor is, in mm; 0 follows the ball
        clearance: f64 = 0.0, "Clearance", millimetres(0.0, 500.0);
        /// The thickness of the walls in mm; 0 follows the ball and the nozzle
        wall_thickness: f64 = 0.0, "Thickness", millimetres(0.0, 500.0);
        /// The height of the walls in mm; 0 follows the ball
        wall_height: f64 = 0.0, "Wall Height", millimetres(0.0, 500.0);
        /// The thickness of the floor in mm; 0 follows the ball
        base: f64 = 0.0, "Base", millimetres(0.0, 500.0);
        /// The width of the printer's nozzle in mm. No wall may be thinner
        nozzle: f64 = 0.4, "Nozzle", millimetres(0.01, 10.0);
    }
}

impl Marble {
    /// The parameters of a maze that a ball cannot follow, or that the size decides.
    pub fn clashes() -> Vec<Clash> {
        let sizes = ["width", "height", "rings"].map(|name| (name, "the size and the ball decide it"));
        let links = ["levels", "weave", "wrap", "endless"].map(|name| (name, "not in a marble maze"));
        [&sizes[..], &links].concat()
    }

    /// The same with each 0 worked out.
    fn settled(&self) -> Result<Self> {
        self.check_ranges()?;
        let or = |given: f64, usual: f64| if given > 0.0 { given } else { usual };
        let (ball, nozzle) = (self.ball, self.nozzle);
        let clearance = or(self.clearance, (ball * 0.15).max(0.6));
        // A sleeve must clear the ball, and the walls must reach the sleeve.
        let height = if self.form == MarbleForm::Cylinder { ball + clearance } else { 0.8 * ball };
        let settled = Self {
            clearance,
            wall_thickness: or(self.wall_thickness, (ball / 5.0).max(3.0 * nozzle)),
            wall_height: or(self.wall_height, height),
            base: or(self.base, (ball / 3.0).max(2.0).max(nozzle)),
            ..self.clone()
        };
        for (name, size) in [("wall_thickness", settled.wall_thickness), ("base", settled.base)] {
            require!(
                size >= nozzle,
                ParameterConflict,
                "`{name}` must be at least the nozzle's {nozzle} mm, not {size}"
            );
        }
        require!(
            settled.wall_height >= ball / 4.0,
            ParameterConflict,
            "`wall_height` must be at least {} mm, or this ball rolls over the walls, not {}",
            ball / 4.0,
            settled.wall_height
        );
        require!(
            clearance >= ball / 100.0,
            ParameterConflict,
            "`clearance` must be at least {} mm for this ball, not {clearance}",
            ball / 100.0
        );
        Ok(settled)
    }

    /// The recipe with the size that fits, and the look in millimetres.
    pub fn plan(&self, recipe: &MazeRecipe) -> Result<(MazeRecipe, Look)> {
        // A mask brings a size of its own, and is stretched over the one that fits.
        let mut clashes = Self::clashes();
        clashes.retain(|clash| recipe.mask.is_none() || !["width", "height"].contains(&clash.0));
        if self.form == MarbleForm::Cylinder && recipe.shape != Shape::Mesh {
            clashes.push(("shape", "a cylinder has square cells"));
        }
        recipe.check_clashes(&clashes)?;
        let own = self.settled()?;
        let (fitted, cell_size) = match self.form {
            MarbleForm::Flat => own.fit_tray(recipe)?,
            MarbleForm::Cylinder => own.fit_tube(recipe)?,
        };
        let cells = u64::from(fitted.width) * u64::from(fitted.height);
        require!(
            cells <= MOST_CELLS.into(),
            Limit,
            "a marble maze may have {MOST_CELLS} cells, not {cells}; use a larger ball"
        );
        let Self { wall_thickness, wall_height, base: floor_thickness, .. } = own;
        Ok((fitted, Look { cell_size, wall_thickness, wall_height, floor_thickness, ..Look::default() }))
    }

    fn too_small(&self) -> String {
        let Self { size_x, size_y, ball, clearance, wall_thickness, wall_height, base, .. } = self;
        let radial_sizes = match self.form {
            MarbleForm::Flat => String::new(),
            MarbleForm::Cylinder => format!(", `wall_height` {wall_height:.2}, `base` {base:.2}"),
        };
        format!(
            "{size_x} by {size_y} mm has no room for a maze with a ball of {ball} mm \
             (`clearance` {clearance:.2}, `wall_thickness` {wall_thickness:.2}{radial_sizes})"
        )
    }

    fn fit_tray(&self, recipe: &MazeRecipe) -> Result<(MazeRecipe, f64)> {
        let (shape, wall) = (recipe.shape, self.wall_thickness);
        require!(
            !matches!(shape, Shape::Voronoi | Shape::Mesh),
            ParameterConflict,
            "a flat marble maze needs even cells, which `shape` {} has not",
            shape.name()
        );
        let lattice = |[width, height]: [u32; 2]| {
            MazeRecipe { shape, width, height, rings: width, ..MazeRecipe::default() }.lattice()
        };
        // The narrowest doorway is this share of a cell, less this share of the wall.
        let sample = lattice([if shape == Shape::Circle { 17 } else { 4 }, 4])?;
        let [open, walled] = [0.0, 0.1].map(|wall| with_grid!(&sample, grid => narrowest(grid, wall)));
        let cell_size = (self.ball + self.clearance + wall * (open - walled) / 0.1) / open;

        // The outer wall's mitre at a sharp corner is longer than the wall is thick.
        let border = if matches!(shape, Shape::Square | Shape::Circle) { wall } else { 2.0 * wall };
        let (mut counts, mut room) = ([2, 2], dvec2(self.size_x, self.size_y) - border + 1e-6);
        room = if shape == Shape::Circle { DVec2::splat(room.min_element()) } else { room };
        let fits = |counts| {
            Ok::<_, crate::Error>(
                (with_grid!(&lattice(counts)?, grid => span(grid)) * cell_size).cmple(room).all(),
            )
        };
        require!(fits(counts)?, Unsatisfiable, "{}", self.too_small());
        for axis in 0..if shape == Shape::Circle { 1 } else { 2 } {
            for step in (0..if shape == Shape::Circle { 8 } else { 14 }).rev() {
                let mut more = counts;
                more[axis] += 1 << step;
                counts = if fits(more).unwrap_or(false) { more } else { counts };
            }
        }
        let fitted = match (shape, counts) {
            (Shape::Circle, [rings, _]) => MazeRecipe { rings, ..recipe.clone() },
            (_, [width, height]) => MazeRecipe { width, height, ..recipe.clone() },
        };
        Ok((fitted, cell_size))
    }

    /// The radius at the corners of a floor of `around` cells. They carry walls that end at the outer diameter.
    fn tube_radius(&self, around: u32) -> f64 {
        self.size_x / 2.0 - self.wall_height / libm::cos(PI / f64::from(around))
    }

    fn fit_tube(&self, recipe: &MazeRecipe) -> Result<(MazeRecipe, f64)> {
        let pitch = self.ball + self.clearance + self.wall_thickness;
        // The hole must fit on the inside too, where the cells are narrower.
        let fits = |&around: &u32| {
            let (sine, cosine) = libm::sincos(PI / f64::from(around));
            2.0 * sine * (self.tube_radius(around) - self.base / cosine) >= pitch
        };
        let width = (LEAST_AROUND..).take_while(fits).last().unwrap_or(0);
        let height = ((self.size_y - self.wall_thickness) / pitch).max(0.0) as u32;
        require!(width > 0 && height > 1, Unsatisfiable, "{}", self.too_small());
        let cell_size = (self.size_y - self.wall_thickness) / f64::from(height);
        Ok((MazeRecipe { shape: Shape::Mesh, width, height, ..recipe.clone() }, cell_size))
    }

    /// Makes the maze of a recipe that [`plan`](Self::plan) gave.
    pub fn generate(&self, (recipe, look): &(MazeRecipe, Look), progress: Progress) -> Result<Layout> {
        let MazeRecipe { width, height, .. } = *recipe;
        if self.form == MarbleForm::Flat {
            return recipe.generate(progress)?.closed();
        }
        let radius = self.settled()?.tube_radius(width);
        let position = |vertex: u32| {
            let (sine, cosine) = libm::sincos(TAU * f64::from(vertex % width) / f64::from(width));
            let z = f64::from(vertex / width) * look.cell_size + look.wall_thickness / 2.0;
            (dvec2(cosine, sine) * radius).extend(z).as_vec3()
        };
        let quad = |cell: u32| {
            let next = cell - cell % width + (cell + 1) % width;
            [cell, next, next + width, cell + width]
        };
        let positions = Vec::from_iter((0..width * (height + 1)).map(position));
        let (starts, corners) = (
            Vec::from_iter((0..width * height).map(|cell| 4 * cell)),
            Vec::from_iter((0..width * height).flat_map(quad)),
        );
        recipe.generate_on(Surface::new(&positions, &starts, &corners)?, progress)?.closed()
    }

    /// The body to print, with a cup at the start and a hole at the goal. A rim takes up what the cells leave of the
    /// size, if the maze is a plain rectangle or circle.
    pub fn mesh(&self, layout: &Layout, look: &Look, progress: Progress) -> Result<Mesh> {
        let own = self.settled()?;
        require!(
            layout.piece_count() == 1,
            ParameterConflict,
            "a marble maze must be one piece, and this has {}",
            layout.piece_count()
        );
        require!(
            layout.start() != layout.goal(),
            ParameterConflict,
            "a marble maze needs a start and a goal that are different cells"
        );
        let is_tube = layout.grid().shape() == Shape::Mesh;
        require!(
            is_tube == (self.form == MarbleForm::Cylinder),
            ParameterConflict,
            "this layout was not made for `form` {}",
            self.form.name()
        );
        let size = with_grid!(layout.grid(), grid => span(grid)) * look.cell_size + look.wall_thickness;
        require!(
            is_tube || size.cmple(dvec2(self.size_x, self.size_y) + 1e-3).all(),
            ParameterConflict,
            "this layout needs {:.1} by {:.1} mm with a ball of {} mm",
            size.x,
            size.y,
            self.ball
        );
        let (layout, look) = (layout.closed()?, Look { topology: Topology::PerCell, ..look.clone() });
        let mut mesh = layout.mesh(&look, progress)?;
        // The rim comes first: moving vertices after the hole is triangulated can invert its triangles.
        own.widen_rim(&mut mesh.positions, layout.grid(), &look);
        let mut shell = Shell::new(mesh);
        let bore = |cell: Cell, diameter: f64| {
            let [center, up] = layout.locate(cell, &look)?.map(|own| own.as_dvec3());
            Ok::<_, crate::Error>(Bore { center, up, radius: diameter / 2.0 })
        };
        shell.cup(bore(layout.start(), 0.8 * own.ball)?, (0.1 * own.ball).min(own.base / 2.0))?;
        shell.hole(bore(layout.goal(), own.ball + 0.6 * own.clearance)?, own.base)?;
        Ok(shell.finish())
    }

    fn widen_rim(&self, positions: &mut [Vec3], grid: &AnyGrid, look: &Look) {
        let inner = with_grid!(grid, grid => span(grid)) * look.cell_size / 2.0;
        let (outer, middle) = (dvec2(self.size_x, self.size_y) / 2.0, inner - look.cell_size / 2.0);
        for position in positions {
            let at = position.truncate().as_dvec2();
            let moved = match grid {
                AnyGrid::Square(_) => {
                    DVec2::select((at - middle).abs().cmpgt(inner), middle + outer.copysign(at - middle), at)
                }
                AnyGrid::Circle(_) if at.length() > inner.max_element() => {
                    at.normalize() * outer.min_element()
                }
                _ => at,
            };
            *position = moved.as_vec2().extend(position.z);
        }
    }
}

/// The width and depth of a grid's outline, in cell units.
fn span<G: Outlines>(grid: &G) -> DVec2 {
    let corners = grid
        .border()
        .flat_map(|spot| (0..grid.edge_count(spot)).map(move |edge| grid.point(spot, edge, 0.0, 0.0)));
    let [low, high] = corners.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], at| {
        [low.min(at.truncate()), high.max(at.truncate())]
    });
    high - low
}

/// The diameter of the largest ball that passes every doorway and fits in every cell, with walls of this thickness.
fn narrowest<G: Outlines>(grid: &G, wall: f64) -> f64 {
    let of_edge = |spot, edge| {
        let [from, middle, to] = [0.0, 0.5, 1.0].map(|share| grid.point(spot, edge, share, wall / 2.0));
        from.distance(to).min(2.0 * middle.distance(grid.center(spot)))
    };
    let all = grid.spots().flat_map(|spot| (0..grid.edge_count(spot)).map(move |edge| of_edge(spot, edge)));
    // Arcs are built from chords, which take a little of the corridor.
    all.fold(f64::INFINITY, f64::min) * if grid.style().curved { 0.96 } else { 1.0 }
}
